"""Dung's grounded labelling of a document, with the chain of attacks behind each label."""

from typing import Any

import streamlit as st

from argatlas.dashboard import address, jobs, navigation, palette
from argatlas.dashboard.pages.scope import choose_origin
from argatlas.dashboard.palette import colour_of
from argatlas.dashboard.view import View
from argatlas.dashboard.widgets import (
    Item,
    Key,
    counts,
    download_rows,
    drawing,
    excerpt,
    heading,
    listing,
    notice,
    records,
    table,
    wrapped,
)
from argatlas.dashboard.widgets.drawings import PREAMBLE

Row = dict[str, Any]

_HEIGHT = 440
_LISTED = 500
_MEANINGS = {
    "in": "in: all its attackers are out",
    "out": "out: an attacker is in",
    "undecided": "undecided: it depends on a circle of attacks",
}


def page(view: View) -> None:
    runs = view.runs[(view.runs["task"] == "standing") & (view.runs["status"] == "complete")]
    left, right = st.columns([3, 5], vertical_alignment="bottom")
    with right:
        predicted = choose_origin(view, set(runs["variant"]) == {"predicted"})
    tally = view.cached(
        view.atlas.query, "standing_counts", corpus=view.corpus, predicted=predicted
    )
    with left:
        first = None if tally.empty else tally["document"].iloc[0]
        document, layer, _ = view.document("iat", "discussion", "arg", default=first)
    labels = view.cached(
        view.atlas.standing.labels, view.corpus, document, layer=layer, predicted=predicted
    )
    if labels.empty:
        _offer_run(view, predicted, stale=bool(runs["stale"].any()))
    else:
        rows = {row["id"]: row for row in records(labels)}
        number = labels["label"].value_counts()
        defended = sum(row["label"] == "in" and bool(row["because"]) for row in rows.values())
        figures = {name.capitalize(): int(number.get(name, 0)) for name in _MEANINGS}
        counts(figures | {"In, though attacked": defended})
        _explore(view, rows, document, layer, predicted)
        download_rows(labels, f"{document} standing")
    if not tally.empty:
        heading("All documents", "The most contested first. Click one to open it.")
        if picked := table(tally, "standing counts", pick=True, once=True):
            where = {"document": picked["document"], "layer": picked["layer"]}
            navigation.go("standing", **where, relations=address.get("relations"))


def _offer_run(view: View, predicted: bool, stale: bool) -> None:
    why = " It may have changed since the last run, which is stale." * stale
    notice(f"The claims of this document have no standing yet.{why}")
    if not view.read_only and st.button("Find which claims stand", type="primary"):
        jobs.start(
            view,
            "Find which claims stand",
            lambda atlas: atlas.standing.run(view.corpus, predicted=predicted),
            "standing",
        )
    jobs.show("standing", view.corpus)


def _explore(view: View, rows: dict[str, Row], document: str, layer: str, predicted: bool) -> None:
    attackers = {reason for row in rows.values() for reason in row["because"]}
    involved = {node: row for node, row in rows.items() if row["because"] or node in attackers}
    asked = address.get("node") or ""
    deepest = max(involved, key=lambda node: rows[node]["depth"] or 0, default=next(iter(rows)))
    chosen = asked if asked in rows else deepest
    left, right = st.columns([1, 2.2])
    with left:
        # Those that take part in an attack come first.
        listed = [*(involved | rows).values()][:_LISTED]
        items = [_item(row["id"], row) for row in listed]
        listing(items, "claims", height=_HEIGHT + 30, chosen=chosen, on_pick=_choose)
    with right:
        if involved:
            _draw(involved, chosen)
        else:
            notice("Nothing is attacked here, so every claim stands.")
    chain = view.cached(
        view.atlas.standing.explain, view.corpus, document, chosen, layer=layer, predicted=predicted
    )
    heading(f"Why it is {rows[chosen]['label']}")
    listing([_step(step) for step in records(chain.head(_LISTED))], "chain", height=_HEIGHT)
    place = {"document": document, "layer": layer, "node": chosen}
    show = "predicted" if predicted else None
    navigation.link(view.page_of(document, layer), "See it in its map", **place, show=show)


def _choose(node: str) -> None:
    address.put(node=node)


def _item(node: str, row: Row) -> Item:
    colour = colour_of(row["label"])
    return Item(node, excerpt(row["text"], length=200), "", [(row["label"], colour)], colour)


def _step(step: Row) -> Item:
    reason = "Nothing attacks it."
    if step["because_id"] is not None:
        reason = f"Its attacker is {step['because_label']}: {excerpt(step['because_text'])}"
    colour = colour_of(step["label"])
    words = f"{excerpt(step['text'])}\n↳ {reason}"
    return Item(None, words, f"Step {step['step'] + 1}", [(step["label"], colour)], colour)


def _draw(involved: dict[str, Row], chosen: str) -> None:
    names = {node: f"c{i}" for i, node in enumerate(involved, 1)}
    lines = [PREAMBLE, 'graph [rankdir=BT, ranksep=0.35, pack=20, packmode="array_it3"];']
    for node, row in involved.items():
        line, fill = colour_of(row["label"])
        label = wrapped(row["text"], 30, 4, row["label"].upper())
        lines.append(f'{names[node]} [label={label}, color="{line}", fillcolor="{fill}"];')
        lines += [f"{names[reason]} -> {names[node]};" for reason in row["because"]]
    ids = {name: node for node, name in names.items()}
    keys = [Key(meaning, colour_of(label)) for label, meaning in _MEANINGS.items()]
    drawing(
        "\n".join([*lines, "}", ""]),
        "attacks",
        keys=[*keys, Key("an attack that explains a label", palette.GREY, "line")],
        height=_HEIGHT,
        chosen=names.get(chosen),
        on_pick=lambda name: address.put(node=ids.get(name)),
    )
