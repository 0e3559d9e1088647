"""What follows from a change to a document's layers or runs: stale flags and LATEST links."""

from collections.abc import Iterable

from argatlas.cypher.store import Transaction, rows

_LOCK = """
UNWIND $documents AS key
MATCH (document:Argatlas {key: key}) SET document.lock = true REMOVE document.lock
"""

_MARK_STALE = """
UNWIND $documents AS key
MATCH (:Argatlas {key: key})-[:HAS|SUPERSEDED]->()<-[:OF]-(result:Result)
WITH DISTINCT result
WITH result, EXISTS { (result)-[:OF]->(:SupersededLayer) } AS stale
WHERE result.stale <> stale
SET result.stale = stale
"""

_POINT = """
UNWIND $documents AS key
MATCH (document:Argatlas {key: key})
CALL (document) {
  MATCH (document)-[:HAS]->()<-[:OF]-(result:Result {stale: false})<-[:HAS]-(run)
  WHERE run.status = 'complete' AND NOT run.evaluation AND result.error IS NULL
  WITH result ORDER BY run.finished DESC, run.id
  WITH result.task AS task, result.variant AS variant, result.layer AS layer,
       collect(result)[0] AS newest
  RETURN collect(newest) AS latest
}
CALL (document, latest) {
  MATCH (document)-[link:LATEST]->(old) WHERE NOT old IN latest DELETE link
}
UNWIND latest AS result
MERGE (document)-[:LATEST]->(result)
"""

_DROP_UNUSED = """
UNWIND $documents AS key
MATCH (:Argatlas {key: key})-[:SUPERSEDED]->(layer)
WHERE NOT EXISTS { (layer)<-[:OF]-() }
CALL (layer) { MATCH (layer)-[:HAS]->(node:Argatlas) DETACH DELETE node }
DETACH DELETE layer
"""


def lock(tx: Transaction, documents: Iterable[str]) -> list[str]:
    """Lock the documents with these keys, always in one order, which keeps deadlocks rare."""
    ordered = sorted(set(documents))
    rows(tx, _LOCK, documents=ordered)
    return ordered


def refresh(tx: Transaction, documents: Iterable[str]) -> None:
    """Work out again which results of these documents are stale, and which are the latest."""
    ordered = lock(tx, documents)
    rows(tx, _MARK_STALE, documents=ordered)
    rows(tx, _POINT, documents=ordered)


def drop_unused_layers(tx: Transaction, documents: Iterable[str]) -> None:
    """Remove these documents' superseded layers that no result refers to."""
    rows(tx, _DROP_UNUSED, documents=lock(tx, documents))
