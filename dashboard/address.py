"""The address bar as the state of a view, so that a copied address shows the same again."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


# Streamlit adds an entry to the browser's history for each change of the address. A default that
# a page fills in must replace the entry instead, or Back would return to the same page for ever.
_replace = st.components.v2.component(
    "argatlas_address",
    isolate_styles=False,
    html='<span class="aa-drawn"></span>',
    js="""
    export default function ({ parentElement, data }) {
      const query = new URLSearchParams(data.query).toString();
      history.replaceState(history.state, "", location.pathname + (query && "?" + query));
      Object.assign(parentElement.querySelector(".aa-drawn").dataset, data.mark);
    }
    """,
)


def read() -> None:
    """Begin a page from the browser's address."""
    st.session_state["address"] = st.query_params.to_dict()


def write(page: str) -> None:
    """End a page: show the defaults that it used, and mark it as whole for a test's browser."""
    st.session_state["drawn"] = count = st.session_state.get("drawn", 0) + 1
    data = {"query": st.session_state["address"], "mark": {"page": page, "count": count}}
    _replace(key="address-bar", data=data)


def get(name: str) -> str | None:
    value: str | None = st.session_state["address"].get(name)
    return value or None


def put(**values: object) -> None:
    """Set these parameters and remove those that are None, as a step that Back undoes."""
    _note(values)
    st.query_params.from_dict(st.session_state["address"])


def _note(values: dict[str, object]) -> None:
    wanted = st.session_state["address"] | values
    st.session_state["address"] = {k: str(v) for k, v in wanted.items() if v is not None}


def choice(
    label: str,
    options: Sequence[T],
    name: str,
    *,
    default: T | None = None,
    buttons: bool = False,
    always: bool = False,
    clears: Sequence[str] = (),
    **arguments: Any,
) -> T:
    """A select box, or a row of `buttons`, whose value is the parameter `name`.

    Buttons read their captions as Markdown, so a corpus's text belongs in a select box. The
    default stays out of the address unless `always`. A change removes the parameters in `clears`.
    """
    default = options[0] if default is None else default
    value = {str(option): option for option in options}.get(get(name) or "", default)
    bound = _bind(name, value, None if always else default, clears)
    if buttons:
        st.segmented_control(label, options, required=True, **bound, **arguments)
    else:
        st.selectbox(label, options, **bound, **arguments)
    return value


def tabs(label: str, captions: Mapping[str, str], name: str, **arguments: Any) -> str:
    """A row of buttons whose `label` only a screen reader gives."""
    look: dict[str, Any] = {
        "format_func": captions.get,
        "label_visibility": "collapsed",
    } | arguments
    return choice(label, list(captions), name, buttons=True, **look)


def slider(
    label: str, name: str, low: float, high: float, default: float, **arguments: Any
) -> float:
    """A slider of whole numbers if `default` is one, and otherwise of fractions."""
    try:
        value = type(default)(get(name) or default)
    except ValueError:
        value = default
    value = value if low <= value <= high else default
    st.slider(label, low, high, **_bind(name, value, default), **arguments)
    return value


def toggle(label: str, name: str, default: bool = False, **arguments: Any) -> bool:
    value = {"True": True, "False": False}.get(get(name) or "", default)
    st.toggle(label, **_bind(name, value, default), **arguments)
    return value


def words(label: str, name: str, **arguments: Any) -> str:
    value = get(name) or ""
    st.text_input(label, **_bind(name, value, ""), **arguments)
    return value


def _bind(
    name: str, value: object, unwritten: object, clears: Sequence[str] = ()
) -> dict[str, Any]:
    # Streamlit's own `bind` leaves defaults out, so that a copied address would show another
    # corpus once the store has grown, and it forbids setting the parameter from a drawing.
    key = f"address:{name}"

    def changed() -> None:
        put(**dict.fromkeys(clears) | {name: st.session_state[key]})

    st.session_state[key] = value
    _note({name: None if value == unwritten else value})
    return {"key": key, "on_change": changed}
