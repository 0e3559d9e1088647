"""What the two alignment pages share: the chosen run, and passages that lead to their text."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from argatlas import AlignmentRun
from argatlas.dashboard import navigation
from argatlas.dashboard.palette import BLUE, GREY, VERMILION
from argatlas.dashboard.view import View
from argatlas.dashboard.widgets import Item, download_rows, listing, records, text

_LISTED = 100


class Reading:
    """A run whose answers are kept between the page's redraws."""

    def __init__(self, view: View, run: str) -> None:
        self.view = view
        self.run = view.cached(view.atlas.alignment.open, view.corpus, run)

    def table(self, method: str, *arguments: object, **options: object) -> pd.DataFrame:
        rows: pd.DataFrame = self.view.cached(_ask, self.run, method, arguments, options)
        return rows

    def dot(self, method: str, *arguments: object, **options: object) -> str:
        return str(self.view.cached(_ask, self.run, method, arguments, options))

    def open_text(self, document: str, segments: Iterable[int] = ()) -> None:
        chosen = listed(segments) or None
        navigation.go("alignment", run=self.run.id, document=document, segments=chosen)

    def passages(self, rows: pd.DataFrame, name: str, height: int = 420) -> None:
        """Rows with a `document`, `segments` and `text`. A click opens them in both graphs."""
        if rows.empty:
            text("There are none.", "muted")
            return
        shown = records(rows.head(_LISTED))
        if len(shown) < len(rows):
            text(f"The first {_LISTED} of {len(rows):,}. The CSV has all.", "muted")
        items = [_passage(str(number), row) for number, row in enumerate(shown)]
        if clicked := listing(items, name, height=height if len(items) > 3 else None):
            self.open_text(shown[int(clicked)]["document"], shown[int(clicked)]["segments"])
        download_rows(rows, name)


def listed(segments: Iterable[int]) -> str:
    """Segments as the address has them."""
    return ",".join(map(str, sorted(segments)))


def _ask(run: AlignmentRun, method: str, arguments: Any, options: Any) -> Any:
    return getattr(run, method)(*arguments, **options)


def _passage(id: str, row: dict[str, Any]) -> Item:
    if sentence := row.get("sentence"):
        example = f"{sentence}\n↳ {row['text']}"
        return Item(
            id, example, f"For example {row['document']}", (), BLUE if row["aligned"] else GREY
        )
    if reason := row.get("reason"):
        return Item(id, row["text"], row["document"], [(reason, VERMILION)], VERMILION)
    if counterpart := row.get("counterpart"):
        tag = f"aligned with {counterpart} [{row['counterpart_form']}]"
        return Item(id, row["text"], row["document"], [(tag, BLUE)], BLUE)
    tags = [("reversed", GREY)] * (row.get("direction") == "reversed")
    return Item(id, row["text"], row["document"], tags)
