"""From a finished analysis to predictions. Only links that the `iat` pattern allows can arise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from argatlas.graphml.dialogue.metric import NONE, RELATIONS
from argatlas.graphml.dialogue.structured.decoding import decode
from argatlas.graphml.dialogue.structured.learner import Floats
from argatlas.graphml.dialogue.structured.relations import LABELS, ends, rivals
from argatlas.graphml.dialogue.structured.stages import Analysis
from argatlas.model import Prediction

#: Of a relation that joins no candidate pair, for each proposition: 236 in 15,800 in QT30.
_MISSED = 0.015
#: The threshold that maximises F1 is half of that F1 (Lipton et al., 2014), which is near 0.5.
_REACTION = 0.25
#: `decoding.FOCUS` for illocutions, where a wrong rare label costs more. By cross-validation.
_FORCES_FOCUS = 0.1


def decode_relations(analysis: Analysis) -> list[int]:
    seats = [analysis.placement.seats[pair.later] or 0 for pair in analysis.pairs]
    labels = [(NONE, *RELATIONS).index(label) for label in LABELS]
    return [int(kind) for kind in decode(analysis.chances, labels, seats, _MISSED)]


def predictions(analysis: Analysis, labels: Mapping[str, Sequence[str]]) -> list[Prediction]:
    """Relations, each followed by its anchor, and then the illocutions of propositions."""
    found = []
    for number, group in enumerate(_groups(analysis), 1):
        found.append(_relation(analysis, group, f"S{number}"))
        found.extend(_anchor(analysis, group, f"S{number}", labels["anchors"]))
    found.extend(_forces(analysis, labels["forces"]))
    found.extend(_reactions(analysis, labels["reactions"]))
    return [p if p.id else replace(p, id=f"YA{number}") for number, p in enumerate(found, 1)]


def _groups(analysis: Analysis) -> list[list[int]]:
    """The pairs of each relation node: one, or several where premises are linked."""
    related = [i for i, kind in enumerate(analysis.classes) if kind]
    linked = DisjointSet(related)
    for couple, chance in analysis.links.items():
        if chance > 0.5:
            linked.merge(*couple)
    groups = defaultdict(list)
    for i in related:
        groups[linked[i]].append(i)
    return list(groups.values())


def _relation(analysis: Analysis, group: list[int], id: str) -> Prediction:
    """The probabilities are those of each source's link to the target, averaged."""
    ids = [proposition.id for proposition in analysis.dialogue.nodeset.propositions]
    chances = dict.fromkeys(RELATIONS, 0.0)
    for i in group:
        for kind in rivals(analysis.classes[i]):
            chances[LABELS[kind]] += float(analysis.chances[i, kind]) / len(group)
    links = sorted(ends(analysis.pairs[i], analysis.classes[i]) for i in group)
    label, sources = LABELS[analysis.classes[group[0]]], tuple(ids[source] for source, _ in links)
    chances[NONE] = max(0.0, 1 - sum(chances.values()))
    return Prediction(
        id, "relation", label, chances[label], sources, ids[links[0][1]], probabilities=chances
    )


def _anchor(
    analysis: Analysis, group: list[int], relation: str, labels: Sequence[str]
) -> Iterator[Prediction]:
    """The illocution on a transition between the relation's locutions, if there is one."""
    direct = [i for i in group if (i, analysis.classes[i]) in analysis.anchors]
    if not direct or len(labels) == 1:
        return
    i = max(direct, key=lambda i: analysis.chances[i, analysis.classes[i]])
    kind, transition = analysis.classes[i], analysis.transition(analysis.pairs[i]) or 0
    label = labels[1 + int(analysis.anchors[i, kind][1:].argmax())]
    chances = np.sum([analysis.chances[i, k] * analysis.anchors[i, k] for k in rivals(kind)], 0)
    source = analysis.dialogue.nodeset.transitions[transition].id
    yield replace(
        _illocution(source, relation, label, labels[1:], chances[1:]), targets_prediction=True
    )


def _forces(analysis: Analysis, labels: Sequence[str]) -> Iterator[Prediction]:
    if not analysis.matches:
        return
    nodeset = analysis.dialogue.nodeset
    chances = np.array([[1 - p, *(p * analysis.forces[m])] for m, p in analysis.matches.items()])
    places = [analysis.dialogue.host[i] for i, _ in analysis.matches]
    chosen = decode(chances, range(1 + len(labels)), places, focus=_FORCES_FOCUS)
    for (i, j), row, k in zip(analysis.matches, chances, chosen, strict=True):
        if k:
            source, target = nodeset.locutions[i].id, nodeset.propositions[j].id
            yield _illocution(source, target, labels[k - 1], labels, row[1:])


def _reactions(analysis: Analysis, labels: Sequence[str]) -> Iterator[Prediction]:
    nodeset, done = analysis.dialogue.nodeset, set()
    for (transition, j), chances in analysis.reactions.items():
        link = nodeset.transitions[transition].id, nodeset.propositions[j].id
        if chances[1:].max(initial=0) > _REACTION and link not in done:
            done.add(link)
            yield _illocution(*link, labels[1 + int(chances[1:].argmax())], labels[1:], chances[1:])


def _illocution(
    source: str, target: str, label: str, labels: Sequence[str], row: Floats
) -> Prediction:
    chances = dict(zip(labels, row.tolist(), strict=True))
    chances[NONE] = max(0.0, 1 - sum(chances.values()))
    return Prediction(
        "", "illocution", label, chances[label], (source,), target, probabilities=chances
    )
