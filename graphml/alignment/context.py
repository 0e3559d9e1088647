"""The formal context: texts as objects; singleton shapes and aligned pairs as attributes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from argatlas.graphml.alignment.texts import THEORIES

#: The valid subgraphs of one text: for each theory, the form of each set of segments.
Subgraphs = Mapping[str, Mapping[int, str]]

#: The cases of the paper's Fig. 4, by the extents of the two shapes and of their pair.
CASES = {
    "a": "P ⊂ A = R",
    "b": "P = A = R",
    "c": "A and R incomparable",
    "d": "P ⊂ R ⊂ A",
    "e": "P ⊂ A ⊂ R",
    "f": "P = R ⊂ A",
    "g": "P = A ⊂ R",
}


@dataclass(slots=True, eq=False)
class Shape:
    """An unordered rooted tree with edge labels. `extent` is the set of texts that contain it."""

    theory: str
    form: str
    extent: int = 0
    occurrences: int = 0
    #: `A1`, `R1`, …: the singletons first, by falling support.
    name: str = ""
    singleton: bool = False


@dataclass(slots=True, eq=False)
class Pair:
    """Two shapes, and the set of texts in which they cover the same segments."""

    arg: Shape
    rst: Shape
    extent: int = 0
    alignments: int = 0

    @property
    def name(self) -> str:
        return f"{self.arg.name}~{self.rst.name}"

    @property
    def case(self) -> str:
        a, r, p = self.arg.extent, self.rst.extent, self.extent
        if a == r:
            return "b" if p == a else "a"
        if a & r == r:
            return "f" if p == r else "d"
        if a & r == a:
            return "g" if p == a else "e"
        return "c"


@dataclass(slots=True)
class Context:
    #: Every shape that occurs, singleton or not, by theory and form.
    shapes: dict[tuple[str, str], Shape]
    #: By the ARG form and the RST form.
    pairs: dict[tuple[str, str], Pair]
    #: The ARG singletons, the RST singletons and the pairs, each by falling support.
    attributes: list[Shape | Pair]

    @property
    def extents(self) -> list[int]:
        return [attribute.extent for attribute in self.attributes]


def build_context(texts: Sequence[Subgraphs], min_support: int = 1) -> Context:
    """Pairs of fewer than `min_support` texts are left out, with shapes that are in no other."""
    shapes: dict[tuple[str, str], Shape] = {}
    pairs: dict[tuple[str, str], Pair] = {}
    for g, subgraphs in enumerate(texts):
        text = 1 << g
        for theory in THEORIES:
            for form, count in Counter(subgraphs[theory].values()).items():
                shape = shapes.get((theory, form))
                if shape is None:
                    shapes[theory, form] = Shape(theory, form, text, count)
                else:
                    shape.extent |= text
                    shape.occurrences += count
        for segments, arg in subgraphs["arg"].items():
            if rst := subgraphs["rst"].get(segments):
                pair = pairs.setdefault((arg, rst), Pair(shapes["arg", arg], shapes["rst", rst]))
                pair.extent |= text
                pair.alignments += 1

    frequent = (item for item in pairs.items() if item[1].extent.bit_count() >= min_support)
    pairs = dict(sorted(frequent, key=lambda item: (-item[1].extent.bit_count(), item[0])))
    for pair in pairs.values():
        pair.arg.singleton = pair.rst.singleton = True
    ranked = sorted(
        shapes.values(),
        key=lambda s: (s.theory, not s.singleton, -s.extent.bit_count(), len(s.form), s.form),
    )
    numbers: dict[str, int] = defaultdict(int)
    for shape in ranked:
        numbers[shape.theory] += 1
        shape.name = f"{shape.theory[0].upper()}{numbers[shape.theory]}"
    singletons = [shape for shape in ranked if shape.singleton]
    return Context({(s.theory, s.form): s for s in ranked}, pairs, [*singletons, *pairs.values()])
