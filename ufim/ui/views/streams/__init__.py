"""The views of the Streams page."""
