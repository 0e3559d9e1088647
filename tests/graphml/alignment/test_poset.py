import concepts
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argatlas.graphml.alignment.poset import aoc_poset, count_lattice


def check_against_concepts(rows):
    """Returns the size of the full lattice."""
    objects, attributes = len(rows), len(rows[0])
    names = [f"g{g}" for g in range(objects)], [f"m{m}" for m in range(attributes)]
    lattice = concepts.Context(*names, rows).lattice

    def numbers(names):
        return sorted(int(name[1:]) for name in names)

    def extent(concept):
        return sum(1 << g for g in numbers(concept.extent))

    kept = [concept for concept in lattice if concept.objects or concept.properties]
    order = nx.DiGraph([(extent(a), extent(b)) for a in kept for b in kept if a < b])

    extents = [sum(row[m] << g for g, row in enumerate(rows)) for m in range(attributes)]
    poset = aoc_poset(objects, extents)
    assert sorted((c.extent, c.attributes, c.objects) for c in poset) == sorted(
        (extent(c), numbers(c.properties), numbers(c.objects)) for c in kept
    )
    covers = [(c.extent, poset[upper].extent) for c in poset for upper in c.uppers]
    assert sorted(covers) == sorted(nx.transitive_reduction(order).edges)
    assert count_lattice(objects, extents) == len(lattice)
    return len(lattice)


@given(
    st.integers(1, 8).flatmap(
        lambda width: st.lists(st.tuples(*[st.booleans()] * width), min_size=1, max_size=8)
    )
)
def test_random_contexts_agree_with_concepts(rows):
    check_against_concepts(rows)


def test_published_contexts_agree_with_concepts(shared):
    sizes = {}
    for path in shared.glob("formats/cxt/*/*.cxt"):
        lines = [line.strip() for line in path.read_text("utf-8").strip().splitlines()]
        objects = next(int(line) for line in lines if line.isdigit())
        rows = [[cell in "Xx" for cell in line] for line in lines[-objects:]]
        sizes[path.stem.split("_")[0]] = check_against_concepts(rows)
    known = {"planets": 12, "tealady": 65, "music": 163, "seasoningplanner": 532}
    assert known.items() <= sizes.items()


@pytest.mark.parametrize(("objects", "count"), [(10, 1024), (60, None)])
def test_the_lattice_is_counted_up_to_its_limit(objects, count):
    all_but_one = [(1 << objects) - 1 - (1 << g) for g in range(objects)]
    assert count_lattice(objects, all_but_one, limit=1024) == count


def test_a_context_without_attributes_has_one_concept():
    [concept] = aoc_poset(2, [])
    assert (concept.extent, concept.objects, count_lattice(2, [])) == (0b11, [0, 1], 1)
