"""The data sets that the server holds for this browser."""

import streamlit as st

from ufim.ui import state
from ufim.ui.server import browsers
from ufim.ui.state.tab import this_tab
from ufim.ui.widgets.text import say, section


def held_data() -> None:
    """Each can be made the loaded data again, or be taken off the server."""
    tab = this_tab()
    held = browsers.held(tab.browser)
    if held:
        section("Held for this browser")
    for key, data in reversed(held.items()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(data.title)
            if key != tab.state.loaded and st.button("Use", key=f"use-{key}"):
                state.use(key)
                st.rerun()
            if key in tab.browser.uploads and st.button("Remove", type="tertiary", key=f"remove-{key}"):
                browsers.drop(tab.browser, key)
                tab.state.datasets.pop(key, None)
                st.rerun()
