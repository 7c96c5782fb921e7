"""What only one page shows, in a folder for each page."""
