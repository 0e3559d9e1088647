"""The right answer to each stage's cases, by a layer's annotation and its review decisions."""

from __future__ import annotations

from typing import Any

from argatlas.graphml.dialogue.metric import NONE, Labelling
from argatlas.graphml.dialogue.nodeset import gold, is_annotated
from argatlas.graphml.dialogue.structured import relations
from argatlas.graphml.dialogue.structured.illocutions import Reaction
from argatlas.graphml.dialogue.structured.matching import Match, given
from argatlas.graphml.dialogue.structured.relations import Pair
from argatlas.graphml.dialogue.structured.stages import Analysis
from argatlas.model import Layer

#: The classes of the stages that have the same ones in every corpus.
FIXED = {
    "matching": (NONE, "match"),
    "rematching": (NONE, "match"),
    "near": (NONE, "RA", "RA forward", "CA", "MA"),
    "far": (NONE, "RA", "RA forward", "CA", "MA"),
    "linking": (NONE, "linked"),
}


class Truth:
    """An answer is the name of a class, or `None` where nobody has said."""

    def __init__(self, layer: Layer, analysis: Analysis) -> None:
        self.analysis = analysis
        self.known = Labelling.of_predictions(layer, gold(layer, decided=True))
        self.has_relations, self.has_illocutions = is_annotated(layer)
        self.rejected = {
            (source, *decision.targets)
            for decision in layer.decisions
            for source in decision.sources
            if decision.verdict == "reject"
        }
        dialogue = analysis.dialogue
        self.nodeset = dialogue.nodeset
        self.copies = set(given(dialogue)) if dialogue.plain else None

    def answer(self, stage: str, case: Any) -> str | None:
        if stage in ("matching", "rematching"):
            if self.copies is not None:
                return "match" if case in self.copies else NONE
            force = self._force(case)
            return force if force in (None, NONE) else "match"
        if stage == "forces":
            return None if (force := self._force(case)) == NONE else force
        if stage in ("near", "far"):
            return None if (kind := self.relation(case)) is None else FIXED[stage][kind]
        if stage == "linking":
            first, second = (self.known.origins[self._ids(i)].id for i in case)
            return "linked" if first == second else NONE
        return self._anchor(*case) if stage == "anchors" else self._reaction(case)

    def relation(self, pair: Pair) -> int | None:
        earlier, later = (self.nodeset.propositions[j].id for j in (pair.earlier, pair.later))
        if label := self.known.relations.get((later, earlier)):
            return relations.LABELS.index(label)
        if label := self.known.relations.get((earlier, later)):
            return relations.FORWARD if label == "RA" else None
        denied = self.has_relations or self.rejected & {(earlier, later), (later, earlier)}
        return relations.NO_RELATION if denied else None

    def _ids(self, i: int) -> tuple[str, ...]:
        ends = relations.ends(self.analysis.pairs[i], self.analysis.classes[i])
        return tuple(self.nodeset.propositions[j].id for j in ends)

    def _otherwise(self, ends: tuple[str, ...], annotated: bool) -> str | None:
        return NONE if annotated or ends in self.rejected else None

    def _force(self, match: Match) -> str | None:
        ends = self.nodeset.locutions[match[0]].id, self.nodeset.propositions[match[1]].id
        return self.known.illocutions.get(ends) or self._otherwise(ends, self.has_illocutions)

    def _anchor(self, i: int, kind: int) -> str | None:
        if kind != self.analysis.classes[i]:
            return None
        transition = self.analysis.transition(self.analysis.pairs[i]) or 0
        ends = self.nodeset.transitions[transition].id, *self._ids(i)
        return self.known.anchors.get(ends) or self._otherwise(ends, self.has_relations)

    def _reaction(self, reaction: Reaction) -> str | None:
        ends = self.nodeset.transitions[reaction[0]].id, self.nodeset.propositions[reaction[1]].id
        return self.known.anchors.get(ends) or self._otherwise(ends, self.has_relations)
