"""A dialogue as its transcript beside its argument map."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from argatlas.dashboard import address, navigation, palette
from argatlas.dashboard.pages import argument_map
from argatlas.dashboard.pages.argument_map import VERBS, Pill
from argatlas.dashboard.view import View
from argatlas.dashboard.widgets import (
    Item,
    download_rows,
    drawing,
    heading,
    listing,
    notice,
    records,
    table,
    text,
)

Tables = Mapping[str, pd.DataFrame]
Row = dict[str, Any]

_HEIGHT = 600
#: A longer dialogue is drawn so many propositions at a time.
_AT_ONCE = 400
_FOCUS = {"all": "Whole map", "1": "1 step", "2": "2 steps", "4": "4 steps"}


def page(view: View) -> None:
    pickers = st.columns([3, 2.2, 2.6, 2], vertical_alignment="bottom")
    with pickers[0]:
        document, layer, _ = view.document("iat")
    with pickers[1]:
        run = view.run("dialogue") or "latest"
    whole = view.cached(view.atlas.dialogue.map, view.corpus, document, layer=layer, run=run)
    origins = {*whole["relations"]["origin"], *whole["illocutions"]["origin"]}
    views = [name for name in ("gold", "predicted") if name in origins] or ["gold"]
    views += ["difference"] * (len(views) == 2)
    with pickers[2]:
        show = address.choice("Show", views, "show", buttons=True, format_func=str.capitalize)
    with pickers[3]:
        least = 0.0
        if "predicted" in origins:
            least = address.slider(
                "Least confidence", "confidence", 0.0, 1.0, 0.0, step=0.05, disabled=show == "gold"
            )
        else:
            navigation.link("run", "Predict its map", task="dialogue", only=document)
    now = whole
    if least and show != "gold":
        now = view.cached(
            view.atlas.dialogue.map, view.corpus, document, layer=layer, run=run, min_score=least
        )
    if not origins:
        notice("This dialogue has no relations yet, neither annotated nor predicted.")

    spoken, claims = records(whole["locutions"]), records(whole["propositions"])
    locution, claim = _chosen(spoken, claims, whole)
    left, right = st.columns([1, 2.4]) if spoken else (None, st.container())
    if left:
        with left.container(gap="xxsmall"):
            items = _transcript(spoken, records(now["illocutions"]), show)
            listing(items, "transcript", height=_HEIGHT + 44, chosen=locution, on_pick=_choose)
            download_rows(whole["locutions"], f"{document} transcript")
    with right:
        _map(whole, now, show, claim, f"{view.corpus} {document} {layer}")
    anchors = Counter(row["anchor"] for row in claims)
    if anchors["derived"]:
        text("The propositions and transitions are derived from a plain transcript.", "muted")
    if guessed := anchors["words"]:
        about = "No illocution joins them to a locution, so they are placed by their words."
        text(f"Propositions marked ≈: {guessed:,}. {about}", "muted")
    _relations(now, show, document)


def _choose(node: str) -> None:
    address.put(node=node)


def _chosen(spoken: list[Row], claims: list[Row], whole: Tables) -> tuple[str | None, str | None]:
    """The locution and the proposition of the node in the address."""
    node = address.get("node")
    targets = {r["id"]: r["target"] for r in records(whole["relations"]) if r["origin"] == "gold"}
    # A conflict may end at an inference, which ends at a proposition.
    node = targets.get(node, node)
    node = targets.get(node, node)
    for row in claims:
        if node is not None and node in (row["id"], row["locution"]):
            return row["locution"], row["id"]
    return (node if any(row["id"] == node for row in spoken) else None), None


def _transcript(spoken: Sequence[Row], acts: Sequence[Row], show: str) -> list[Item]:
    said: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for act in acts:
        said[act["origin"], act["locution"]].append(act)
    items = []
    speakers: dict[str, str] = {}
    for number, row in enumerate(spoken, 1):
        gold, guessed = said["gold", row["id"]], said["predicted", row["id"]]
        tags = [(act["label"], palette.GREY) for act in gold if show != "predicted"]
        known = {(act["label"], act["proposition"]) for act in gold}
        for act in guessed if show != "gold" else ():
            caption = f"{act['label']} {act['score']:.2f}"
            if show == "predicted":
                tags.append((caption, palette.GREY))
            elif (act["label"], act["proposition"]) not in known:
                tags.append((f"model: {caption}", palette.PURPLE))
        key = "".join(row["speaker"].casefold().split())
        line = speakers.setdefault(key, palette.SERIES[len(speakers) % len(palette.SERIES)])
        head = f"{number}  {row['speaker']}"
        items.append(Item(row["id"], row["words"], head, tags, palette.Colour(line, line)))
    return items


def _pills(tables: Tables, show: str) -> list[Pill]:
    if show == "difference":
        return [argument_map.pill_of_difference(row) for row in records(tables["difference"])]
    rows = records(tables["relations"])
    return [argument_map.pill_of_relation(row) for row in rows if row["origin"] == show]


def _map(whole: Tables, now: Tables, show: str, claim: str | None, scene: str) -> None:
    spoken, claims = records(whole["locutions"]), records(whole["propositions"])
    heads = {row["id"]: f"{i} · {row['speaker']}".strip(" ·") for i, row in enumerate(spoken, 1)}
    boxes = {
        row["id"]: ("≈ " * (row["anchor"] == "words") + heads.get(row["locution"], ""), row["text"])
        for row in claims
    }
    seen = {pill.id: pill for pill in _pills(now, show)}
    pills = [seen.get(pill.id, pill) for pill in _pills(whole, show)]
    names = {node: f"p{i}" for i, node in enumerate(boxes, 1)}
    names |= {pill.id: f"r{i}" for i, pill in enumerate(pills, 1)}

    with st.container(horizontal=True, vertical_alignment="center"):
        focus = address.tabs("Focus", _FOCUS, "focus", disabled=claim is None)
        kept, about = set(boxes), "Click a passage or a box to focus on what is near it."
        if claim is not None and focus != "all":
            kept = argument_map.near(list(seen.values()), claim, int(focus))
            scene += f" {claim} {focus}"
        elif len(boxes) > _AT_ONCE:
            start = list(boxes).index(claim) // _AT_ONCE * _AT_ONCE if claim else 0
            kept, scene = set(list(boxes)[start : start + _AT_ONCE]), f"{scene} {start}"
            about = "Click a passage to see its part of the map."
        total, boxes = len(boxes), {node: box for node, box in boxes.items() if node in kept}
        count = f"{len(boxes):,} of {total:,}" if len(boxes) < total else f"{total:,}"
        text(f"{count} propositions. {about if claim is None else ''}", "muted")

    pills = argument_map.among(pills, boxes)
    nodes = {names[pill.id]: pill.target for pill in pills} | {names[n]: n for n in boxes}
    drawing(
        argument_map.draw(boxes, pills, names, {pill.id for pill in pills} - seen.keys()),
        "map",
        keys=argument_map.keys(show),
        height=_HEIGHT - 10,
        chosen=names.get(claim or ""),
        on_pick=lambda name: address.put(node=nodes.get(name)),
        scene=f"{scene} {show}",
    )


def _relations(now: Tables, show: str, document: str) -> None:
    words = dict(zip(now["propositions"]["id"], now["propositions"]["text"], strict=True))
    if show == "difference":
        found = [row | {"sources": [row["source"]]} for row in records(now["difference"])]
        tally = Counter(row["outcome"] for row in found)
        about = ", ".join(f"{count:,} {outcome}" for outcome, count in tally.most_common())
        middle = ["gold", "predicted", "score", "outcome"]
    else:
        found = [row for row in records(now["relations"]) if row["origin"] == show]
        tally = Counter(VERBS[row["label"]] for row in found)
        about = ", ".join(f"{count:,} × {verb}" for verb, count in tally.most_common())
        middle = ["label", "illocution"] + ["score"] * (show == "predicted")
    heading("Relations", about)
    rows = pd.DataFrame(
        [
            {"from": " + ".join(words[source] for source in row["sources"])}
            | {column: row[column] for column in middle}
            | {"to": words.get(row["target"], "(a relation)" if row["target"] else None)}
            | {"source_ids": row["sources"], "target_id": row["target"]}
            for row in found
        ]
    )
    wide = st.column_config.TextColumn(width="large")
    columns = {"from": wide, "to": wide, "score": st.column_config.NumberColumn(format="%.2f")}
    table(rows, f"{document} relations", hide=("source_ids", "target_id"), columns=columns)
