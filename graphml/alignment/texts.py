"""Pairing each document's ARG and RST layers, segment by segment."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from argatlas.graphml.alignment.trees import Forest, arg_forest, rst_forest, segments_of
from argatlas.model import InputError, Layer, Node

THEORIES = ("arg", "rst")
MAX_TEXT_SEGMENTS = 2000


@dataclass(slots=True)
class Text:
    """A document with both layers. The mappings have the keys `arg` and `rst`."""

    name: str
    layers: dict[str, Layer]
    segments: dict[str, list[Node]]
    forests: dict[str, Forest]

    def __len__(self) -> int:
        return len(self.segments["arg"])


def pair_layers(arg: Layer, rst: Layer, classes: Mapping[str, str] | None = None) -> Text:
    """Raises `InputError` with the reason why the document cannot be analysed.

    `classes` maps relation names, in any letter case, to coarser ones.
    """
    segments = {"arg": segments_of(arg), "rst": segments_of(rst)}
    _check_segments(segments["arg"], segments["rst"])
    coarser = {name.casefold(): label for name, label in (classes or {}).items()}

    def rename(name: str) -> str:
        return coarser.get(name.casefold(), name)

    forests = {"arg": arg_forest(arg, rename), "rst": rst_forest(rst, rename)}
    return Text(arg.document, {"arg": arg, "rst": rst}, segments, forests)


def _check_segments(arg: list[Node], rst: list[Node]) -> None:
    if len(arg) != len(rst):
        implicit = sum("implicit" in segment.properties for segment in arg)
        note = f" ({implicit} implicit)" if implicit else ""
        raise InputError(
            f"its layers are segmented differently: ARG has {len(arg)} segments{note} "
            f"and RST has {len(rst)}"
        )
    if not 0 < len(arg) <= MAX_TEXT_SEGMENTS:
        raise InputError(f"it has {len(arg)} segments, and a text needs 1 to {MAX_TEXT_SEGMENTS}")
    for position, (a, r) in enumerate(zip(arg, rst, strict=True), 1):
        if a.text != r.text and _letters(a.text) != _letters(r.text):
            raise InputError(
                f"its layers are segmented differently: segment {position} is "
                f"“{a.text}” in ARG and “{r.text}” in RST"
            )


def _letters(text: str) -> str:
    """The text without white space, punctuation and invisible characters."""
    composed = unicodedata.normalize("NFC", text)
    # Tokenisers write quotation marks as ` and ´, which Unicode counts among the symbols.
    return "".join(c for c in composed if unicodedata.category(c)[0] not in "PZC" and c not in "`´")
