"""The meta-learned RGCN that labels posts."""
