"""Labelling claims as in, out or undecided."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from argatlas.graphml import attacks
from argatlas.graphml.grounded import grounded
from argatlas.model import Finding, Layer, Prediction, Role, Tie, ToFinding, ToNode, Value
from argatlas.workers.base import Outcome, Worker


@dataclass
class StandingWorker(Worker):
    """Finds the grounded labelling of the annotated conflicts or cons."""

    task: ClassVar[str] = "standing"
    reads_decisions: ClassVar[bool] = True
    batch_size: ClassVar[int] = 200

    @property
    def kinds(self) -> tuple[str, ...]:
        return attacks.KINDS

    def compute(self, layers: Sequence[Layer]) -> list[Outcome]:
        return [label(layer) for layer in layers]


def label(layer: Layer, predictions: Sequence[Prediction] | None = None) -> Outcome:
    """A finding for each claim, tied to those of the attackers that explain it."""
    framework = (
        attacks.annotated(layer) if predictions is None else attacks.predicted(layer, predictions)
    )
    findings = []
    for node, standing in grounded(*framework).items():
        properties: dict[str, Value] = {"label": standing.label}
        if standing.depth is not None:
            properties["depth"] = standing.depth
        ties = [Tie("BECAUSE", ToFinding(attacker)) for attacker in standing.because]
        about = Tie("ABOUT", ToNode(node))
        findings.append(Finding("Standing", node, properties, [about, *ties]))
    return Outcome(findings, _warnings(layer, predictions))


def _warnings(layer: Layer, predictions: Sequence[Prediction] | None) -> list[str]:
    """Why claims may be in only because nothing is known against them."""
    if layer.kind == "discussion":
        known = attacks.post_labels(layer, predictions or ())
        unknown = len({link.source for link in layer.links} - known.keys())
        remedy = "run `classify predict`, then `standing --predicted`"
        return [f"{unknown} replies have no label and attack nothing; {remedy}"] if unknown else []
    annotations = (Role.INFERENCE, Role.CONFLICT, Role.REPHRASE, Role.ILLOCUTION)
    roles = {node.role for node in layer.nodes}
    if predictions is None and Role.PROPOSITION in roles and roles.isdisjoint(annotations):
        return ["no relation is annotated; run `dialogue predict`, then `standing --predicted`"]
    return []
