from nodesets import debate, layer_of, read, written

from argatlas.ingest import registry
from argatlas.model import Prediction

MICROTEXT = """<arggraph id="m">
<edu id="e1">Plant limes,</edu><edu id="e2">many.</edu><edu id="e3">They give shade</edu>
<edu id="e4">and we lack it.</edu><edu id="e5">Not in winter.</edu><joint id="j1"/>
<adu id="a1" type="pro"/><adu id="a2" type="pro"/><adu id="a3" type="pro"/><adu id="a4" type="opp"/>
<edge id="s2" src="e2" trg="j1" type="seg"/><edge id="s1" src="e1" trg="j1" type="seg"/>
<edge id="s3" src="j1" trg="a1" type="seg"/><edge id="s4" src="e3" trg="a2" type="seg"/>
<edge id="s5" src="e4" trg="a3" type="seg"/><edge id="s6" src="e5" trg="a4" type="seg"/>
<edge id="c1" src="a2" trg="a1" type="sup"/><edge id="c2" src="a3" trg="c1" type="add"/>
<edge id="c3" src="a4" trg="c1" type="und"/></arggraph>"""
POSTS = "id,parent,text,label\n1,,Trees?,Issue\n2,1,Limes,Idea\n3,2,Shade,Pro\n4,2,Sticky,\n"


def as_aif(layer, predictions=None):
    """Each link of the converted layer by the texts at its ends, and the losses."""
    writing = registry.write("aif", layer, predictions)
    reading = read(writing.files[".json"])
    assert reading.warnings == []
    nodes = reading.layers[0].by_id()
    pairs = {(nodes[e.source].text, nodes[e.target].text) for e in reading.layers[0].links}
    return pairs, " / ".join(writing.losses)


def test_a_microtext_keeps_linked_premises_and_undercuts():
    pairs, losses = as_aif(layer_of(MICROTEXT, "m.xml"))
    assert pairs == {
        ("They give shade", "Default Inference"),
        ("and we lack it.", "Default Inference"),
        ("Default Inference", "Plant limes, many."),
        ("Not in winter.", "Default Conflict"),
        ("Default Conflict", "Default Inference"),
    }
    assert "segments" in losses


def test_a_discussion_converts_by_its_labels_or_the_predicted_ones():
    layer = layer_of(POSTS, "d.csv")
    pairs, losses = as_aif(layer)
    assert pairs == {
        ("Limes", "Default Rephrase"),
        ("Default Rephrase", "Trees?"),
        ("Shade", "Default Inference"),
        ("Default Inference", "Limes"),
    }
    assert "unlabelled post" in losses
    predicted, _ = as_aif(layer, [Prediction("p", "post", "Con", 0.9, ("4",))])
    assert predicted - pairs == {("Sticky", "Default Conflict"), ("Default Conflict", "Limes")}


def test_brat_relations_convert_by_their_names():
    ann = (
        "T1\tClaim 0 1\ta\nT2\tPremise 2 3\tb\n"
        "R1\tdisagreement Arg1:T2 Arg2:T1\nR2\tdetail Arg1:T1 Arg2:T2\n"
    )
    pairs, losses = as_aif(layer_of(ann, "e.ann"))
    assert pairs == {("b", "Default Conflict"), ("Default Conflict", "a")}
    assert "'detail'" in losses


def test_a_nodeset_becomes_a_table_of_posts():
    writing = registry.write("posts", layer_of(debate()))
    layer = layer_of(writing.files[".csv"], "doc.csv")
    assert [(post.id, post.properties["label"]) for post in layer.nodes] == [
        ("2", "Idea"),
        ("5", "Pro"),
    ]
    assert [(link.source, link.target) for link in layer.links] == [("5", "2")]
    assert writing.losses == ["L nodes", "TA nodes", "YA nodes"]


def test_argdown_has_an_argument_for_linked_premises_and_its_undercut():
    assert written("argdown", layer_of(MICROTEXT, "m.xml")).decode().split("\n\n")[1:] == [
        "[P1]: Plant limes, many.",
        "[P2]: They give shade",
        "[P3]: and we lack it.",
        "[P4]: Not in winter.",
        "<A1>\n  <_ [P4]",
        "(1) [P2]\n(2) [P3]\n----\n(3) [P1]\n",
    ]
