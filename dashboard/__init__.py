"""The Streamlit dashboard. It uses what `argatlas` exports, and nothing below it."""
