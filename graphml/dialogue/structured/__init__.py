"""The default dialogue method: small classifiers over wording, embeddings and structure."""

from argatlas.graphml.dialogue.structured.model import load
from argatlas.graphml.dialogue.structured.training import train

__all__ = ["load", "train"]
