import pytest
import torch
from deliberations import deliberation, tiny_encoder

from argatlas.graphml.metargcn import wording
from argatlas.graphml.metargcn.discussion import thin
from argatlas.graphml.metargcn.features import embed
from argatlas.graphml.stance.text import clean


def test_cleaning_mends_what_misleads_an_encoder():
    assert clean("CONTRARIO, non Ã¨ EU &amp; https://example.org/?a") == "contrario, non è EU &"


def test_thinning_removes_its_share_of_the_links_and_no_post():
    layer = deliberation("park", 10)
    one, other = thin(layer, 0.1, "a"), thin(layer, 0.1, "b")
    assert (len(one.nodes), len(one.links)) == (31, 27)
    assert one == thin(layer, 0.1, "a") != other


@pytest.mark.parametrize(("alike", "length"), [(False, 1), (True, 1), (True, 0)])
def test_a_large_discussion_gets_the_components_that_a_small_one_would(monkeypatch, alike, length):
    texts = ["Yes" if alike else node.text for node in deliberation("park", 10).nodes]
    embedded = length * embed(tiny_encoder(), texts)
    links = torch.tensor([[] if alike else [1, 2, 3], [] if alike else [0, 1, 1]]).long()
    exact = wording.wording(texts, embedded, links, 2)
    monkeypatch.setattr(wording, "_EXACT_UP_TO", 0)
    iterated = wording.wording(texts, embedded, links, 2)
    torch.testing.assert_close(iterated @ iterated.T, exact @ exact.T, atol=1e-2, rtol=0)
