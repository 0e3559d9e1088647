"""Tables and charts, each with its download."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from argatlas.api.saving import to_csv
from argatlas.dashboard import address
from argatlas.dashboard.widgets.words import text

if TYPE_CHECKING:
    import altair as alt


def file_stem(name: str) -> str:
    """A file's name that says which corpus the table or the figure is of."""
    return re.sub(r"[^\w.-]+", "-", f"{address.get('corpus') or ''} {name}").strip("-.")[:120]


def download(label: str, content: bytes | Callable[[], bytes], name: str, suffix: str) -> None:
    """A small button. A function is called only if the file is asked for."""
    st.download_button(
        label,
        content,
        file_stem(name) + suffix,
        key=f"download-{name}{suffix}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def table(
    rows: pd.DataFrame,
    name: str,
    *,
    pick: bool = False,
    hide: Sequence[str] = (),
    columns: Mapping[str, Any] | None = None,
    empty: str = "There are none.",
    **arguments: Any,
) -> dict[str, Any] | None:
    """A table with a CSV download. With `pick`, it gives the row that was clicked.

    `name` is unique on the page. The columns in `hide` are only in the download and in the picked
    row. `columns` is Streamlit's `column_config`.
    """
    if rows.empty:
        text(empty, "muted")
        return None
    shown = rows.drop(columns=list(hide), errors="ignore")
    shown = shown.assign(**{c: shown[c].map(_cell) for c in shown if shown[c].dtype == object})
    if pick:
        # Other rows make another widget, or the old selection would point at a new row.
        content = pd.util.hash_pandas_object(shown.iloc[:, :3]).sum()
        arguments |= {"on_select": "rerun", "selection_mode": "single-cell"}
        arguments["key"] = f"rows-{name}-{content}"
    with st.container(gap=None, key=f"table-{name}"):
        event: Any = st.dataframe(
            shown, hide_index=True, column_config=columns, placeholder="", **arguments
        )
        download("CSV", partial(to_csv, rows), name, ".csv")
    if not (pick and event.selection.cells):
        return None
    return {str(column): value for column, value in rows.iloc[event.selection.cells[0][0]].items()}


def figure(chart: "alt.TopLevelMixin", rows: pd.DataFrame, name: str, **arguments: Any) -> Any:
    """A chart with its rows as CSV. Its own toolbar saves it as a picture."""
    with st.container(gap=None, key=f"figure-{name}"):
        event = st.altair_chart(chart, **arguments)  # type: ignore[call-overload]
        download("CSV", partial(to_csv, rows), name, ".csv")
    return event


def _cell(value: object) -> str | None:
    """Arrow wants one type in a column, and Cypher can give any."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | tuple) and all(isinstance(v, str | int | float) for v in value):
        return ", ".join(map(str, value))
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value != value else str(value)
