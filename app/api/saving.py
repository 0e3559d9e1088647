"""Tables and drawings as files, in which a corpus's text stays text."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from argatlas.ingest import cells, dot

if TYPE_CHECKING:
    import pandas as pd


def to_csv(table: pd.DataFrame) -> bytes:
    """A CSV file in which no cell starts a spreadsheet's formula. Lists and maps become JSON."""
    rows = table.astype(object).where(table.notna(), "").to_numpy().tolist()
    return cells.csv_bytes([list(table.columns), *([_cell(v) for v in row] for row in rows)])


def to_svg(source: str) -> bytes:
    """Lay out a graph in the DOT language. Raises `LimitError` if that would take minutes."""
    from argatlas.ingest import svg

    return svg.render(source)


def dot_string(text: str) -> str:
    """Any text as a string of the DOT language that shows just that text."""
    return dot.quote(text)


def _cell(value: object) -> object:
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
