"""Passages to read in full and to click: a transcript, hits, claims."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from argatlas.dashboard.palette import GREY, Colour
from argatlas.dashboard.widgets.words import asset

_list = st.components.v2.component(
    "argatlas_listing", css=asset("listing.css"), js=asset("listing.js")
)


class Item(NamedTuple):
    #: What a click gives. An item without one cannot be clicked.
    id: str | None
    text: str
    head: str = ""
    tags: Sequence[tuple[str, Colour]] = ()
    colour: Colour = GREY


def listing(
    items: Sequence[Item],
    name: str,
    *,
    height: int | None = None,
    chosen: str | None = None,
    marked: Sequence[str] = (),
    on_pick: Callable[[str], None] | None = None,
) -> str | None:
    """Show the items, and give the id of one that was just clicked.

    Past `height` the list scrolls, to the `chosen` item. Words that begin as one of `marked` does
    are highlighted. `on_pick` is called before the page is drawn again.
    """
    key = f"listing-{name}"

    def picked() -> None:
        if on_pick and (item := st.session_state[key].get("picked")):
            on_pick(item)

    data = {"items": items, "height": height, "chosen": chosen, "marked": marked, "name": name}
    clicked: str | None = _list(key=key, data=data, on_picked_change=picked).get("picked")
    return clicked
