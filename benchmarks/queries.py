"""The time of the named queries, against reading the same corpus into Python.

Predictions are QT30's annotations stored as a run, so that the figures need no model. It also
lists the queries whose plan for one document scans the store, on a small store and a large one.
"""

import statistics
import zlib
from dataclasses import dataclass, replace

from harness import own_server, qt30_train, seconds

from argatlas.graphml.dialogue.nodeset import gold
from argatlas.workers.base import Outcome, Worker

LARGEST = "nodeset25445"
DIALOGUES = [
    *("contents", "speakers", "speaker_relations", "speaker_illocutions", "claims_supported"),
    *("claims_contested", "questions_unanswered", "structures", "structure_counts"),
    *("circular_support", "standing_counts", "review_queue"),
]
DISCUSSIONS = ["discussion_open_issues", "discussion_unargued_ideas", "discussion_balance"]


@dataclass
class Annotations(Worker):
    task = "dialogue"
    kinds = ("iat",)

    def compute(self, layers):
        def scored(found):
            return replace(found, score=zlib.crc32(found.id.encode()) / 2**32).as_finding()

        return [Outcome([scored(found) for found in gold(layer)]) for layer in layers]


def scans(atlas, corpus, document):
    found = {}
    for query in atlas.queries().itertuples():
        given = {p["name"]: "x" if p["required"] else p["default"] for p in query.parameters}
        if "document" in given:
            plan = atlas.query(
                f"EXPLAIN {query.cypher}", given | {"corpus": corpus, "document": document}
            )
            wide = plan["operator"].str.contains("Scan") & ~plan["details"].str.contains(":Corpus")
            found[query.name] = list(plan[wide]["details"])
    scanning = {name: details for name, details in found.items() if details}
    print(f"Of {len(found)} queries for one document, these scan the store: {scanning}")


def timed(atlas, name, **parameters):
    """The seconds of the first call, and the median of the next three."""
    first, *warm = (seconds(atlas.query, name, parameters) for _ in range(4))
    return first, statistics.median(warm)


def main():
    corpora = qt30_train().parents[1]
    with own_server() as (atlas, _):
        atlas.ingest(corpora / "ibis", "ibis")
        atlas.ingest(corpora / "microtexts", "microtexts")
        atlas.standing.run("ibis")
        scans(atlas, "ibis", "bitcoin")
        atlas.ingest(qt30_train(), "qt30")
        atlas._work("qt30", Annotations())
        took = seconds(atlas.standing.run, "qt30")
        print(
            f"standing on QT30: {took:.1f} s",
            atlas.query("standing_counts", corpus="qt30").sum(numeric_only=True).to_dict(),
        )
        scans(atlas, "qt30", LARGEST)
        baseline = seconds(lambda: sum(1 for _ in atlas._pull(atlas._select("qt30"))))
        print(f"Reading QT30 into Python: {baseline:.2f} s\n")
        print(f"{'query':<28}{'first':>8}{'warm':>8}{'ratio':>8}{'predicted':>11}{'document':>10}")
        for name in DIALOGUES:
            first, warm = timed(atlas, name, corpus="qt30")
            both = name.startswith(("speaker_", "claims", "questions", "structure", "circular"))
            guessed = f"{timed(atlas, name, corpus='qt30', predicted=True)[1]:.2f}" if both else ""
            one = timed(atlas, name, corpus="qt30", document=LARGEST)[1]
            print(
                f"{name:<28}{first:8.2f}{warm:8.2f}{warm / baseline:8.3f}{guessed:>11}{one:10.2f}"
            )
        others = [(name, {"corpus": "ibis"}) for name in DISCUSSIONS]
        for name, parameters in [*others, ("search", {"corpus": "qt30", "text": "the vaccine"})]:
            first, warm = timed(atlas, name, **parameters)
            print(f"{name:<28}{first:8.2f}{warm:8.2f}")


if __name__ == "__main__":
    main()
