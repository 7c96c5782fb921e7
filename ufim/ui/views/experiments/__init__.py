"""The views of the Experiments page."""
