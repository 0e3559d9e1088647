"""Which locution expresses which proposition.

Most propositions repeat their locution with its pronouns resolved. The hard cases are reported
speech, where the quoted locution takes the proposition, and answers such as "Yes", which share no
word with theirs and are found by what is left over and by what was said before.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from typing import TypeAlias

import numpy as np

from argatlas.graphml.dialogue.structured.dialogue import COMMON, Dialogue
from argatlas.graphml.dialogue.structured.learner import Floats, Rows
from argatlas.graphml.dialogue.structured.wording import Wording, overlap, share

#: A locution and a proposition.
Match: TypeAlias = tuple[int, int]

#: Rivals kept for each locution and for each proposition.
_RIVALS = 2
#: Locutions and propositions with no good partner are all paired, up to this many of each.
_LEFT_OVER = 8


def given(dialogue: Dialogue) -> list[Match]:
    """The matches of a transcript, where each proposition copies a locution."""
    nodeset = dialogue.nodeset
    taken = {p.locution for p in nodeset.propositions}
    free = defaultdict(list)
    for i, locution in reversed(list(enumerate(nodeset.locutions))):
        if i not in taken:
            free[locution.words].append(i)
    return sorted(
        (free[p.text].pop() if p.locution is None else p.locution, j)
        for j, p in enumerate(nodeset.propositions)
        if p.locution is not None or free[p.text]
    )


def candidates(dialogue: Dialogue) -> tuple[list[Match], Rows]:
    """The pairs that are worth a look, with their measures."""
    similar = _similarities(dialogue)
    by_said, by_meant = _ranked(similar, 0), _ranked(similar, 1)
    first = assigned(similar)
    partner, owner = dict(first), {j: i for i, j in first}

    def value(i: int | None, j: int | None) -> float:
        return 0.0 if i is None or j is None else similar.get((i, j), 0.0)

    fit_said = [value(i, partner.get(i)) for i in range(len(dialogue.said))]
    fit_meant = [value(owner.get(j), j) for j in range(len(dialogue.meant))]
    pairs = set(first)
    for ranking in (*by_said.values(), *by_meant.values()):
        pairs.update(
            pair for pair in ranking[:_RIVALS] if pair == ranking[0] or similar[pair] > 0.2
        )
    spoken = [i for i, fit in enumerate(fit_said) if fit < 0.45 and dialogue.speakers[i]]
    unplaced = [j for j, fit in enumerate(fit_meant) if fit < 0.45]
    for i in sorted(spoken, key=fit_said.__getitem__)[:_LEFT_OVER]:
        pairs.update((i, j) for j in sorted(unplaced, key=fit_meant.__getitem__)[:_LEFT_OVER])
    for i in spoken:
        for earlier in dialogue.before[i][:3]:
            pairs.update((i, j) for _, j in by_said[earlier][:_RIVALS])

    spare = sum(dialogue.joined) - len(dialogue.meant)
    homeless = len(dialogue.meant) - len(owner)
    measures = []
    for i, j in (ordered := sorted(pairs)):
        said, meant, here = dialogue.said[i], dialogue.meant[j], value(i, j)
        rival_meant = next((similar[p] for p in by_said[i] if p != (i, j)), 0.0)
        rival = next((p[0] for p in by_meant[j] if p != (i, j)), None)
        before, after, holder = dialogue.before[i], dialogue.after[i], owner.get(j)
        measures.append(
            [
                *(here, rival_meant, value(rival, j), here - rival_meant, here - value(rival, j)),
                *(partner.get(i) == j, fit_said[i], fit_meant[j], spare, homeless),
                # What a swap with the proposition's present owner would gain.
                here + value(holder, partner.get(i)) - fit_said[i] - fit_meant[j],
                *overlap(said, meant),
                *(len(said.words - meant.words), len(said.stems - meant.stems)),
                *(len(meant.stems - said.stems), said.tokens[-1:] == meant.tokens[-1:]),
                *(len(before), len(after), bool(dialogue.speakers[i])),
                *(dialogue.quoted[i], dialogue.quoting[i], share(dialogue.names[i], meant.stems)),
                max((value(k, j) for k in before), default=-1),
                max((value(k, j) for k in after), default=-1),
                any(partner.get(k) == j for k in before),
                any(dialogue.speakers[k] != dialogue.speakers[i] for k in before),
                *_rivalry(dialogue, i, rival),
                -1 if rival is None else value(rival, partner.get(rival)) - value(rival, j),
                *(len(meant.tokens), meant.has("report"), meant.has("assent"), meant.has("gap")),
                *said.profile(),
            ]
        )
    return ordered, Rows.of(measures)


def _rivalry(dialogue: Dialogue, i: int, rival: int | None) -> list[float]:
    if rival is None:
        return [-1] * 6
    return [
        dialogue.joined[rival],
        bool(dialogue.speakers[rival]),
        dialogue.host[rival] == i,
        dialogue.host[i] == rival,
        dialogue.speakers[rival] == dialogue.speakers[i],
        (rival in dialogue.before[i]) - (rival in dialogue.after[i]) / 2,
    ]


def reconsidered(pairs: list[Match], rows: Rows, chances: Floats) -> Rows:
    """The rows of the second pass: each pair beside the first pass's belief in its rivals."""
    if not pairs:
        return rows
    ends, here = np.array(pairs), chances[:, 1]
    chosen = set(assigned(dict(zip(pairs, here.tolist(), strict=True))))
    said, meant = (np.bincount(end, here)[end] - here for end in ends.T)
    assigned_now = np.array([pair in chosen for pair in pairs])
    columns = [here, said, meant, here / (here + meant + 1e-6), assigned_now]
    return Rows(np.column_stack([*columns, rows.measures]).astype(np.float32))


def assigned(scores: dict[Match, float]) -> list[Match]:
    """A one-to-one matching, best pair first."""
    said, meant, chosen = set(), set(), []
    for i, j in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        if i not in said and j not in meant:
            said.add(i)
            meant.add(j)
            chosen.append((i, j))
    return chosen


def _terms(wording: Wording) -> list[str]:
    return sorted({*wording.words, *wording.bigrams, *(f"{stem}*" for stem in wording.stems)})


def _similarities(dialogue: Dialogue) -> dict[Match, float]:
    """Cosines of terms, weighted by rarity in the nodeset, for pairs that share a rare one."""
    said, meant = ([_terms(x) for x in side] for side in (dialogue.said, dialogue.meant))
    counts = Counter(term for terms in (*said, *meant) for term in terms)
    weight = {
        term: (0.5 if " " in term else 1.0) / math.sqrt(max(n, 2))
        for term, n in counts.items()
        if n <= COMMON
    }
    index = defaultdict(list)
    for j, terms in enumerate(meant):
        for term in terms:
            index[term].append(j)
    norms = [sum(weight.get(term, 0.0) for term in terms) for terms in meant]
    similar: defaultdict[Match, float] = defaultdict(float)
    for i, terms in enumerate(said):
        norm = sum(weight.get(term, 0.0) for term in terms)
        for term in terms:
            for j in index[term] if term in weight else ():
                similar[i, j] += weight[term] / math.sqrt(norm * norms[j])
    return dict(similar)


def _ranked(similar: dict[Match, float], side: int) -> defaultdict[int, list[Match]]:
    rankings = defaultdict(list)
    for pair in sorted(similar, key=lambda pair: (-similar[pair], pair)):
        rankings[pair[side]].append(pair)
    return rankings
