from collections import Counter
from itertools import combinations

import networkx as nx
import pytest
from annotated_texts import arg_layer, rst_layer
from hypothesis import given, settings
from hypothesis import strategies as st

from argatlas.graphml.alignment.bound import choose_bound
from argatlas.graphml.alignment.subgraphs import (
    Closure,
    count_by_size,
    valid_subgraphs,
    whole_form,
)
from argatlas.graphml.alignment.trees import Forest, Kind, arg_forest, bits, rst_forest
from argatlas.model import InputError, LimitError, UsageError


@st.composite
def arg_forests(draw):
    count = draw(st.integers(2, 6))
    order = [str(i) for i in draw(st.permutations(range(1, count + 1)))]
    units, edges, targets = [], [], []
    while order:
        size = draw(st.sampled_from([1, 1, 1, 2, 3]))
        unit, order = "+".join(order[:size]), order[size:]
        if units and draw(st.integers(0, 9)):
            target = draw(st.sampled_from(units + targets))
            labels = ["und", "add"] if target in targets else ["sup", "reb"]
            edges.append(f"{unit} {draw(st.sampled_from(labels))} {target}")
            targets.append(f">{unit}")
        units.append(unit)
    return arg_forest(arg_layer(count, ";".join(edges)))


@st.composite
def rst_forests(draw):
    count = draw(st.integers(2, 6))
    roots = [str(i) for i in draw(st.permutations(range(1, count + 1)))]
    edges = []
    for number in range(draw(st.integers(1, 5))):
        size = draw(st.integers(1, min(3, len(roots))))
        chosen, roots = roots[:size], roots[size:]
        if draw(st.booleans()):
            group = f"m{number}"
            edges += [f"{child} list {group}" for child in chosen]
        else:
            group, label = f"s{number}", draw(st.sampled_from(["reason", "list"]))
            edges += [f"{chosen[0]} span {group}"]
            edges += [f"{child} {label} {chosen[0]}" for child in chosen[1:]]
        roots.insert(draw(st.integers(0, len(roots))), group)
    return rst_forest(rst_layer(count, ";".join(edges)))


forests = arg_forests() | rst_forests()


def by_brute_force(forest):
    """Every subset of the vertices, tried against the definition, by its set of segments."""
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(forest.vertices)))
    for v, vertex in enumerate(forest.vertices):
        if vertex.parent is not None:
            graph.add_edge(v, vertex.parent, label=vertex.label)
    found = {}
    for subset in range(1 << len(graph)):
        inside = set(bits(subset))
        segments = subset & (1 << forest.segments) - 1
        edges = [edge for edge in graph.edges if inside.issuperset(edge)]
        # Part of a forest is connected just when it has one edge fewer than vertices.
        if segments.bit_count() < 2 or len(edges) != len(inside) - 1:
            continue
        degree = Counter(v for edge in edges for v in edge)
        structural = [(v, forest.vertices[v]) for v in inside if v >= forest.segments]
        if all(
            degree[v] >= 2
            and (vertex.kind is not Kind.EDGE or vertex.parent in inside)
            and all(c in inside for c in vertex.children if forest.vertices[c].label == "join")
            for v, vertex in structural
        ):
            assert segments not in found
            found[segments] = graph.subgraph(inside)
    return found


@given(forests, st.none() | st.integers(2, 5))
def test_growing_and_counting_agree_with_brute_force(forest, bound):
    expected = {s for s in by_brute_force(forest) if s.bit_count() <= (bound or 6)}
    assert set(valid_subgraphs(forest, bound)) == expected
    sizes = Counter(segments.bit_count() for segments in expected)
    assert count_by_size(forest, bound or 6) == [sizes[size] for size in range((bound or 6) + 1)]


@settings(max_examples=40)
@given(forests)
def test_forms_are_equal_just_for_isomorphic_subgraphs(forest):
    forms, graphs = valid_subgraphs(forest), by_brute_force(forest)
    for a, b in combinations(forms, 2):
        same = len(graphs[a]) == len(graphs[b]) and nx.is_isomorphic(
            graphs[a], graphs[b], edge_match=lambda x, y: x == y
        )
        assert (forms[a] == forms[b]) == same


@given(forests)
def test_the_closure_is_the_smallest_valid_subgraph_above(forest):
    valid, closure = by_brute_force(forest), Closure(forest)
    for segments in range(1 << forest.segments):
        if segments.bit_count() >= 2:
            above = [other for other in valid if other & segments == segments]
            smallest = min(above, key=int.bit_count, default=None)
            assert closure.segments(segments) == smallest
            vertices = valid[smallest] if smallest else bits(segments)
            assert closure.vertices(segments) == set(vertices)


def test_a_split_edge_keeps_its_label_and_a_joint_brings_its_segments():
    forest = arg_forest(arg_layer(4, "2+3 reb 1; 4 und >2+3"))
    assert valid_subgraphs(forest) == {
        0b0110: "join, join",
        0b0111: "reb(reb(join, join))",
        0b1001: "reb(und)",
        0b1111: "reb(reb(join, join), und)",
    }


def test_spans_pass_their_head_up_and_multinuclear_groups_are_vertices():
    edges = "1 span s1; s1 span s2; 2 list m1; 3 list m1; m1 reason s1; 4 cause m1"
    assert whole_form(rst_forest(rst_layer(5, edges))) == "reason(cause, list, list) | ·"


def test_a_label_cannot_pose_as_two_branches():
    one, two = Forest.of_segments(2), Forest.of_segments(3)
    one.attach(1, 0, "a, b")
    two.attach(1, 0, "a")
    two.attach(2, 0, "b")
    assert (whole_form(one), whole_form(two)) == ('"a, b"', "a, b")


@pytest.mark.parametrize(
    ("build", "layer", "reason"),
    [
        (arg_forest, arg_layer(3, "2 sup 1; 2 reb 3"), "unit a2 is the source of several edges"),
        (arg_forest, arg_layer(2, "2 sup 1; 1 sup 2"), "ARG layer has a cycle"),
        (arg_forest, arg_layer(3, "1+2 sup 3; 2 sup 3"), "e2 is part of several"),
        (arg_forest, arg_layer(2, "2 und >1"), "edge c2 lacks its source or its target"),
        (arg_forest, arg_layer(2, "3 sup 1"), "unit a3 has no segment"),
        (rst_forest, rst_layer(2, "1 reason 2; 2 reason 1"), "RST layer has a cycle"),
        (rst_forest, rst_layer(2, "1 span s1; 2 span s1"), "several `span` children"),
        (rst_forest, rst_layer(2, "1 reason s1"), "group s1 has no nucleus"),
        (rst_forest, rst_layer(2, "s1 span s2; s2 span s1; 1 cause s1"), "has no nucleus"),
    ],
)
def test_a_layer_that_is_no_forest_is_refused_with_the_reason(build, layer, reason):
    with pytest.raises(InputError, match=reason):
        build(layer)


def tree(segments, parent_of):
    forest = Forest.of_segments(segments)
    for v in range(1, segments):
        forest.attach(v, parent_of(v), "reason")
    return forest


def test_a_corpus_that_fits_has_no_bound():
    assert choose_bound({"star": [tree(14, lambda v: 0)]}, None) is None


def test_the_longest_text_sets_one_bound_for_all():
    # The star has C(99, 2) = 4,851 subgraphs of three segments, and 156,849 of four.
    texts = {"short": [tree(3, lambda v: 0)], "star": [tree(100, lambda v: 0)]}
    assert choose_bound(texts, None) == 3


def test_many_texts_share_the_room_of_the_corpus():
    # Each has 4,095 subgraphs, and 2,509 of up to seven segments.
    assert choose_bound({str(n): [tree(13, lambda v: 0)] for n in range(99)}, None) == 7


def test_a_bound_that_would_not_fit_is_refused_with_one_that_does():
    with pytest.raises(LimitError, match=r"star has 161,799 valid.*--max-segments 3 or less"):
        choose_bound({"star": [tree(100, lambda v: 0)]}, 50)
    with pytest.raises(UsageError, match="2 or more"):
        choose_bound({"short": [tree(3, lambda v: 0)]}, 1)


def test_a_deep_text_needs_no_recursion():
    assert len(valid_subgraphs(tree(2000, lambda v: v - 1), 3)) == 1999 + 1998
