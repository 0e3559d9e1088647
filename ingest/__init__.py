"""Files to graphs and back, one module for each format. Knows no database."""
