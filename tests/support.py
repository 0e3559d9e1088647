"""What tests of several folders share."""

import json
import sys
from dataclasses import dataclass

from argatlas.cypher import backup

#: The command, for a test that needs a process of its own.
ARGATLAS = [sys.executable, "-m", "argatlas"]


@dataclass
class Called:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def nodeset(*claims, related="RA"):
    """AIF JSON for a dialogue of these claims, each related to the one before."""
    nodes, edges = [], []
    for i, claim in enumerate(claims):
        nodes += [("L", i, f"Speaker {i % 2} : {claim}"), ("I", i, claim), ("YA", i, "Asserting")]
        edges += [(f"L{i}", f"YA{i}"), (f"YA{i}", f"I{i}")]
        if i:
            nodes += [("TA", i, "Default Transition"), (related, i, "Default")]
            edges += [(f"L{i - 1}", f"TA{i}"), (f"TA{i}", f"L{i}")]
            edges += [(f"I{i}", f"{related}{i}"), (f"{related}{i}", f"I{i - 1}")]
    return json.dumps(
        {
            "nodes": [{"nodeID": f"{t}{i}", "type": t, "text": text} for t, i, text in nodes],
            "edges": [
                {"edgeID": str(i), "fromID": source, "toID": target}
                for i, (source, target) in enumerate(edges)
            ],
            "locutions": [],
        }
    )


def graph_of(atlas, corpus):
    """Every node and relationship of a corpus, without what differs between two equal runs."""
    records = list(backup.records(atlas._store, corpus))
    for record in records:
        for name in ("started", "finished"):
            record["properties"].pop(name, None)
    text = "\n".join(json.dumps(record, sort_keys=True) for record in records)
    for number, run in enumerate(atlas.runs.list(corpus)["run"][::-1]):
        text = text.replace(run, f"run{number}")
    return sorted(text.splitlines())
