"""The views of the Maximal page."""
