"""Full-text search, leading to each hit in its map."""

import re

import streamlit as st

from argatlas.dashboard import address, palette
from argatlas.dashboard.view import View
from argatlas.dashboard.widgets import Item, download_rows, excerpt, listing, notice, records, text

_ROLES = ("Anything", "Locution", "Proposition", "Post", "Segment", "Span")
_SHOWN = 100
_FETCHED = 1000


def page(view: View) -> None:
    first, second, third = st.columns([4, 1.3, 1.3], vertical_alignment="bottom")
    with first:
        words = address.words("Words", "q", placeholder='All these words, or "this very phrase"')
    with second:
        role = address.choice("In", _ROLES, "role")
    with third:
        everywhere = address.toggle("All corpora", "everywhere")
    if not words.strip():
        return
    corpus = None if everywhere else view.corpus
    hits = view.atlas.search(
        words, corpus, role=None if role == _ROLES[0] else role, limit=_FETCHED
    )
    if hits.empty:
        notice(f"Nothing in {'any' if everywhere else 'this'} corpus holds all of: {words}")
        return
    count = f"{len(hits):,}{' or more' * (len(hits) == _FETCHED)} hit{'s' * (len(hits) > 1)}"
    with st.container(horizontal=True, vertical_alignment="center", key="table-hits"):
        best = f", and these are the best {_SHOWN}" * (len(hits) > _SHOWN)
        text(f"{count}{best}. Click one to see it in its map.", "muted")
        download_rows(hits, "hits")
    rows = records(hits.head(_SHOWN))
    marked = re.findall(r"[^\W_]+", words.lower())
    items = [
        Item(
            str(i),
            excerpt(row["text"], row["text"].lower().find(marked[0] if marked else "")),
            f"{row['corpus']} · {row['document']}" if everywhere else row["document"],
            [(row["role"], palette.GREY)],
        )
        for i, row in enumerate(rows)
    ]
    if clicked := listing(items, "hits", marked=marked):
        hit = rows[int(clicked)]
        view.of(hit["corpus"]).open(hit["document"], hit["layer"], hit["id"])
