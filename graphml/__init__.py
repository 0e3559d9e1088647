"""Graphs in, results out. Knows no database."""
