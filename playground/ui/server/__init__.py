"""The command, the HTTP routes, the scheduler and the adapter for Streamlit's private APIs."""
