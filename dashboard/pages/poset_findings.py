"""The findings of an alignment run, each leading to the sentences behind it."""

import pandas as pd
import streamlit as st

from argatlas.dashboard import address
from argatlas.dashboard.pages.alignment_reading import Reading
from argatlas.dashboard.widgets import Item, counts, heading, listing, records, table, text

_CASES = {
    "a": ("P ⊂ A = R", "In the same texts, but not aligned in all"),
    "b": ("P = A = R", "In the same texts, and aligned in all"),
    "c": ("A and R incomparable", "Each also occurs without the other"),
    "d": ("P ⊂ R ⊂ A", "The RST shape comes with the ARG shape, not always aligned"),
    "e": ("P ⊂ A ⊂ R", "The ARG shape comes with the RST shape, not always aligned"),
    "f": ("P = R ⊂ A", "The RST shape is aligned with the ARG shape in all its texts"),
    "g": ("P = A ⊂ R", "The ARG shape is aligned with the RST shape in all its texts"),
}
_NONE = "(none)"
_FORMS = (
    "A form lists the edges that reach the top vertex, each with what hangs below it in brackets."
)
_PAIR_COLUMNS = {
    "arg_form": "ARG",
    "rst_form": "RST",
    "support": "texts",
    "arg_to_rst": st.column_config.NumberColumn("ARG → RST", format="%.2f"),
    "rst_to_arg": st.column_config.NumberColumn("RST → ARG", format="%.2f"),
}
_CONFIDENCE = "ARG → RST is the share of the texts with the ARG shape that have the pair."


def _cases(reading: Reading) -> None:
    heading("Cases", "A, R and P are the texts with the ARG shape, the RST shape and the pair.")
    recurring = reading.table("pairs", min_support=2)["case"].value_counts()
    rows = pd.DataFrame(
        {
            "case": case,
            "extents": _CASES[case][0],
            "meaning": _CASES[case][1],
            "pairs": count,
            "in several texts": int(recurring.get(case, 0)),
        }
        for case, count in reading.run.summary["cases"].items()
    )
    text("Click a case to see its pairs.", "muted")
    if row := table(rows, "cases", pick=True):
        address.put(show="Pairs", case=row["case"], pair=None)
        st.rerun()


def _pairs(reading: Reading) -> None:
    names = {"all": "All"} | {case: f"{case} · {about}" for case, (_, about) in _CASES.items()}
    with st.columns(2)[0]:
        case = address.choice("Case", list(names), "case", clears=("pair",), format_func=names.get)
    pairs = reading.table("pairs", case=None if case == "all" else case)
    picked = _pair_table(pairs, "pairs")
    if pairs.empty:
        return
    known = list(pairs["pair"])
    pair = next(name for name in (picked, address.get("pair"), known[0]) if name in known)
    if picked and picked != address.get("pair"):
        address.put(pair=picked)
    [row] = records(pairs[pairs["pair"] == pair])
    heading(f"Where {pair} aligns", f"{row['arg_form']}  ~  {row['rst_form']}")
    reading.passages(reading.table("occurrences", pair=pair), "alignments")


def _pair_table(pairs: pd.DataFrame, name: str) -> str | None:
    hidden = ("arg", "rst", "arg_support", "rst_support")
    height = 280 if len(pairs) > 7 else "content"
    row = table(pairs, name, pick=True, hide=hidden, columns=_PAIR_COLUMNS, height=height)
    if len(pairs):
        text(f"Click a pair to read it. {_CONFIDENCE} {_FORMS}", "muted")
    return row["pair"] if row else None


def _shapes(reading: Reading) -> None:
    singletons = reading.table("shapes")
    # A text's page also links to shapes that align nowhere.
    every = reading.table("shapes", singletons=False)
    offered = every[every["shape"].isin([*singletons["shape"], address.get("shape")])]
    shapes = {row["shape"]: row for row in records(offered)}
    if not shapes:
        text("No shape is aligned in this run.", "muted")
        return
    shape_side, filter_side = st.columns(2)
    with shape_side:
        shape = address.choice(
            "Shape", list(shapes), "shape", format_func=lambda n: f"{n} [{shapes[n]['form']}]"
        )
    with filter_side:
        filters = {"All": None, "Aligned": True, "Unaligned": False}
        aligned = filters[address.choice("Occurrences", list(filters), "aligned", buttons=True)]
    row = shapes[shape]
    counts({"Texts": row["support"], "Occurrences": row["occurrences"], "Aligned": row["aligned"]})
    if row["concept"] and st.button(f"Show its concept {row['concept']}", icon=":material/lan:"):
        address.put(show=None, concept=row["concept"], around=True)
        st.rerun()
    heading("What it aligns with")
    pair = _pair_table(reading.table("pairs", shape=shape), "partners")
    if pair:
        heading(f"Where {pair} aligns")
        reading.passages(reading.table("occurrences", pair=pair), "alignments")
    heading("Where it occurs", "Click a passage to see it in both graphs.")
    reading.passages(reading.table("occurrences", shape=shape, aligned=aligned), "occurrences")


def _implications(reading: Reading) -> None:
    every = reading.table("implications")
    most = max([2, *every["support"]])
    kind_side, support_side = st.columns(2)
    with kind_side:
        kinds = {"All": [True, False], "Always aligned": [True], "Others": [False]}
        kind = address.choice("Implications", list(kinds), "implied", buttons=True)
    with support_side:
        least = address.slider("Least support", "least", 1, most, 2)
    text(f"{_FORMS} Click an implication to see its example in both graphs.", "muted")
    rows = every[every["aligned"].isin(kinds[kind]) & (every["support"] >= least)]
    reading.passages(rows, "implications", height=560)


def _relations(reading: Reading) -> None:
    heading(
        "ARG against RST relations",
        "How often the two join the same units. Choose two relations to read their passages.",
    )
    rows = reading.table("relations").fillna(_NONE)
    if rows.empty:
        text("The texts have no relations.", "muted")
        return
    cross = rows.pivot_table("count", "rst", "arg", aggfunc="sum")
    by_total = cross.sum(axis="columns").sort_values(ascending=False, kind="stable").index
    cross = cross.loc[by_total].astype("Int64").rename_axis(index="RST \\ ARG", columns=None)
    table_side, passage_side = st.columns(2)
    with table_side:
        table(cross.reset_index(), "relations", height=520 if len(cross) > 14 else "content")
    with passage_side:
        cells = {f"{r['arg']} against {r['rst']} ({r['count']})": r for r in records(rows)}
        cell = cells[address.choice("Relations", list(cells), "relations")]
        names = {side: "" if cell[side] == _NONE else cell[side] for side in ("arg", "rst")}
        reading.passages(reading.table("correspondences", **names), "correspondences")


def _alike(reading: Reading) -> None:
    heading(
        "Texts that are annotated alike",
        "They have the same whole shape in both layers or in one, or the same shapes and pairs "
        "(one concept). Click a group to open its texts.",
    )
    if group := table(reading.table("alike"), "alike", pick=True, empty="No two texts are."):
        items = [Item(document, document) for document in group["documents"]]
        if document := listing(items, "alike-texts"):
            reading.open_text(document)


PARTS = {
    "Cases": _cases,
    "Pairs": _pairs,
    "Shapes": _shapes,
    "Implications": _implications,
    "Relations": _relations,
    "Alike": _alike,
}
