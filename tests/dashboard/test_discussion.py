import csv
from pathlib import Path

from browsing import ODD_TEXTS

from argatlas.dashboard.pages.discussion_tree import MOST_DRAWN, Post, nearby

FIXTURES = Path(__file__).parents[1] / "fixtures"
TINY = {"model": FIXTURES / "classify-format-1", "encoder": FIXTURES / "tiny-encoder"}


def unwrapped(text):
    return text.replace(" ", "")


def test_label_a_post_adapt_and_see_the_rest_change(atlas, corpus, tab, tmp_path):
    with (tmp_path / "odd.csv").open("w", newline="", encoding="utf-8") as out:
        rows = [("id", "parent", "text", "label"), ("q", "", "Where?", "Issue")]
        rows += [("a", "q", "Here", "Idea"), ("stray", "q", "Good question", "Pro")]
        rows += [(f"o{number}", "a", text, "") for number, text in enumerate(ODD_TEXTS)]
        csv.writer(out).writerows(rows)
    atlas.ingest(tmp_path, corpus)
    atlas.classify.predict(corpus, **TINY)
    before = atlas.patterns.posts(corpus, "odd").set_index("id")

    tab.visit("discussion", corpus=corpus)
    nodes = tab.nodes("discussion")
    assert nodes["post1"] == "Issue Where?"
    for number, (text, post) in enumerate(zip(ODD_TEXTS, before[3:].itertuples(), strict=True), 4):
        typed = f"{post.label} · {post.confidence:.0%} {text}"
        assert unwrapped(nodes[f"post{number}"]) == unwrapped(typed)
    assert sorted(tab.items("uncertain")) == sorted(ODD_TEXTS)
    assert tab.items("violations")[0] == "Good question\n↳ replies to: Where?"
    assert tab.part("drawing", "discussion").locator("g.edge text").count() >= 1

    tab.click_node("discussion", "post4")
    assert tab.address["node"] == "o0"
    tab.press("Con")
    assert tab.nodes("discussion")["post4"].startswith("Con · reviewed <script>")
    tab.press("Adapt and label the rest")
    # The dashboard's process has torch to import first, which is slow on a busy machine.
    tab.main.get_by_text("Labels learnt from").wait_for(timeout=300_000)
    tab.shows("Labels learnt from: 4. Predicted: 4.")
    tab.wait()
    after = atlas.patterns.posts(corpus, "odd").set_index("id")[4:]
    assert [*after["confidence"]] != [*before[4:]["confidence"]]
    changed = (after["label"] != before[4:]["label"]).sum()
    assert sum("(was " in text for text in tab.nodes("discussion").values()) == changed
    assert atlas.runs.list(corpus)["model"].nunique() == 1

    tab.press("Undo")
    assert atlas.review.decisions(corpus).empty


def test_the_pattern_can_be_changed_and_accuracy_is_plotted(atlas, examples, tab):
    scores = atlas.classify.evaluate(examples, methods="majority", seeds=1)
    tab.visit("discussion", corpus=examples, document="research-data")
    assert len(tab.items("violations")) == 5
    tab.choose("Pattern", "ibis-nested")
    assert len(tab.items("violations")) == 2
    tab.shows("Adaptation steps")
    saved = csv.DictReader(
        tab.download("figure", "accuracy", "CSV").decode("utf-8-sig").splitlines()
    )
    assert [float(row["accuracy"]) for row in saved] == [*scores["accuracy"].round(1)]


def test_of_a_long_thread_the_posts_around_the_chosen_one_are_drawn():
    thread = [Post(str(n), "", [str(n - 1)] if n else [], "", "", 0, []) for n in range(2000)]
    drawn = [int(post.id) for post in nearby(thread, "1000")]
    assert drawn == list(range(1000 - MOST_DRAWN // 2, 1000 + MOST_DRAWN // 2))
