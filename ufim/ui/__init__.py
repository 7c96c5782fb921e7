"""What the explorer's pages share: state, widgets and the server. The only Streamlit code in the package."""
