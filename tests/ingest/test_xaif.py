import json

import pytest
from hypothesis import given
from nodesets import PREDICTIONS, debate, layer_of, nodeset, nodesets, read, written

from argatlas.ingest import registry
from argatlas.model import InputError


def saved_by_ova3():
    return json.loads(written("xaif", layer_of(debate())))


def test_ova3_gets_a_place_for_every_node_and_edge():
    content = saved_by_ova3()
    nodes, edges = content["OVA"]["nodes"], content["OVA"]["edges"]
    assert [node["nodeID"] for node in nodes] == [node["nodeID"] for node in debate()["nodes"]]
    assert [node["nodeID"] for node in nodes if not node["visible"]] == ["10"]
    assert len({(node["x"], node["y"]) for node in nodes}) == 10
    assert [(e["fromID"], e["toID"]) for e in edges] == [
        (e["fromID"], e["toID"]) for e in debate()["edges"]
    ]
    assert {"nodeID": "8", "schemeID": "72"} in content["AIF"]["schemefulfillments"]
    assert content["AIF"]["participants"] == [
        {"participantID": "50", "firstname": "Zoë", "surname": "Example"},
        {"participantID": "51", "firstname": "李", "surname": "Sample"},
    ]


def test_text_stays_text_in_ovas_html():
    content = json.loads(written("xaif", layer_of(nodeset([("1", "I", "<img src=x> & co")]))))
    assert ">&lt;img src=x&gt; &amp; co</span>" in content["text"]


def test_a_whole_file_comes_back_as_it_was():
    content = saved_by_ova3() | {"dialog": True}
    layer = layer_of(content)
    assert (layer.format, layer.by_id()["8"].properties["scheme_id"]) == ("xaif", "72")
    assert json.loads(written("xaif", layer)) == content
    assert registry.write("aif", layer).losses == ["the analysed text and OVA's layout"]


@given(nodesets)
def test_the_round_trip_only_adds_what_ova3_needs(content):
    once = json.loads(written("xaif", layer_of({"AIF": content, "ova": [], "text": {"txt": "a"}})))
    assert once["AIF"] == content | {"participants": []}
    assert (once["ova"], once["text"]) == ([], {"txt": "a"})
    assert json.loads(written("xaif", layer_of(once))) == once


def test_predictions_replace_relations_in_the_layout_too():
    before = saved_by_ova3()
    after = json.loads(written("xaif", layer_of(before), PREDICTIONS))
    ids = ["1", "2", "4", "5", "7", "10", "11", "12", "13"]
    assert [node["nodeID"] for node in after["AIF"]["nodes"]] == ids
    assert [node["nodeID"] for node in after["OVA"]["nodes"]] == ids
    assert after["OVA"]["nodes"][0] == before["OVA"]["nodes"][0]
    assert len(after["OVA"]["edges"]) == len(after["AIF"]["edges"]) == 8
    schemes = {entry["nodeID"]: entry["schemeID"] for entry in after["AIF"]["schemefulfillments"]}
    assert schemes == {"7": "82", "11": "71", "12": "91", "13": "78"}


def test_naming_the_wrong_format_is_refused():
    with pytest.raises(InputError, match="not xAIF"):
        read(debate(), format="xaif")
    with pytest.raises(InputError, match="'nodes' and 'edges'"):
        read(saved_by_ova3(), format="aif")


def test_the_xaif_package_reads_the_export():
    document = pytest.importorskip("xaif").AIF(saved_by_ova3())
    assert document.is_valid_json_aif()
    assert document.get_speaker("1") == ("Zoë Example", "50")


@pytest.mark.parametrize("name", ["aif", "xaif"])
@pytest.mark.parametrize("predictions", [None, PREDICTIONS])
def test_arguebuf_reads_the_export(name, predictions):
    load = pytest.importorskip("arguebuf").load
    graph = getattr(load, name)(json.loads(written(name, layer_of(debate()), predictions)))
    assert (len(graph.atom_nodes), len(graph.scheme_nodes), len(graph.edges)) == (2, 1, 2)
