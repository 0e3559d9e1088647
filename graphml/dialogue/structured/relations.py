"""The pairs of propositions that may be related, and what is measured of each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from argatlas.graphml.dialogue.structured.dialogue import Dialogue
from argatlas.graphml.dialogue.structured.learner import Floats, Rows
from argatlas.graphml.dialogue.structured.wording import overlap, share

#: A relation runs from the later proposition to the earlier, but for `FORWARD`: "A, so B". In QT30
#: one rephrase or conflict in 300 runs forward, so they have no such class.
NO_RELATION, BACKWARD, FORWARD, CONFLICT, REPHRASE = range(5)
LABELS = ("none", "RA", "RA", "CA", "MA")

#: How many propositions back a transcript's speaker may reach.
_REACH = 12
#: Transitions followed back from one locution. It keeps a hub from making the work quadratic.
_FAN = 8


@dataclass(frozen=True, slots=True)
class Pair:
    """Two propositions, whose locutions are `steps` transitions apart."""

    earlier: int
    later: int
    steps: int


@dataclass(slots=True)
class Placement:
    """Where each proposition stands in the dialogue, by the stages before."""

    #: The locution that expresses it, if any.
    voices: list[int | None]
    #: That locution or, for reported speech, the one that reports it.
    seats: list[int | None]
    #: The probability that it is not asserted, as in a question.
    asked: list[float]


def pairs(dialogue: Dialogue, placement: Placement, vectors: Floats, plain: bool) -> list[Pair]:
    """Propositions up to three transitions apart and, in a transcript, a few further back.

    An annotator draws a transition to whatever a locution responds to. A transcript's chain has no
    such transitions, so the most similar propositions and the last question stand in for them.
    """
    seated = defaultdict(list)
    for j, seat in enumerate(placement.seats):
        if seat is not None:
            seated[seat].append(j)
    found: dict[frozenset[int], Pair] = {}
    for seat in sorted(seated):
        steps, front = {seat: 0}, [seat]
        for step in range(1, 1 + (_REACH if plain else 3)):
            front = sorted({k for i in front for k in dialogue.before[i]} - steps.keys())[-_FAN:]
            steps.update(dict.fromkeys(front, step))
        for later in seated[seat][:_FAN]:
            near = [Pair(j, later, steps[k]) for k in steps for j in seated.get(k, [])[:_FAN]]
            near = [pair for pair in near if pair.steps or pair.earlier < later]
            far = [pair for pair in near if pair.steps > 2]
            chosen = [pair for pair in near if pair.steps <= 2]
            if plain:
                chosen += sorted(far, key=lambda p: -(vectors[p.earlier] @ vectors[later]))[:1]
                chosen += [pair for pair in far if placement.asked[pair.earlier] > 0.5][:1]
            else:
                # The far end of a chain of linked premises.
                turn = dialogue.turn
                chosen += [p for p in far if turn[placement.seats[p.earlier] or 0] == turn[seat]]
            for pair in chosen:
                key = frozenset((pair.earlier, later))
                if key not in found or pair.steps < found[key].steps:
                    found[key] = pair
    return list(found.values())


def describe(
    dialogue: Dialogue, placement: Placement, vectors: Floats, chosen: Sequence[Pair]
) -> Rows:
    """Distance, speakers, similarity and cue words, of the pair and of what surrounds it."""
    seats = [seat or 0 for seat in placement.seats]
    voices = [voice or 0 for voice in placement.voices]
    holder = {seat: j for j, seat in enumerate(placement.seats) if seat is not None}
    said, meant, speakers, turn = dialogue.said, dialogue.meant, dialogue.speakers, dialogue.turn

    def cosine(a: int | None, b: int | None) -> float:
        return -1.0 if a is None or b is None or a == b else float(vectors[a] @ vectors[b])

    def alone(j: int) -> list[float]:
        seat = seats[j]
        before, after, own = dialogue.before[seat], dialogue.after[seat], dialogue.turns[turn[seat]]
        near = range(max(0, seat - 12), min(len(said), seat + 13))
        return [
            *(len(before), len(after), seat - 1 in before, seat + 1 in after),
            *(seat - min(before, default=seat), max(after, default=seat) - seat),
            *(len(own), seat - own[0], own[-1] - seat, voices[j] != seat, placement.asked[j]),
            sum(speakers[k] == speakers[seat] for k in near) / len(near),
            sum(len(dialogue.before[k]) for k in near) / len(near),
            max((cosine(j, holder.get(k)) for k in before[-_FAN:]), default=-1),
            max((cosine(j, holder.get(k)) for k in after[:_FAN]), default=-1),
            *(len(meant[j].tokens), len(meant[j].stems - said[voices[j]].stems)),
            *(meant[j].has(cue) for cue in ("negation", "gap", "polar", "ought")),
            *said[seat].profile(),
        ]

    own = {j: alone(j) for j in {j for pair in chosen for j in (pair.earlier, pair.later)}}
    closest: defaultdict[int, float] = defaultdict(float)
    for pair in chosen:
        for j in (pair.earlier, pair.later):
            closest[j] = max(closest[j], cosine(pair.earlier, pair.later))
    measures = []
    for pair in chosen:
        a, b, here = pair.earlier, pair.later, cosine(pair.earlier, pair.later)
        s, t = seats[a], seats[b]
        # Words that the annotator put in for a pronoun show what the locution refers to.
        resolved = meant[b].stems - said[voices[b]].stems
        around = [holder.get(k) for k in (s - 1, s + 1, t - 1, t + 1)]
        measures.append(
            [
                *(pair.steps, t - s, (t - s) * (pair.steps == 1), turn[t] - turn[s]),
                *(speakers[s] == speakers[t], here, here - closest[a], here - closest[b]),
                *(cosine(around[0], b), cosine(around[1], b)),
                *(cosine(a, around[2]), cosine(a, around[3])),
                *overlap(meant[a], meant[b]),
                *overlap(said[s], said[t]),
                *(share(resolved, meant[a].stems), share(resolved, said[s].stems)),
                share(said[t].stems, meant[a].stems),
                share(dialogue.names[s], meant[b].stems),
                share(dialogue.names[t], meant[a].stems),
                meant[a].has("negation") != meant[b].has("negation"),
                len(meant[b].tokens) - len(meant[a].tokens),
                len(set(dialogue.before[s]) & set(dialogue.before[t])),
                len(set(dialogue.after[s]) & set(dialogue.after[t])),
                *(t + 1 < len(said) and said[t + 1].has(cue) for cue in ("and", "result")),
                *(said[min(s + 1, t)].has(cue) for cue in ("and", "result", "reason")),
                *own[a],
                *own[b],
            ]
        )
    return Rows.of(measures)


def quote(
    dialogue: Dialogue, placement: Placement, vectors: Floats, chosen: Sequence[Pair]
) -> Rows:
    """The rows of `describe`, with the n-grams and embeddings of both sides."""
    rows = describe(dialogue, placement, vectors, chosen)
    for pair in chosen:
        a, b = pair.earlier, pair.later
        s, t = placement.seats[a] or 0, placement.seats[b] or 0
        later = dialogue.said[t]
        kind = "=" if dialogue.speakers[s] == dialogue.speakers[t] else "/"
        rows.grams.append(
            [
                *dialogue.said[s].grams("a"),
                *later.grams("b"),
                f"{kind}{min(t - s, 3)}{min(pair.steps, 3)}",
                *(f"{kind}{word}" for word in later.words),
                f"{kind}^{' '.join(later.tokens[:1])}",
                *(f"&{word}" for word in dialogue.meant[a].words & dialogue.meant[b].words),
                f"cosine {int(vectors[a] @ vectors[b] * 10)}",
            ]
        )
    first, second = vectors[[p.earlier for p in chosen]], vectors[[p.later for p in chosen]]
    # Scaled so that one penalty suits them and the n-grams.
    rows.vectors = np.hstack([3 * first, 3 * second, 10 * first * second])
    return rows


def couples(chosen: Sequence[Pair], classes: Sequence[int]) -> list[tuple[int, int]]:
    """The inferences, two at a time, that have the same conclusion."""
    into = defaultdict(list)
    for i, (pair, kind) in enumerate(zip(chosen, classes, strict=True)):
        if kind in (BACKWARD, FORWARD):
            into[ends(pair, kind)[1]].append(i)
    return [
        (i, k) for same in into.values() for n, i in enumerate(same) for k in same[n + 1 :][:_FAN]
    ]


def describe_couples(
    dialogue: Dialogue,
    placement: Placement,
    chosen: Sequence[Pair],
    classes: Sequence[int],
    found: Sequence[tuple[int, int]],
) -> Rows:
    """What tells linked premises, which share an RA, from convergent ones."""
    premises = Counter(
        ends(p, c)[1] for p, c in zip(chosen, classes, strict=True) if c in (BACKWARD, FORWARD)
    )
    measures = []
    for couple in found:
        (s, a, i), (t, b, k) = sorted(
            (placement.seats[j] or 0, j, n) for n in couple for j in ends(chosen[n], classes[n])[:1]
        )
        measures.append(
            [
                *(t - s, (s, t) in dialogue.moves, dialogue.speakers[s] == dialogue.speakers[t]),
                *(chosen[i].steps, chosen[k].steps, classes[i], classes[k]),
                *(classes[i] == classes[k], max(chosen[i].steps, chosen[k].steps)),
                premises[ends(chosen[i], classes[i])[1]],
                *overlap(dialogue.meant[a], dialogue.meant[b]),
                *(dialogue.said[t].has(cue) for cue in ("and", "contrast", "reason", "result")),
                *(dialogue.said[s].has(cue) for cue in ("and", "if", "reason")),
            ]
        )
    return Rows.of(measures)


def ends(pair: Pair, kind: int) -> tuple[int, int]:
    """The source and the target of a relation of this class."""
    return (pair.earlier, pair.later) if kind == FORWARD else (pair.later, pair.earlier)


def rivals(kind: int) -> tuple[int, ...]:
    """The classes of relation that run the same way as this one, itself included."""
    if kind == NO_RELATION:
        return ()
    return (FORWARD,) if kind == FORWARD else (BACKWARD, CONFLICT, REPHRASE)
