"""People's decisions. They hang on the document, so they outlast runs and changed layers."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime

from argatlas.cypher import keys, latest
from argatlas.cypher.store import Store, Transaction, rows
from argatlas.model import Decision, Layer, UsageError

_CURRENT = """
MATCH (:Argatlas {key: $document})-[:HAS]->(layer:Layer {name: $layer})
RETURN layer.key AS key
"""
_TEXTS = """
UNWIND $keys AS key MATCH (node:Argatlas {key: key}) RETURN node.id AS id, node.text AS text
"""
_SAVE = """
MATCH (document:Argatlas {key: $document})
UNWIND $decisions AS properties
MERGE (decision:Argatlas {key: properties.key})
SET decision:Decision, decision = properties
MERGE (document)-[:DECIDED]->(decision)
"""
_FORGET = """
UNWIND $keys AS key MATCH (decision:Argatlas:Decision {key: key}) DETACH DELETE decision
RETURN count(*) AS count
"""
_OF_LAYER = """
MATCH (:Argatlas {key: $document})-[:DECIDED]->(decision {layer: $layer})
RETURN decision.key AS key, decision.sources AS sources, decision.targets AS targets,
       decision.text_hashes AS hashes
"""
_TIE = """
UNWIND $decisions AS row
MATCH (decision:Argatlas {key: row.key})
SET decision.orphaned = row.ties IS NULL
WITH decision, row
CALL (decision) { MATCH (decision)-[old:FROM|TO]->() DELETE old }
UNWIND row.ties AS tie
MATCH (node:Argatlas {key: tie[1]})
CREATE (decision)-[:$(tie[0])]->(node)
"""
_STATE = """
MATCH (:Argatlas {key: $document})-[:DECIDED]->(decision {layer: $layer, orphaned: false})
RETURN decision.key AS key, decision.verdict AS verdict, decision.label AS label ORDER BY key
"""
_STAMP = "MATCH (layer:Argatlas {key: $key}) SET layer.decided = $stamp"


def save(
    store: Store,
    corpus: str,
    document: str,
    layer: str,
    decisions: Sequence[Decision],
    reviewer: str = "",
) -> None:
    """Store decisions. Each replaces an earlier one of the same kind on the same nodes."""
    document_key = keys.document(corpus, document)
    time = datetime.now(UTC).isoformat(timespec="microseconds")

    def work(tx: Transaction) -> None:
        layer_key = _lock_layer(tx, corpus, document, layer)
        ids = {node for d in decisions for node in (*d.sources, *d.targets)}
        found = rows(tx, _TEXTS, keys=[keys.member(layer_key, node) for node in ids])
        texts = {row["id"]: row["text"] for row in found}
        if missing := sorted(ids - texts.keys()):
            raise UsageError(f"Layer {layer!r} of {document!r} has no node {missing[0]!r}.")
        stored, ties = {}, {}
        for decision in decisions:
            key = _key(document_key, layer, decision)
            ends = [texts[node] for node in (*decision.sources, *decision.targets)]
            stored[key] = {
                "key": key,
                "layer": layer,
                "kind": decision.kind,
                "sources": list(decision.sources),
                "targets": list(decision.targets),
                "verdict": decision.verdict,
                "label": decision.label,
                "texts": ends,
                "text_hashes": [keys.digest(text) for text in ends],
                "reviewer": reviewer,
                "time": time,
            }
            ties[key] = _ties(layer_key, decision.sources, decision.targets)
        rows(tx, _SAVE, document=document_key, decisions=list(stored.values()))
        rows(tx, _TIE, decisions=[{"key": key, "ties": ends} for key, ends in ties.items()])
        _stamp(tx, document_key, layer_key, layer)

    store.transact(work)


def forget(
    store: Store, corpus: str, document: str, layer: str, decisions: Sequence[Decision]
) -> int:
    """Remove the decisions of these kinds on these nodes, whatever their verdict; count them."""
    document_key = keys.document(corpus, document)

    def work(tx: Transaction) -> int:
        layer_key = _lock_layer(tx, corpus, document, layer)
        gone = rows(tx, _FORGET, keys=list({_key(document_key, layer, d) for d in decisions}))
        _stamp(tx, document_key, layer_key, layer)
        return int(gone[0]["count"])

    return store.transact(work)


def attach(tx: Transaction, document_key: str, layer_key: str, layer: Layer) -> None:
    """Tie decisions to a layer's new content where ids and texts match, and orphan the rest."""
    found = rows(tx, _OF_LAYER, document=document_key, layer=layer.name)
    if not found:
        return
    hashes = {node.id: keys.digest(node.text) for node in layer.nodes}
    for row in found:
        fits = [hashes.get(node) for node in row["sources"] + row["targets"]] == row["hashes"]
        row["ties"] = _ties(layer_key, row["sources"], row["targets"]) if fits else None
    rows(tx, _TIE, decisions=found)
    _stamp(tx, document_key, layer_key, layer.name)


def _lock_layer(tx: Transaction, corpus: str, document: str, layer: str) -> str:
    [document_key] = latest.lock(tx, [keys.document(corpus, document)])
    found = rows(tx, _CURRENT, document=document_key, layer=layer)
    if not found:
        raise UsageError(f"Corpus {corpus!r} has no document {document!r} with a layer {layer!r}.")
    return str(found[0]["key"])


def _key(document_key: str, layer: str, decision: Decision) -> str:
    subject = keys.digest(layer, decision.kind, sorted(decision.sources), decision.targets)
    return keys.member(document_key, subject)


def _ties(layer_key: str, sources: Sequence[str], targets: Sequence[str]) -> list[list[str]]:
    ends = [("FROM", node) for node in sources] + [("TO", node) for node in targets]
    return [[tie, keys.member(layer_key, node)] for tie, node in ends]


def _stamp(tx: Transaction, document_key: str, layer_key: str, layer: str) -> None:
    state = rows(tx, _STATE, document=document_key, layer=layer)
    rows(tx, _STAMP, key=layer_key, stamp=keys.digest(state) if state else None)
