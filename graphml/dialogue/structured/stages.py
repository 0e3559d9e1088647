"""The stages in their order. Training and prediction both run them, each with its own `Judge`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from argatlas.graphml.dialogue.structured import illocutions, matching, relations
from argatlas.graphml.dialogue.structured.dialogue import Dialogue
from argatlas.graphml.dialogue.structured.illocutions import Reaction
from argatlas.graphml.dialogue.structured.learner import Floats, Rows
from argatlas.graphml.dialogue.structured.matching import Match
from argatlas.graphml.dialogue.structured.relations import Pair, Placement

ASSERTING = "Asserting"

#: A less probable match gets no illocution, unless it is its proposition's best.
_UNLIKELY = 0.05


@dataclass(slots=True)
class Analysis:
    """What the stages have found in one nodeset so far. Each table has a row of probabilities."""

    dialogue: Dialogue
    #: The propositions' embeddings, of length 1.
    vectors: Floats
    matches: dict[Match, float] = field(default_factory=dict)
    #: Of a match's illocutions, given that it is a match.
    forces: dict[Match, Floats] = field(default_factory=dict)
    placement: Placement = field(default_factory=lambda: Placement([], [], []))
    #: Neighbours come first.
    pairs: list[Pair] = field(default_factory=list)
    chances: Floats = field(default_factory=lambda: np.zeros((0, len(relations.LABELS))))
    #: The class that each pair is given in the end.
    classes: list[int] = field(default_factory=list)
    #: For two pairs that are inferences to one conclusion, the probability that they are linked.
    links: dict[tuple[int, int], float] = field(default_factory=dict)
    #: Of the illocutions of a pair's transition, given the pair's class.
    anchors: dict[tuple[int, int], Floats] = field(default_factory=dict)
    reactions: dict[Reaction, Floats] = field(default_factory=dict)

    def transition(self, pair: Pair) -> int | None:
        seats = self.placement.seats
        return self.dialogue.moves.get((seats[pair.earlier] or 0, seats[pair.later] or 0))


class Judge(Protocol):
    """A trained model, or a trainer that fits each stage as it is asked about it."""

    def ask(
        self, stage: str, analyses: Sequence[Analysis], cases: Sequence[tuple[Sequence[Any], Rows]]
    ) -> list[Floats]:
        """For each nodeset, the probabilities of the stage's classes in each of its cases."""

    def settle(self, analyses: Sequence[Analysis]) -> None:
        """Fill in the `classes` of the pairs."""


def analyse(analyses: Sequence[Analysis], plain: bool, judge: Judge) -> None:
    """Run all stages on nodesets that are all transcripts, or none."""
    if plain:
        for analysis in analyses:
            analysis.matches = dict.fromkeys(matching.given(analysis.dialogue), 1.0)
    else:
        _match(analyses, judge)
    _place(analyses, judge)
    neighbours = _relate(analyses, plain, judge)
    judge.settle(analyses)
    _link(analyses, judge)
    _anchor(analyses, neighbours, judge)


def _match(analyses: Sequence[Analysis], judge: Judge) -> None:
    cases = [matching.candidates(analysis.dialogue) for analysis in analyses]
    cases = [
        (pairs, matching.reconsidered(pairs, rows, first))
        for (pairs, rows), first in zip(cases, judge.ask("matching", analyses, cases), strict=True)
    ]
    answers = judge.ask("rematching", analyses, cases)
    for analysis, (pairs, _), chances in zip(analyses, cases, answers, strict=True):
        found = dict(zip(pairs, chances[:, 1].tolist(), strict=True))
        best = {j: (i, j) for i, j in sorted(found, key=found.__getitem__)}
        analysis.matches = {m: p for m, p in found.items() if p > _UNLIKELY or best[m[1]] == m}


def _place(analyses: Sequence[Analysis], judge: Judge) -> None:
    cases = [(list(a.matches), illocutions.forces(a.dialogue, list(a.matches))) for a in analyses]
    for analysis, chances in zip(analyses, judge.ask("forces", analyses, cases), strict=True):
        analysis.forces = dict(zip(analysis.matches, chances, strict=True))
        count = len(analysis.dialogue.meant)
        placement = analysis.placement = Placement([None] * count, [None] * count, [0.0] * count)
        for i, j in sorted(analysis.matches, key=analysis.matches.__getitem__):
            placement.voices[j], placement.seats[j] = i, analysis.dialogue.host[i]
            placement.asked[j] = 1 - analysis.forces[i, j][0]  # The first force is `ASSERTING`.


def _relate(analyses: Sequence[Analysis], plain: bool, judge: Judge) -> list[Floats]:
    """Returns the measures of the neighbours, the pairs that are at most one transition apart."""
    near, far = [], []
    for analysis in analyses:
        known = analysis.dialogue, analysis.placement, analysis.vectors
        pairs = relations.pairs(*known, plain)
        close, distant = [p for p in pairs if p.steps <= 1], [p for p in pairs if p.steps > 1]
        analysis.pairs = close + distant
        near.append((close, relations.quote(*known, close)))
        far.append((distant, relations.describe(*known, distant)))
    answers = judge.ask("near", analyses, near), judge.ask("far", analyses, far)
    for analysis, *chances in zip(analyses, *answers, strict=True):
        analysis.chances = np.vstack(chances)
    return [rows.measures for _, rows in near]


def _link(analyses: Sequence[Analysis], judge: Judge) -> None:
    cases = []
    for a in analyses:
        couples = relations.couples(a.pairs, a.classes)
        rows = relations.describe_couples(a.dialogue, a.placement, a.pairs, a.classes, couples)
        cases.append((couples, rows))
    answers = judge.ask("linking", analyses, cases)
    for analysis, (couples, _), chances in zip(analyses, cases, answers, strict=True):
        analysis.links = dict(zip(couples, chances[:, 1].tolist(), strict=True))


def _anchor(analyses: Sequence[Analysis], neighbours: Sequence[Floats], judge: Judge) -> None:
    cases = []
    for analysis, measures in zip(analyses, neighbours, strict=True):
        anchored = [
            (i, kind)
            for i, pair in enumerate(analysis.pairs[: len(measures)])
            if analysis.transition(pair) is not None
            for kind in relations.rivals(analysis.classes[i])
        ]
        cases.append((anchored, illocutions.anchors(measures, anchored)))
    reactions = [illocutions.reactions(a.dialogue, a.placement.seats) for a in analyses]
    answers = judge.ask("anchors", analyses, cases), judge.ask("reactions", analyses, reactions)
    for i, analysis in enumerate(analyses):
        analysis.anchors = dict(zip(cases[i][0], answers[0][i], strict=True))
        analysis.reactions = dict(zip(reactions[i][0], answers[1][i], strict=True))
