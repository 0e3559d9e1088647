import pytest

from argatlas import Decision, UsageError
from argatlas.cypher import decisions
from support import nodeset


def test_a_decision_attaches_again_only_where_ids_and_texts_match(atlas, corpus, tmp_path):
    def load(*claims):
        (tmp_path / "a.json").write_text(nodeset(*claims))
        atlas.ingest(tmp_path, corpus)
        assert atlas.corpora.show(corpus)["decisions"] in (0, 2)
        return set(atlas.corpora.layer(corpus, "a").decisions)

    load("x", "y", "z")
    first = Decision("relation", ("I1",), ("I0",), "accept", "RA")
    second = Decision("relation", ("I2",), ("I1",), "relabel", "CA")
    decisions.save(atlas._store, corpus, "a", "iat", [first, second])
    assert load("x", "y", "z", "more") == {first, second}
    assert load("x", "y", "other") == {first}
    assert load("x") == set()
    assert load("x", "y", "z") == {first, second}
    with pytest.raises(UsageError, match="no node 'I9'"):
        decisions.save(atlas._store, corpus, "a", "iat", [Decision("post", ("I9",), (), "", "")])
