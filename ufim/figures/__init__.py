"""Data in, Plotly figure out. The explorer shows these, and a notebook can too."""
