"""Copy link and Save workspace, and what a page says about links and lost uploads."""

from pathlib import Path

import streamlit as st

from ufim.reports.recipe import file_stem
from ufim.ui.state import current
from ufim.ui.state.address import link_source
from ufim.ui.state.datasets import held_key
from ufim.ui.state.tab import Link, this_tab
from ufim.ui.state.workspaces import data_to_save, workspace_of
from ufim.ui.widgets.downloads import save_button
from ufim.ui.widgets.text import say

_SCRIPT = Path(__file__).with_name("copy_link.js").read_text(encoding="utf-8")
_MOST_QUOTED = 120


def copy_link_button() -> None:
    html = '<button class="ufim-copy" type="button" aria-live="polite">Copy link</button>'
    component = st.components.v2.component("ufim_copy_link", html=html, js=_SCRIPT, isolate_styles=False)
    component(key="copy-link", width="content")


def workspace_button() -> None:
    tab = this_tab()
    name = f"{file_stem(data_to_save(tab).name)}.ufim"
    help = "One file with the data and all your choices. Open it on the Data page, with ufim open, or from Python."
    save_button("Save workspace", lambda: workspace_of(tab).to_bytes(), name, "share", help, type="tertiary")


def show_notices() -> None:
    """Each is said once."""
    tab = this_tab()
    while tab.browser.losses:
        say(tab.browser.losses.pop(0), "warning")
    if tab.unusable:
        parts = (" ".join(each[:_MOST_QUOTED].split()) + "…" * (len(each) > _MOST_QUOTED) for each in tab.unusable)
        say(f"This is as much as could be opened. Left out: {'; '.join(parts)}.", "warning")
        tab.unusable.clear()


def follow_waiting_link() -> None:
    """Go on to a link's view as soon as its data has been loaded."""
    tab = this_tab()
    if tab.waiting_link and held_key(_needed(tab.waiting_link)):
        go_to(tab.waiting_link)


def show_waiting_link() -> None:
    """Which data a link needs, until it is loaded or the visitor gives the link up."""
    tab = this_tab()
    if (link := tab.waiting_link) is None:
        return
    title, loaded = _needed(link).rpartition("~")[0], current().loaded
    tables = link_source(link).get("attributes")
    attributes = f", with the attributes in {str(tables).strip('[]')[:_MOST_QUOTED]}" if tables else ""
    is_near = "~" in loaded and loaded != tab.loaded_before_link
    advice = (
        "What you have loaded is not the same: its content, its attributes or the way it was read differs."
        if is_near
        else "A link never carries data. Load it on the Data page, and the link's view opens."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        say(f"The link needs “{title[:_MOST_QUOTED]}”{attributes}. {advice}", "note")
        if tab.page != "data" and st.button("Load it", type="primary"):
            st.switch_page("pages/data.py")
        if is_near and st.button("Open the view with this data", type="primary"):
            go_to(Link(link.page, link.parameters | {"data": [loaded]}))
        if st.button("Go on without it"):
            tab.waiting_link = None
            st.rerun()


def go_to(link: Link) -> None:
    tab = this_tab()
    tab.next_link, tab.waiting_link = link, None
    st.switch_page(f"pages/{link.page}.py")


def _needed(link: Link) -> str:
    return link.parameters["data"][-1]
