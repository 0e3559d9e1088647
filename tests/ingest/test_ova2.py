import json

from nodesets import layer_of, read, written

CLAIM = {"id": 3, "x": 10, "y": 20.2, "type": "I", "text": "plant limes", "majorClaim": True}
REASON = {"id": 4, "x": 10, "y": 300, "type": "I", "text": "shade", "comment": "weak"}
INFERENCE = {"id": 5, "x": 10, "y": 150, "type": "RA", "text": "Example", "scheme": "237"}
SAID = {"id": 6, "x": 500, "y": 20, "type": "L", "text": "Limes!", "participantID": "1"}
MAP = {
    "nodes": [CLAIM, REASON, INFERENCE, SAID],
    "edges": [{"from": REASON, "to": INFERENCE, "visible": True}, {"from": INFERENCE, "to": CLAIM}],
    "participants": [{"id": 1, "firstname": "Bo", "surname": "Sample"}],
    "analysis": {"txt": "<span>Limes!</span>"},
}


def test_edges_that_embed_their_nodes_become_links():
    layer = layer_of(MAP)
    assert layer.format == "ova2"
    assert [(link.source, link.target) for link in layer.links] == [("4", "5"), ("5", "3")]
    assert [node.properties for node in layer.nodes] == [
        {"major_claim": True},
        {"comment": "weak"},
        {"scheme": "Example", "scheme_id": "237"},
        {"analyst": False, "speaker": "Bo Sample", "speaker_key": "bosample"},
    ]


def test_an_edge_to_a_deleted_node_is_a_warning():
    reading = read(MAP | {"nodes": [REASON, INFERENCE]})
    assert "edges[1]: the edge 5 -> 3 refers to the missing node 3" in reading.warnings[0]


def test_xaif_keeps_the_layout_and_the_text():
    content = json.loads(written("xaif", layer_of(MAP)))
    assert content["text"] == "<span>Limes!</span>"
    assert [(n["x"], n["y"]) for n in content["OVA"]["nodes"][:2]] == [(10, 20), (10, 300)]
    assert content["AIF"]["schemefulfillments"] == [{"nodeID": "5", "schemeID": "237"}]
