"""The server: how it starts, whom it answers, and what it holds for each visitor."""
