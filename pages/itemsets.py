"""Put a question to the loaded data; browse, inspect and export the answer."""

import streamlit as st

from ufim.model.words import counted
from ufim.ui import itemset_views as views
from ufim.ui import state
from ufim.ui.downloads import result_downloads
from ufim.ui.equivalent import show_equivalent
from ufim.ui.frame import header
from ufim.ui.messages import plain_errors
from ufim.ui.question import question_controls
from ufim.ui.rules_view import rules_view
from ufim.ui.running import mined
from ufim.ui.worth_view import worth_view

TABS = ["Table", *views.FIGURES, "Rules", "What the uncertainty is worth"]
FEWER = "Raise the threshold, add a constraint, or ask for fewer with maximal, top or max_len."

data = state.loaded()
size = f"{counted(len(data.db), 'transaction')}, {counted(len(data.db.items), 'item')}"
room = header("Itemsets", f"{data.title}: {size}")
left, right = st.columns([1, 3.55], gap="medium")
with left:
    keywords = question_controls(data)

with right, plain_errors(FEWER):
    found = mined(data.db, keywords)
    chosen, shown = views.headline(data, found)
    probabilities = "min_probability" in keywords and views.probability_toggle(room)
    show_equivalent(room, data, keywords)
    result_downloads(room, shown, "itemsets", probabilities=probabilities)

    table, *figures, rules, worth = st.tabs(TABS, key="itemsets-view", on_change="rerun")
    if table.open:
        with table:
            views.table_view(data, found, shown, probabilities)
    for tab, name in zip(figures, views.FIGURES, strict=True):
        if tab.open and len(shown):
            with tab:
                views.figure_view(name, shown)
    if rules.open:
        with rules, plain_errors():
            rules_view(data, keywords, found, chosen)
    if worth.open:
        with worth, plain_errors("That is after the cut. Raise the cut, or the threshold."):
            worth_view(keywords, found, chosen)
