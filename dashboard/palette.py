"""Colours, after Okabe and Ito's set for colour-blind readers.

A `line` shows on the light and on the dark background, and a `fill` carries black text on both.
Opposites are blue and vermilion, never green and red, and no meaning rests on colour alone.
"""

from typing import NamedTuple


class Colour(NamedTuple):
    line: str
    fill: str


BLUE = Colour("#1f83c4", "#cfe5f7")
VERMILION = Colour("#d55e00", "#fbd5b8")
GREEN = Colour("#009e73", "#d3eee4")
YELLOW = Colour("#b58900", "#faf0a8")
PURPLE = Colour("#c0679b", "#f2d9e7")
GREY = Colour("#808790", "#e7e9ec")
PAPER = Colour("#808790", "#fbfcfd")

#: For the series of a chart, in this order.
SERIES = ("#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bb2e", "#808790")

_MEANINGS = {
    BLUE: ("RA", "Pro", "in", "support", "sup", "Inference"),
    VERMILION: ("CA", "Con", "out", "attack", "reb", "und", "Conflict"),
    GREEN: ("MA", "Idea", "rephrase", "Rephrase"),
    YELLOW: ("Issue", "undecided"),
}
_OF_LABEL = {label: colour for colour, labels in _MEANINGS.items() for label in labels}


def colour_of(label: str | None) -> Colour:
    """The colour that a label has on every page."""
    return _OF_LABEL.get(label or "", GREY)
