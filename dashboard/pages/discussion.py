"""A discussion as a tree: label a few posts, adapt, and see the rest change."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, cast

import pandas as pd
import streamlit as st

from argatlas import Atlas
from argatlas.dashboard import address, jobs, navigation
from argatlas.dashboard.pages.discussion_scores import accuracy
from argatlas.dashboard.pages.discussion_tree import Post, keys, nearby, tree
from argatlas.dashboard.palette import colour_of
from argatlas.dashboard.view import Chosen, View
from argatlas.dashboard.widgets import (
    Item,
    counts,
    drawing,
    excerpt,
    heading,
    listing,
    notice,
    table,
    text,
)

_LABELS = ("Issue", "Idea", "Pro", "Con")
_LISTED = 50


def page(view: View) -> None:
    document_side, pattern_side, run_side = st.columns([2, 1, 2])
    with document_side:
        chosen = view.document("discussion")
    with pattern_side:
        patterns = view.cached(_patterns, view.atlas, view.corpus)
        pattern = patterns[address.choice("Pattern", list(patterns), "pattern")]
    with run_side:
        run = view.run("classify") or "latest"
    rows = view.cached(
        view.atlas.patterns.posts,
        view.corpus,
        chosen.document,
        pattern,
        layer=chosen.layer,
        run=run,
    )
    posts = _posts(rows)
    if posts:
        _discussion(view, chosen, run, posts)
        with st.expander("All posts as a table"):
            table(rows, "posts")
        navigation.link(
            "balance", "Gaps, and the balance of pros and cons", document=chosen.document
        )
    else:
        notice("This discussion has no posts.")
    accuracy(view)


def _discussion(view: View, chosen: Chosen, run: str, posts: Sequence[Post]) -> None:
    origins = [post.origin for post in posts]
    counts(
        {
            "Posts": len(posts),
            "Labelled in the file": origins.count("file"),
            "Reviewed": origins.count("person"),
            "Predicted": origins.count("model"),
            "Without a label": origins.count(""),
            "Violations": sum(len(post.violations) for post in posts),
        }
    )
    group = f"adapt {chosen.document} {chosen.layer}"
    adapted = jobs.listed(group, view.corpus)[:1] if run == "latest" else []
    changed = cast("dict[str, str]", adapted[0].outcome.parameters if adapted else {})
    former = {p.id: changed[p.id] for p in posts if p.origin == "model" and p.id in changed}
    post = next((post for post in posts if post.id == address.get("node")), None)
    tree_side, post_side = st.columns([5, 2])
    with tree_side:
        drawn = nearby(posts, post.id if post else None)
        if len(drawn) < len(posts):
            notice(f"These are the {len(drawn)} posts nearest to the chosen one. Click to move on.")
        names = {each.id: f"post{number}" for number, each in enumerate(posts, 1)}
        ids = {name: post_id for post_id, name in names.items()}
        drawing(
            tree(drawn, names, former),
            "discussion",
            keys=keys(drawn),
            height=620,
            chosen=names[post.id] if post else None,
            on_pick=lambda name: _choose(ids.get(name)),
            scene=f"{view.corpus} {group} {drawn[0].id} {drawn[-1].id}",
        )
    with post_side:
        _post(view, chosen, post)
        waiting = [p for p in posts if p.origin in ("model", "")]
        if waiting and not view.read_only:
            caption = "Adapt and label the rest"
            if st.button(
                caption, type="primary", icon=":material/model_training:", width="stretch"
            ):
                work = partial(_adapt, view.corpus, chosen, _settings(view, run))
                address.put(run=None)
                jobs.start(view, f"Adapting to {chosen.document}", work, group)
        jobs.show(group, view.corpus)
        # A list keeps its scroll position for as long as its name stays.
        _waiting(waiting, former, post, f"uncertain-{adapted[0].id}" if former else "uncertain")
    with st.container() if waiting else post_side:
        _violations(posts)


def _post(view: View, chosen: Chosen, post: Post | None) -> None:
    """The chosen post in full, with a button for each label."""
    with st.container(border=True, gap="xsmall"):
        if post is None:
            text("Click a post to read it" + ("." if view.read_only else " or label it."), "muted")
            return
        text(post.caption, "strong")
        with st.container(height=200 if len(post.text) > 300 else "content", border=False):
            text(post.text)
        if view.read_only:
            return
        with st.container(horizontal=True, gap="xxsmall"):
            for label in _LABELS:
                if st.button(label, key=f"label-{label}"):
                    review = view.atlas.review
                    review.label(view.corpus, chosen.document, post.id, label, layer=chosen.layer)
                    st.rerun()
            if post.origin == "person" and st.button("Undo", type="tertiary"):
                _undo(view, chosen, post)


def _undo(view: View, chosen: Chosen, post: Post) -> None:
    decisions = view.atlas.review.decisions(view.corpus, chosen.document, layer=chosen.layer)
    for decision, sources in zip(decisions["decision"], decisions["source_ids"], strict=True):
        if list(sources) == [post.id]:
            view.atlas.review.undo(view.corpus, chosen.document, decision)
    st.rerun()


def _waiting(
    posts: Sequence[Post], former: Mapping[str, str], chosen: Post | None, name: str
) -> None:
    """The posts whose label would teach the model most."""
    if not posts:
        return
    text("Changed, then least certain" if former else "Least certain first", "strong")
    ranked = sorted(posts, key=lambda post: (post.id not in former, post.confidence))
    items = [
        Item(
            post.id,
            excerpt(post.text, length=200),
            post.caption + (f" (was {former[post.id]})" if post.id in former else ""),
            colour=colour_of(post.label),
        )
        for post in ranked[:_LISTED]
    ]
    listing(items, name, height=330, chosen=chosen and chosen.id, on_pick=_choose)


def _violations(posts: Sequence[Post]) -> None:
    by_id = {post.id: post for post in posts}
    items = [
        Item(
            post.id,
            f"{excerpt(post.text, length=200)}\n"
            f"↳ replies to: {excerpt(by_id[parent].text, length=200)}",
            f"{post.caption} → {by_id[parent].caption}",
            colour=colour_of(post.label),
        )
        for post in posts
        for parent in post.violations
    ]
    if items:
        more = f" These are the first {_LISTED}." * (len(items) > _LISTED)
        heading("Links that leave the pattern", f"Predicted and reviewed labels count too.{more}")
        listing(items[:_LISTED], "violations", height=480, on_pick=_choose)


def _choose(post_id: str | None) -> None:
    address.put(node=post_id)


def _posts(rows: pd.DataFrame) -> list[Post]:
    filled = rows.assign(confidence=rows["confidence"].astype(float).fillna(0.0)).fillna("")
    return [Post(*row) for row in filled[list(Post._fields)].itertuples(index=False)]


def _patterns(atlas: Atlas, corpus: str) -> dict[str, dict[str, Any] | str]:
    """The built-in patterns of discussions, and the user's own that the corpus was checked with."""
    built_in = atlas.patterns.list()
    found: dict[str, dict[str, Any] | str] = {
        name: name for name in built_in.loc[built_in["kind"] == "discussion", "name"]
    }
    runs = atlas.runs.list(corpus, "patterns").drop_duplicates("variant")
    for run, variant in zip(runs["run"], runs["variant"], strict=True):
        if variant.removesuffix("+predicted") not in {*built_in["name"], *found}:
            pattern = atlas.runs.show(run)["parameters"]["pattern"]
            if pattern["kind"] in ("", "discussion"):
                found[pattern["name"]] = pattern
    return found


def _settings(view: View, run: str) -> dict[str, Any]:
    """The model of the run in view, so that adapting does not fall back to the default one."""
    runs = view.runs
    runs = runs[(runs["task"] == "classify") & (runs["status"] == "complete")]
    ids = runs.loc[~runs["evaluation"].astype(bool), "run"]
    if ids.empty:
        return {}
    parameters = view.atlas.runs.show(ids.iloc[0] if run == "latest" else run)["parameters"]
    return {"model": parameters.get("folder"), "encoder": parameters.get("encoder")}


def _adapt(corpus: str, chosen: Chosen, settings: dict[str, Any], atlas: Atlas) -> jobs.Outcome:
    """Predict again. The outcome's parameters are the former labels of the posts that changed."""

    def posts() -> list[Post]:
        return _posts(atlas.patterns.posts(corpus, chosen.document, layer=chosen.layer))

    before = {post.id: post.label for post in posts() if post.label}
    report = atlas.classify.predict(
        corpus, documents=[chosen.document], layer=chosen.layer, **settings
    )
    if report.failed:
        return jobs.Outcome.of(report)
    after = posts()
    predicted = [post for post in after if post.origin == "model"]
    changed: dict[str, object] = {
        post.id: before[post.id]
        for post in predicted
        if before.get(post.id, post.label) != post.label
    }
    known = sum(post.origin in ("file", "person") for post in after)
    summary = f"Labels learnt from: {known}. Predicted: {len(predicted)}. Changed: {len(changed)}."
    return jobs.Outcome(summary, report.warnings, parameters=changed)
