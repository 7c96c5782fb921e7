"""Switches and tabs, tied to the state."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from ufim.ui.state import bind
from ufim.ui.state.fields import Page, Part


def with_help(toolbar: Any, help: str, width: Any = "content") -> Any:
    """A place for one control with a collapsed label. Streamlit hides the help with the label, so it stands beside."""
    pair = toolbar.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xxsmall", width=width)
    place = pair.container(width=width)
    pair.markdown("&#8203;", help=help, width="content")
    return place


def switch(toolbar: Any, label: str, options: Sequence[str], part: Part, name: str, default: str | None = None) -> str:
    """One of a few choices, side by side."""
    binding = bind(part, name, default, among=options)
    chosen: str = toolbar.segmented_control(label, options, required=True, label_visibility="collapsed", **binding)
    return chosen


def view_switch(page: Page, meanings: Mapping[str, str], default: str | None = None) -> tuple[str, Any]:
    """The row under a page's header. Returns the chosen view, and the container beside the switch for its controls."""
    row = st.container(horizontal=True, vertical_alignment="center")
    help = "\n".join(f"- **{name}**: {meaning}" for name, meaning in meanings.items())
    view = switch(with_help(row, help), "View", list(meanings), page, "view", default)
    return view, row.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center")


def open_tab(names: Sequence[str], part: Part, name: str, widget: str = "") -> tuple[str, Any]:
    """Draw tabs. Returns the open one's name and container: only that one needs to be filled."""
    tabs = st.tabs(names, **bind(part, name, among=names, widget=widget))
    return next((title, tab) for title, tab in zip(names, tabs, strict=True) if tab.open)
