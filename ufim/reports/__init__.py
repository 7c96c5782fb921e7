"""A result for other readers: the code that gives it again, a name for its file, and an HTML report."""
