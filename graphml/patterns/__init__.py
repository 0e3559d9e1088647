"""Patterns of labels and links, after Ding and Ito (2024), sections 4.1 and 4.3."""

from argatlas.graphml.patterns.depth import TOPIC, depth_pattern, depths, topic_depths, topic_post
from argatlas.graphml.patterns.edge_types import pattern_depths, predict_edge_types
from argatlas.graphml.patterns.pattern import BUILTIN, Pair, Pattern, label_of, load_pattern
from argatlas.graphml.patterns.representation import CompressedLabel, represent

__all__ = [
    "BUILTIN",
    "TOPIC",
    "CompressedLabel",
    "Pair",
    "Pattern",
    "depth_pattern",
    "depths",
    "label_of",
    "load_pattern",
    "pattern_depths",
    "predict_edge_types",
    "represent",
    "topic_depths",
    "topic_post",
]
