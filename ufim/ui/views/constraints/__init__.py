"""The views of the Constraints page."""
