"""Put a question to the loaded data; browse, inspect and export the answer."""

import streamlit as st

from ufim.model.words import counted
from ufim.ui import state
from ufim.ui.jobs import cached_mine
from ufim.ui.views.itemsets import results
from ufim.ui.views.itemsets.cutoff_comparison import cutoff_view
from ufim.ui.views.itemsets.rules import rules_view
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.page import header
from ufim.ui.widgets.query_controls import query_controls

TABS = ["Table", *results.FIGURES, "Rules", "What the uncertainty is worth"]
FEWER = "Raise the threshold, add a constraint, or ask for fewer with maximal, top or max_len."

data = state.loaded()
size = f"{counted(len(data.db), 'transaction')}, {counted(len(data.db.items), 'item')}"
toolbar = header("Itemsets", f"{data.title}: {size}")
left, right = st.columns([1, 3.55], gap="medium")
with left:
    keywords = query_controls(data)

with right, plain_errors(FEWER):
    found = cached_mine(data.db, keywords)
    chosen, shown = results.headline(data, found)
    probabilities = "min_probability" in keywords and results.probability_toggle(toolbar)
    show_equivalent(toolbar, data, keywords)
    result_downloads(toolbar, shown, "itemsets", probabilities=probabilities)

    table, *figures, rules, worth = st.tabs(TABS, key="itemsets-view", on_change="rerun")
    if table.open:
        with table:
            results.table_view(data, found, shown, probabilities)
    for tab, name in zip(figures, results.FIGURES, strict=True):
        if tab.open and len(shown):
            with tab:
                results.figure_view(name, shown)
    if rules.open:
        with rules, plain_errors():
            rules_view(data, keywords, found, chosen)
    if worth.open:
        with worth, plain_errors("That is after the cut. Raise the cut, or the threshold."):
            cutoff_view(keywords, found, chosen)
