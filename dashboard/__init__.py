"""The Streamlit dashboard. Uses the Python API and nothing below it."""
