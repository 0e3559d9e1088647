"""The whole analysis, from the layers of a corpus to its poset and what follows from it."""

from __future__ import annotations

import gc
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from argatlas.graphml.alignment.bound import choose_bound
from argatlas.graphml.alignment.context import CASES, Context, Subgraphs, build_context
from argatlas.graphml.alignment.implications import Implication, find_implications
from argatlas.graphml.alignment.poset import MAX_LATTICE_CONCEPTS, Concept, aoc_poset, count_lattice
from argatlas.graphml.alignment.subgraphs import valid_subgraphs
from argatlas.graphml.alignment.texts import THEORIES, Text, pair_layers
from argatlas.model import InputError, Layer, LinkType, Progress, Role, UsageError, silent


@dataclass(frozen=True, slots=True)
class Settings:
    max_segments: int | None = None
    min_support: int = 1
    lattice: bool = False
    #: Coarser classes, by relation name.
    classes: Mapping[str, str] | None = None
    #: The names of the two layers.
    arg_layer: str = "arg"
    rst_layer: str = "rst"


@dataclass(slots=True)
class Analysis:
    """`texts` are the context's objects, in the order of their names, as is `subgraphs`."""

    settings: Settings
    texts: list[Text]
    #: Why each of the other documents was left out.
    skipped: dict[str, str]
    #: The bound that was used.
    max_segments: int | None
    subgraphs: list[Subgraphs]
    context: Context
    concepts: list[Concept]
    implications: list[Implication]
    lattice_concepts: int | None

    def counts(self) -> dict[str, Any]:
        singletons = Counter(s.theory for s in self.context.shapes.values() if s.singleton)
        pairs = self.context.pairs.values()
        cases = Counter(pair.case for pair in pairs)
        return {
            "texts": len(self.texts),
            "max_segments": self.max_segments,
            "min_support": self.settings.min_support,
            **{f"{t}_subgraphs": sum(len(text[t]) for text in self.subgraphs) for t in THEORIES},
            **{f"{theory}_singletons": singletons[theory] for theory in THEORIES},
            "alignments": sum(len(t["arg"].keys() & t["rst"].keys()) for t in self.subgraphs),
            "pairs": len(pairs),
            "pairs_support_gt_1": sum(pair.extent.bit_count() > 1 for pair in pairs),
            "aoc_concepts": len(self.concepts),
            "aoc_cover_edges": sum(len(concept.uppers) for concept in self.concepts),
            "lattice_concepts": self.lattice_concepts,
            "implications": len(self.implications),
            "cases": {case: cases[case] for case in CASES},
        }

    def warnings(self) -> list[str]:
        warnings = []
        if self.max_segments is not None and self.settings.max_segments is None:
            warnings.append(
                f"Subgraphs are bounded at {self.max_segments} segments, since the corpus has "
                "too many without. --max-segments sets another bound."
            )
        if self.settings.lattice and self.lattice_concepts is None:
            warnings.append(
                f"The full lattice has more than {MAX_LATTICE_CONCEPTS:,} concepts and was not "
                "counted. --min-support or --max-segments makes it smaller."
            )
        if self.settings.classes:
            used = {name.casefold() for text in self.texts for name in _relation_names(text)}
            if unused := [name for name in self.settings.classes if name.casefold() not in used]:
                warnings.append(f"No text has these mapped relations: {', '.join(unused)}.")
        return warnings


def _relation_names(text: Text) -> set[str]:
    edges = (node for node in text.layers["arg"].nodes if node.role is Role.RELATION)
    parents = (link for link in text.layers["rst"].links if link.type is LinkType.PARENT)
    return (
        {"join"}
        | {str(node.properties.get("label", "")) for node in edges}
        | {str(link.properties["relation"]) for link in parents}
    )


@contextmanager
def uncollected() -> Iterator[None]:
    """Pauses the collector, which would walk the growing results again and again for no cycle."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@uncollected()
def analyse(
    layers: Iterable[Layer],
    settings: Settings = Settings(),
    progress: Progress = silent,
    documents: Iterable[str] = (),
) -> Analysis:
    """`documents` may name more documents than `layers` has, to have them listed as left out."""
    if settings.min_support < 1:
        raise UsageError("--min-support is a number of texts: give 1 or more.")
    texts, skipped = _select_texts(layers, documents, settings)
    forests = {text.name: list(text.forests.values()) for text in texts}
    bound = choose_bound(forests, settings.max_segments)
    subgraphs: list[Subgraphs] = []
    for text in texts:
        subgraphs.append({t: valid_subgraphs(text.forests[t], bound) for t in THEORIES})
        progress("Growing subgraphs", len(subgraphs), len(texts))
    context = build_context(subgraphs, settings.min_support)
    concepts = aoc_poset(len(texts), context.extents)
    implications = find_implications(context, subgraphs)
    lattice = count_lattice(len(texts), context.extents) if settings.lattice else None
    return Analysis(
        settings, texts, skipped, bound, subgraphs, context, concepts, implications, lattice
    )


def _select_texts(
    layers: Iterable[Layer], documents: Iterable[str], settings: Settings
) -> tuple[list[Text], dict[str, str]]:
    wanted = {"arg": settings.arg_layer, "rst": settings.rst_layer}
    found: dict[str, dict[str, Layer]] = defaultdict(dict, {name: {} for name in documents})
    others = set()
    for layer in layers:
        of_document = found[layer.document]
        if wanted.get(layer.kind) == layer.name:
            of_document[layer.kind] = layer
        elif layer.kind in wanted:
            others.add(f"--{layer.kind}-layer {layer.name}")
    texts, skipped = [], {}
    for name, pair in sorted(found.items()):
        if missing := [f"no {t.upper()} layer '{wanted[t]}'" for t in THEORIES if t not in pair]:
            skipped[name] = f"it has {' and '.join(missing)}"
            continue
        try:
            texts.append(pair_layers(pair["arg"], pair["rst"], settings.classes))
        except InputError as error:
            skipped[name] = str(error)
    if not texts:
        reasons = "".join(f" {name}: {why}." for name, why in list(skipped.items())[:5])
        more = f" ({len(skipped) - 5} more.)" if len(skipped) > 5 else ""
        hint = f", or choose other layers: {', '.join(sorted(others))}" if others else ""
        raise InputError(
            f"No document has an ARG and an RST layer that can be compared.{reasons}{more} "
            f"Ingest each text's arggraph and rs3 files under the same stem{hint}."
        )
    return texts, skipped
