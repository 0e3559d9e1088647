"""A nodeset for reading: its transcript in order, and its annotations beside its predictions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import networkx as nx

from argatlas.graphml.dialogue.nodeset import RELATION_LABELS, Nodeset, gold
from argatlas.model import Layer, Prediction, Role

Row = dict[str, Any]

#: Where one pair has several relations, the official metric takes the first of these.
_PRECEDENCE = ("RA", "CA", "MA")
#: Past so many pairs, propositions without an illocution are not placed by their words.
_COMPARISONS = 500_000


def transcript(layer: Layer) -> list[Row]:
    """The locutions as they were spoken: by position, else by time, else along the transitions."""
    nodeset, nodes = Nodeset.of(layer), layer.by_id()
    rows: list[Row] = [
        {
            "id": locution.id,
            "speaker": locution.speaker,
            "words": locution.words,
            "start": nodes[locution.id].properties.get("start"),
        }
        for locution in nodeset.locutions
    ]
    if all(locution.position is not None for locution in nodeset.locutions):
        return rows
    keys: dict[int, Any] = {}
    if 2 * sum(bool(row["start"]) for row in rows) > len(rows):
        time = ""
        for i, row in enumerate(rows):
            # QT30's dates are unreliable, and only the time of day counts.
            keys[i] = time = str(row["start"] or time).rpartition(" ")[2]
    else:
        threads: nx.Graph[int] = nx.empty_graph(len(rows))
        threads.add_edges_from((t.source, t.target) for t in nodeset.transitions)
        place = {node: i for i, node in enumerate(nodes)}
        for thread in nx.connected_components(threads):
            keys |= dict.fromkeys(thread, min(place[rows[i]["id"]] for i in thread))
    return [rows[i] for i in sorted(range(len(rows)), key=keys.__getitem__)]


def illocutions(layer: Layer, predictions: Sequence[Prediction]) -> list[Row]:
    """What each locution does with a proposition."""
    role = {node.id: node.role for node in layer.nodes}
    return [
        {
            "origin": origin,
            "locution": found.sources[0],
            "proposition": found.target,
            "label": found.label,
            "score": found.score if origin == "predicted" else None,
        }
        for origin, all_found in (("gold", gold(layer)), ("predicted", predictions))
        for found in all_found
        if found.kind == "illocution" and not found.targets_prediction
        if role[found.sources[0]] is Role.LOCUTION
        and role.get(found.target or "") is Role.PROPOSITION
    ]


def propositions(layer: Layer, spoken: Sequence[Row], acts: Sequence[Row]) -> list[Row]:
    """The propositions in the order of their locutions. `anchor` says how each was found."""
    place = {row["id"]: i for i, row in enumerate(spoken)}
    acted = {act["proposition"]: act for act in reversed(acts) if act["locution"] in place}
    nodes = [node for node in layer.nodes if node.role is Role.PROPOSITION]
    few = (len(nodes) - len(acted)) * len(spoken) <= _COMPARISONS
    said = {row["id"]: _words(row["words"]) for row in spoken} if few else {}
    rows = []
    for node in nodes:
        locution: object = node.properties.get("locution")
        if node.properties.get("derived") and locution in place:
            anchor = "derived"
        elif node.id in acted:
            locution, anchor = acted[node.id]["locution"], acted[node.id]["origin"]
        else:
            locution, anchor = _most_alike(_words(node.text), said), "words"
        found = {"locution": locution, "anchor": None if locution is None else anchor}
        rows.append({"id": node.id, "text": node.text} | found)
    return sorted(rows, key=lambda row: place.get(str(row["locution"]), len(place)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _most_alike(words: set[str], said: dict[str, set[str]]) -> str | None:
    """By Dice's coefficient, if at least half of the words are shared."""
    alike = {id: 2 * len(words & own) / (len(words) + len(own) or 1) for id, own in said.items()}
    best = max(alike, key=alike.__getitem__, default=None)
    return best if best is not None and alike[best] >= 0.5 else None


def relations(layer: Layer, predictions: Sequence[Prediction]) -> list[Row]:
    """Annotated relations, also those that the metric leaves out, and then the predicted ones."""
    anchors = {p.target: p.label for p in predictions if p.targets_prediction}
    return [*_annotated(layer)] + [
        {
            "origin": "predicted",
            "id": p.id,
            "label": p.label,
            "sources": list(p.sources),
            "target": p.target,
            "score": p.score,
            "illocution": anchors.get(p.id),
        }
        for p in predictions
        if p.kind == "relation"
    ]


def difference(found: Sequence[Row], claims: Sequence[Row]) -> list[Row]:
    """Each pair of propositions that either side relates, as the official metric sees it."""
    ids = {row["id"] for row in claims}
    pairs: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    counted = [row for row in found if row["label"] in _PRECEDENCE and row["target"] in ids]
    for row in sorted(counted, key=lambda row: _PRECEDENCE.index(row["label"])):
        for source in row["sources"]:
            if source in ids:
                pairs[source, row["target"]].setdefault(row["origin"], row)
    rows = []
    for (source, target), sides in pairs.items():
        annotated, predicted = sides.get("gold", {}), sides.get("predicted", {})
        labels = {"gold": annotated.get("label"), "predicted": predicted.get("label")}
        outcome = "agreed" if labels["gold"] == labels["predicted"] else "other label"
        outcome = "missed" if not predicted else "added" if not annotated else outcome
        ends = {"source": source, "target": target}
        rows.append(ends | labels | {"score": predicted.get("score"), "outcome": outcome})
    return rows


def _annotated(layer: Layer) -> Iterator[Row]:
    nodes, before, after = layer.by_id(), layer.predecessors(), layer.successors()
    labels = RELATION_LABELS | {Role.PREFERENCE: "PA"}
    drawn = {node.id for node in layer.nodes if node.role in (*labels, Role.PROPOSITION)}
    for node in layer.nodes:
        if node.role in labels:
            acts = [nodes[i].text for i in before[node.id] if nodes[i].role is Role.ILLOCUTION]
            premises = (i for i in before[node.id] if nodes[i].role is Role.PROPOSITION)
            yield {
                "origin": "gold",
                "id": node.id,
                "label": labels[node.role],
                "sources": list(dict.fromkeys(premises)),
                "target": next((i for i in after[node.id] if i in drawn), None),
                "score": None,
                "illocution": acts[0] if acts else None,
            }
