"""RST/ARG subgraph alignment and its AOC-poset."""
