"""What a person decided about a prediction, or the label that they gave a post."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Decision:
    """A verdict on the relation, illocution or post label between some nodes of a layer.

    `kind` and `sources` are those of `Prediction`. `targets` is empty for a post and otherwise
    holds one node id, except for an illocution that anchors a predicted relation: then it holds
    that relation's sources, sorted, and then its target. `label` is the label that was accepted,
    rejected or newly given.
    """

    kind: str
    sources: tuple[str, ...]
    targets: tuple[str, ...]
    verdict: Literal["accept", "reject", "relabel"]
    label: str
