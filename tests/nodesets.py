"""Small AIF files for the tests of readers and writers. All text is invented."""

import json

from hypothesis import strategies as st

from argatlas.ingest import registry
from argatlas.ingest.base import ReadOptions, Source
from argatlas.model import Prediction


def nodeset(nodes, edges=(), **rest):
    """AIF from (id, type, text) and (from, to)."""
    return {
        "nodes": [{"nodeID": i, "text": text, "type": kind} for i, kind, text in nodes],
        "edges": [
            {"edgeID": str(n), "fromID": a, "toID": b, "formEdgeID": None}
            for n, (a, b) in enumerate(edges, 1)
        ],
        "locutions": [],
        **rest,
    }


def debate():
    return nodeset(
        [
            ("1", "L", "Zoë Example : We should plant limes"),
            ("2", "I", "we should plant limes"),
            ("3", "YA", "Asserting"),
            ("4", "L", "李 Sample : They give shade"),
            ("5", "I", "limes give shade"),
            ("6", "YA", "Asserting"),
            ("7", "TA", "Default Transition"),
            ("8", "RA", "Default Inference"),
            ("9", "YA", "Arguing"),
            ("10", "L", "Ana: Zoë Example : We should plant limes"),
        ],
        [tuple(pair) for pair in ("13", "32", "46", "65", "17", "74", "58", "82", "79", "98")],
        locutions=[
            {"nodeID": "1", "personID": "50", "start": "2020-01-02 10:00:00", "end": None},
            {"nodeID": "1", "personID": "50", "start": "2020-01-02 10:00:00", "end": None},
            {"nodeID": "4", "personID": "51", "start": None, "end": None},
        ],
    )


#: For `debate`, and unlike its annotation.
PREDICTIONS = [
    Prediction("r", "relation", "CA", 0.75, ("5",), "2", probabilities={"CA": 0.75, "none": 0.25}),
    Prediction("y1", "illocution", "Pure Questioning", 0.5, ("1",), "2"),
    Prediction("y2", "illocution", "Disagreeing", 0.625, ("7",), "r", targets_prediction=True),
]


def read(content, path="doc.json", companion=None, **options):
    """Read JSON values, text or bytes as `ingest` does."""
    text = content if isinstance(content, str | bytes) else json.dumps(content, ensure_ascii=False)
    data = text.encode() if isinstance(text, str) else text
    source = Source(path, path.rpartition(".")[0], data, companion, named=True)
    return registry.read(source, ReadOptions(**options))


def layer_of(content, path="doc.json", **options):
    return read(content, path, **options).layers[0]


def written(name, layer, predictions=None):
    """The one file that a format gives."""
    (content,) = registry.write(name, layer, predictions).files.values()
    return content


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=4,
)
_ids = st.integers(0, 6) | st.integers(0, 6).map(str)
_nodes = st.fixed_dictionaries(
    {"nodeID": _ids},
    optional={
        "type": st.sampled_from(["I", "I", "L", "RA", "CA", "MA", "TA", "YA", "EN"]),
        "text": st.text(max_size=30) | st.none(),
        "timestamp": json_values,
        "schemeID": _ids,
        "own": json_values,
    },
)
_edges = st.fixed_dictionaries(
    {"fromID": _ids, "toID": _ids}, optional={"edgeID": _ids, "formEdgeID": st.none() | _ids}
)
#: Nodesets with repeated ids, loose edges, missing keys and keys of their own.
nodesets = st.fixed_dictionaries(
    {
        "nodes": st.lists(_nodes | json_values, max_size=7),
        "edges": st.lists(_edges | json_values, max_size=7),
        "locutions": st.none()
        | st.lists(st.fixed_dictionaries({"nodeID": _ids, "start": json_values}), max_size=3),
    },
    optional={
        "schemefulfillments": st.lists(st.fixed_dictionaries({"nodeID": _ids, "schemeID": _ids})),
        "own": json_values,
    },
)
