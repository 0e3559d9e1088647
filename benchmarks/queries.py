"""The time of the named queries, against their text at an earlier commit, on the same store.

Predictions are QT30's annotations stored as a run, so that the figures need no model. It also
lists the queries whose plan for one document scans the store, on a small store and a large one.
Give a commit to compare with another than the first release.
"""

import statistics
import subprocess
import sys
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from harness import own_server, qt30_train, seconds

from argatlas.cypher.library import named_queries
from argatlas.graphml.dialogue.nodeset import gold
from argatlas.workers.base import Outcome, Worker

WARM_UP, ROUNDS = 5, 15
QT30 = {"corpus": "qt30"}
ONE = QT30 | {"document": "nodeset25445"}
REVIEWED = [
    *("speaker_relations", "speaker_illocutions", "claims_supported", "claims_contested"),
    *("questions_unanswered", "structures", "structure_counts", "circular_support"),
]
STORED = ["contents", "speakers", "standing_counts", "review_queue"]
DISCUSSIONS = ["discussion_open_issues", "discussion_unargued_ideas", "discussion_balance"]
#: The parameters that each query is timed with.
CASES = (
    {name: [QT30, ONE, QT30 | {"predicted": True}] for name in REVIEWED}
    | {name: [QT30, ONE] for name in STORED}
    | {name: [{"corpus": "ibis"}] for name in DISCUSSIONS}
    | {"search": [QT30 | {"text": "the vaccine"}]}
)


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


def compare(atlas, name, commit):
    """Print the first call's seconds and, for each case, the warm median and its ratio.

    The two texts take turns, because the machine drifts by more than a query takes.
    """
    query, show = named_queries()[name], ["git", "show", f"{commit}:cypher/queries/{name}.cypher"]
    texts = query.cypher, subprocess.check_output(show, cwd=Path(__file__).parent, text=True)
    line = f"{name:<28}{seconds(atlas.query, name, CASES[name][0]):6.2f}"
    for given in map(query.arguments, CASES[name]):
        turns = [
            [seconds(atlas._store.table, text, **given) for text in texts]
            for _ in range(WARM_UP + ROUNDS)
        ]
        now, then = map(statistics.median, zip(*turns[WARM_UP:], strict=True))
        line += f"{now:8.3f} ({now / then:.2f})"
    print(line, flush=True)


def main(commit="6462b33"):
    corpora = qt30_train().parents[1]
    with own_server() as (atlas, _):
        atlas.ingest(corpora / "ibis", "ibis")
        atlas.ingest(corpora / "microtexts", "microtexts")
        atlas.standing.run("ibis")
        scans(atlas, "ibis", "bitcoin")
        atlas.ingest(qt30_train(), "qt30")
        atlas._work("qt30", Annotations())
        print(f"standing on QT30: {seconds(atlas.standing.run, 'qt30'):.1f} s")
        scans(atlas, **ONE)
        print(f"{'query':<28}{'first':>6}{'corpus':>15}{'document':>15}{'predicted':>15}")
        for name in CASES:
            compare(atlas, name, commit)


if __name__ == "__main__":
    main(*sys.argv[1:])
