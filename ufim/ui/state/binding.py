"""The one way to tie a widget to the state."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st
from pydantic import ValidationError

from ufim.ui.state.fields import Part
from ufim.ui.state.tab import this_tab


def bind(
    part: Part,
    name: str,
    default: Any = None,
    *,
    among: Collection[Any] | None = None,
    shown: Any = None,
    store: Callable[[Any], None] | None = None,
    widget: str = "",
) -> dict[str, Any]:
    """Keywords that tie a widget to a field, both ways: `st.toggle("Maximal", **bind(question, "maximal"))`.

    `default` is shown while the field is None. A value that is not `among` the widget's options gives way to the
    default, or to the first of them. A widget that shows the field in another form gives that as `shown`, and sets the
    field in `store`, which must not refer to a database: Streamlit keeps callbacks alive for ever.
    `widget` tells apart several widgets on one field.
    """
    key = f"{type(part).__name__}-{name}-{widget}"

    def keep() -> None:
        try:
            (store or (lambda value: setattr(part, name, value)))(st.session_state[key])
        except ValidationError as error:
            st.toast(f"That value was not taken. {error.errors()[0]['msg']}.")

    # Set on every run: a widget in a closed popover knows only what the latest run sent it.
    st.session_state[key] = value_of(part, name, default, among) if shown is None else shown
    return {"key": key, "on_change": keep}


def value_of(part: Part, name: str, default: Any = None, among: Collection[Any] | None = None) -> Any:
    """What a widget with this binding shows. A value that is not among its options is cleared."""
    value = getattr(part, name)
    if among is not None:
        if value is not None and value not in among:
            if this_tab().opened_link:
                this_tab().unusable.append(f"{name} = {value}")
            setattr(part, name, type(part).model_fields[name].default)
            value = None
        default = default if default in among else next(iter(among))
    return default if value is None else value
