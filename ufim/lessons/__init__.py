"""Steps into frames, and the one player that shows them: on a page, in a notebook or from a file."""
