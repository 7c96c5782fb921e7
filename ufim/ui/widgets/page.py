"""What surrounds every page: navigation, the look, the page's header, and what happens on an error."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ufim.ui.state.address import read_address, write_address
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.share import (
    copy_link_button,
    follow_waiting_link,
    show_notices,
    show_waiting_link,
    workspace_button,
)
from ufim.ui.widgets.text import say

_HERE = Path(__file__).parent


def show_app(pages: Sequence[Any]) -> None:
    """Draw the navigation, and run the page that the visitor is on."""
    logo = (_HERE / "logo.svg").read_text(encoding="utf-8")
    # Before the navigation, or the browser fetches the page's own icon from a font service.
    st.set_page_config(page_icon=logo, layout="wide")
    page = st.navigation(list(pages), position="top")
    st.set_page_config(page_title=f"{page.title} · ufim")
    st.logo(logo)
    st.html(_HERE / "page.css")
    st.html(_HERE / "navigation.css")
    show_page(page.url_path or "start", page.run)


def show_page(name: str, draw: Callable[[], Any]) -> None:
    """Take the state from the address if that is new, draw the page, and put the state back in the address."""
    has_data = read_address(name)
    follow_waiting_link()
    share = st.container(horizontal=True, vertical_alignment="center", width="content", wrap=False, key="share")
    with share:
        copy_link_button()
    notices = st.container()
    if has_data:
        with plain_errors():
            draw()
        follow_waiting_link()
        write_address()
    with share:
        workspace_button()
    with notices:
        show_notices()
        show_waiting_link()


def header(title: str, summary: str) -> DeltaGenerator:
    """A page's one-line header. Returns the container at its right end, for a few controls with collapsed labels."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.html(f'<div class="ufim-title"><h1>{escape(title)}</h1><span>{escape(summary)}</span></div>')
    return row.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", width="content")


def chart(figure: Any, key: str) -> None:
    """Show a figure from `ufim.figures`."""
    # Plotly's toolbar can offer to send a chart to its cloud, so its buttons are listed, not inherited.
    config = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}
    st.plotly_chart(figure, key=key, config=config)


def show_crash(error: Exception) -> bool:
    """Show a message in place of the traceback of a bug, which goes to the server's terminal."""
    if isinstance(error, MemoryError):
        say("The server has too little memory for this. Raise the threshold, or use less data.", "error")
    else:
        say("Something went wrong in ufim itself. Your data is still loaded; the terminal has the details.", "crash")
    return True
