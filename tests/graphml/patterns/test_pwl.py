from graphs import discussion, labels, replies
from hypothesis import given
from hypothesis import strategies as st

from argatlas.graphml.patterns.pwl import Difference, classes, compare
from argatlas.graphml.patterns.refinement import Refinement


@st.composite
def graphs(draw):
    size = draw(st.integers(0, 7))
    words = []
    for post in range(size):
        parents = draw(st.lists(st.integers(0, size - 1), max_size=2))
        words.append(">".join([f"{post}:{draw(st.sampled_from('AAB'))}", *map(str, parents)]))
    return discussion(" ".join(words))


def plain_rounds(layers, rounds):
    """The colours of each round, computed as the paper says: all nodes, every time."""
    colours = {(i, post): label for i, x in enumerate(layers) for post, label in labels(x).items()}
    links = [((i, a), (i, b)) for i, layer in enumerate(layers) for a, b in replies(layer)]
    for _ in range(rounds):
        yield colours
        numbers = {}
        colours = {
            node: numbers.setdefault(
                (
                    colour,
                    frozenset(colours[b] for a, b in links if a == node),
                    frozenset(colours[a] for a, b in links if b == node),
                ),
                len(numbers),
            )
            for node, colour in colours.items()
        }


@given(graphs())
def test_each_round_splits_the_nodes_as_the_plain_algorithm_does(layer):
    fast = Refinement(list(labels(layer).values()), [(int(a), int(b)) for a, b in replies(layer)])
    for plain in plain_rounds([layer], 8):
        pairs = set(zip(plain.values(), fast.colours, strict=True))
        assert len(pairs) == len(set(plain.values())) == len(set(fast.colours))
        fast.refine()


@given(graphs(), graphs())
def test_the_difference_is_the_first_that_the_plain_algorithm_finds(first, second):
    found = compare(first, second)
    assert len(classes([first, second])) == (2 if found else 1)
    for number, colours in enumerate(plain_rounds([first, second], 15)):
        sets = [{c for (i, _), c in colours.items() if i == side} for side in (0, 1)]
        if sets[0] != sets[1]:
            assert found.round == number
            assert colours[not found.in_first, found.node] not in sets[found.in_first]
            return
    assert found is None


def test_neighbours_count_as_sets():
    one = discussion("q:Issue a:Idea>q p:Pro>a")
    many = discussion("q:Issue a:Idea>q b:Idea>q p:Pro>a r:Pro>a s:Pro>b")
    assert compare(one, many) is None


def test_direction_is_kept():
    found = compare(discussion("a:Idea>q q:Issue"), discussion("a:Idea q:Issue>a"))
    assert found == Difference(True, "a", "Idea", 1, "Idea (to: Issue; from: nothing)")


def test_a_label_that_one_graph_lacks_is_named():
    found = compare(discussion("a:Idea"), discussion("a:Idea c:Con>a"))
    assert found == Difference(False, "c", "Con", 0, "Con")


def test_it_runs_until_stable_unless_the_rounds_are_limited():
    def thread(length):
        return discussion("0 " + " ".join(f"{n + 1}>{n}" for n in range(length)), name=str(length))

    assert compare(thread(3000), thread(3001)).round == 1501
    assert compare(thread(30), thread(31), rounds=3) is None
    layers = [thread(1), thread(30), thread(31)]
    assert [[x.document for x in group] for group in classes(layers, 3)] == [["30", "31"], ["1"]]
    assert len(classes(layers)) == 3
