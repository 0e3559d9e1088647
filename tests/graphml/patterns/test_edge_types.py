import pytest
from graphs import discussion

from argatlas.graphml.patterns import (
    Pattern,
    depths,
    load_pattern,
    predict_edge_types,
    topic_depths,
    topic_post,
)
from argatlas.model import UsageError

IBIS = load_pattern("ibis")
FIGURE_2 = Pattern("fig2", tuple("abcde"), (("b", "a"), ("c", "b"), ("d", "c"), ("e", "c")))


def types(layer, pattern=IBIS):
    return ["-".join(pair) for (pair,) in predict_edge_types(layer, pattern)]


def test_figure_3_maps_to_figure_2_and_symmetric_types_share_the_probability():
    layer = discussion("r s>r u>s x>u")
    assert types(layer, FIGURE_2) == ["b-a", "c-b", "d-c"]
    assert predict_edge_types(layer, FIGURE_2, probabilistic=True) == [
        {("b", "a"): 1},
        {("c", "b"): 1},
        {("d", "c"): 0.5, ("e", "c"): 0.5},
    ]


def test_a_graph_that_lacks_the_lower_labels_keeps_the_upper_types():
    assert types(discussion("r s>r u>s"), FIGURE_2) == ["b-a", "c-b"]


def test_levels_below_the_pattern_take_its_lowest_type():
    assert types(discussion("r s>r u>s x>u y>x z>y"), FIGURE_2)[2:] == ["d-c"] * 3


def test_what_lies_below_decides_between_types_of_one_depth():
    pattern = Pattern("p", tuple("rlbc"), (("l", "r"), ("b", "r"), ("c", "b")))
    assert predict_edge_types(discussion("1 2>1 3>2"), pattern, probabilistic=True)[0] == {
        ("b", "r"): 1
    }


def test_a_pattern_with_cycles_offers_every_type_that_can_stand_at_a_depth():
    layer, nested = discussion("q a>q p>a"), load_pattern("ibis-nested")
    assert types(layer, nested) == ["Idea-Issue", "Pro-Idea"]
    first = predict_edge_types(layer, nested, probabilistic=True)[0]
    assert first == {("Idea", "Issue"): 0.5, ("Issue", "Issue"): 0.5}


def test_a_root_that_repeats_the_title_plays_the_topic():
    layer = discussion("parking q>parking a>q alone", title="Parking?")
    assert topic_depths(layer) == {"parking": 0, "q": 1, "a": 2, "alone": 1}
    assert types(layer) == ["Issue-Topic", "Idea-Issue"]


@pytest.mark.parametrize(
    ("posts", "title", "topic"),
    [
        ("r q>r a>q p>a", None, "r"),
        ("r q>r a>q p>a", "Something else", None),
        ("r a>r p>a", None, None),
        ("r q>r a>q p>a other b>other", None, None),
        ("r a>r", "r", None),
        ("", None, None),
    ],
)
def test_the_topic_rule(posts, title, topic):
    assert topic_post(discussion(posts, title=title)) == topic


def test_labels_change_no_edge_type():
    assert types(discussion("q:Con a:Pro>q p:Issue>a")) == types(discussion("q a>q p>a"))


def test_several_parents_count_by_the_nearest_root_and_a_rootless_cycle_is_a_root():
    layer = discussion("r a>r b>a>r x>y y>x z>y")
    assert depths(layer) == {"r": 0, "a": 1, "b": 1, "x": 0, "y": 0, "z": 1}
    assert len(types(layer)) == len(layer.links)


def test_a_pattern_without_links_gives_no_types():
    with pytest.raises(UsageError, match="no links"):
        predict_edge_types(discussion("r a>r"), Pattern("empty", ("a",), ()))
