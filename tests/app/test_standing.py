import debates
import pytest
from debates import rows

from argatlas import UsageError


@pytest.fixture(scope="module")
def loaded(atlas, module_corpus, tmp_path_factory):
    debates.load(atlas, module_corpus, tmp_path_factory.mktemp("debates"))
    return module_corpus


def test_the_command_stores_labels_and_a_decision_changes_them(atlas, cli, loaded):
    called = cli("standing", "--corpus", loaded, "--json")
    assert called.json["labels"] == {"in": 25, "out": 4, "undecided": 2}
    assert "square: 1 replies have no label" in called.err
    assert rows(atlas.standing.explain(loaded, "2024", "I2"), "step id label") == [
        (0, "I2", "in"),
        (1, "I5", "out"),
        (2, "I6", "in"),
    ]
    decision = atlas.review.label(loaded, "square", "big", "Pro")
    report = atlas.standing.run(loaded, changed=True)
    assert (report.documents, report.unchanged) == (1, 3)
    assert ("trees", "out", ["slow"]) in rows(atlas.standing.labels(loaded), "id label because")
    atlas.review.undo(loaded, "square", decision)


def test_labels_by_predictions_stand_beside_those_by_annotation(atlas, loaded):
    atlas.standing.run(loaded)
    atlas.standing.run(loaded, predicted=True)
    for predicted, out in [(False, ["I5", "I2", "c1", "slow"]), (True, ["I2", "sails", "slow"])]:
        labels = atlas.standing.labels(loaded, predicted=predicted)
        assert sorted(labels[labels["label"] == "out"]["id"]) == sorted(out)


def test_an_unknown_node_has_no_chain(atlas, loaded):
    with pytest.raises(UsageError, match="'nope' of '2024' has no standing"):
        atlas.standing.explain(loaded, "2024", "nope")


def test_a_transcript_needs_predictions_first(atlas, corpus, tmp_path):
    (tmp_path / "talk.txt").write_text("Ada: We should plant limes.\nBo: They drip on the cars.\n")
    atlas.ingest(tmp_path, corpus)
    assert "run `dialogue predict`" in atlas.standing.run(corpus).warnings[0]
    with pytest.raises(UsageError, match="no predictions"):
        atlas.standing.run(corpus, predicted=True)
