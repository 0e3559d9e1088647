"""The cases of the illocution stages: L to I, TA to a relation, and TA to I."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from argatlas.graphml.dialogue.structured.dialogue import Dialogue
from argatlas.graphml.dialogue.structured.learner import Floats, Rows
from argatlas.graphml.dialogue.structured.matching import Match
from argatlas.graphml.dialogue.structured.wording import Wording, overlap, share

#: A transition and the proposition that its later locution may agree with, deny or challenge.
Reaction: TypeAlias = tuple[int, int]

_SILENCE = Wording.of("")
_ASKING = ("question mark", "wh start", "inversion")


def forces(dialogue: Dialogue, matches: Sequence[Match]) -> Rows:
    """What tells whether a locution asserts, asks or challenges its proposition."""
    said, speakers, turn = dialogue.said, dialogue.speakers, dialogue.turn
    asks = [any(wording.has(cue) for cue in _ASKING) for wording in said]
    measures, grams = [], []
    for i, j in matches:
        meant, host = dialogue.meant[j], dialogue.host[i]
        before, after = dialogue.before[host], dialogue.after[host]
        own, near = dialogue.turns[turn[host]], range(max(0, i - 12), min(len(said), i + 13))
        same = [k for k in near if speakers[k] == speakers[i] and k != i]
        following = said[min(after)] if after else _SILENCE
        measures.append(
            [
                *said[i].profile(),
                *meant.profile(),
                *overlap(said[i], meant),
                *(len(before), len(after), host != i, bool(speakers[i])),
                *(len(own), host - own[0], own[-1] - host, len(same) / len(near)),
                sum(speakers[k] != speakers[host] for k in after),
                sum(speakers[k] != speakers[host] for k in before),
                max(after, default=host) - host,
                *(sum(asks[k] for k in side) for side in (before, after, same)),
                *(following.has("assent"), following.has("dissent"), following.has("reason")),
                max((share(dialogue.names[k], meant.stems) for k in after), default=-1),
                max((share(said[k].words, meant.words) for k in before), default=-1),
                share(dialogue.names[i], meant.stems),
                said[i].has("negation") - meant.has("negation"),
            ]
        )
        grams.append(
            [
                *said[i].grams("l"),
                *(f"+{term}" for term in meant.words - said[i].words),
                *(f"-{term}" for term in said[i].words - meant.words),
                *(f"speaker:{name}" for name in dialogue.names[i]),
            ]
        )
    return Rows.of(measures, grams)


def reactions(dialogue: Dialogue, seats: Sequence[int | None]) -> tuple[list[Reaction], Rows]:
    """Each transition to another speaker, with the propositions of its earlier locution."""
    seated: list[list[int]] = [[] for _ in dialogue.said]
    for j, seat in enumerate(seats):
        if seat is not None:
            seated[seat].append(j)
    cases, measures, grams = [], [], []
    for (source, target), transition in dialogue.moves.items():
        if dialogue.speakers[source] == dialogue.speakers[target]:
            continue
        earlier, later = dialogue.said[source], dialogue.said[target]
        for j in seated[source]:
            cases.append((transition, j))
            measures.append(
                [
                    *earlier.profile(),
                    *later.profile(),
                    *overlap(earlier, later),
                    *(len(seated[target]), target - source, dialogue.meant[j].has("polar")),
                ]
            )
            grams.append(later.grams("l"))
    return cases, Rows.of(measures, grams)


def anchors(measures: Floats, cases: Sequence[tuple[int, int]]) -> Rows:
    """What tells a relation's illocution. A case is a row of `measures` and the relation's class.

    Trees look at a part of the columns each, so the class stands in several.
    """
    if not cases:
        return Rows.of([])
    rows, kinds = np.array(cases).T
    flags = np.tile(np.column_stack([kinds, kinds[:, None] == np.arange(1, 5)]), 4)
    return Rows(np.hstack([flags, measures[rows]]).astype(np.float32))
