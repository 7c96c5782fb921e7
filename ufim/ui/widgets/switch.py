"""Controls with a hidden label, to save height, and with their help still shown."""

from collections.abc import Mapping
from typing import Any

import streamlit as st


def with_help(toolbar: Any, help: str, width: Any = "content") -> Any:
    """A place for one control with a collapsed label. Streamlit hides the help with the label, so it stands beside."""
    pair = toolbar.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xxsmall", width=width)
    place = pair.container(width=width)
    pair.markdown("&#8203;", help=help, width="content")
    return place


def switch(toolbar: Any, label: str, meanings: Mapping[str, str], key: str) -> str:
    """One of a few choices, the first by default, kept from page to page. Its help says what each one means."""
    help = "\n".join(f"- **{name}**: {meaning}" for name, meaning in meanings.items())
    chosen: str = with_help(toolbar, help).segmented_control(
        label,
        list(meanings),
        default=next(iter(meanings)),
        required=True,
        key=key,
        persist_state="session",
        label_visibility="collapsed",
    )
    return chosen


def view_switch(page: str, meanings: Mapping[str, str]) -> tuple[str, Any]:
    """The row under a page's header. Returns the chosen view, and the container beside the switch for its controls."""
    row = st.container(horizontal=True, vertical_alignment="center")
    view = switch(row, "View", meanings, f"{page}-view")
    return view, row.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center")
