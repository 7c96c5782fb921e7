"""Put a question to the loaded data; browse, inspect and export the answer."""

from dataclasses import asdict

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
from ufim.ui.widgets.switch import open_tab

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
    probabilities = "min_probability" in keywords and results.probability_toggle(data, toolbar)
    flags = keywords | asdict(chosen) | {"probabilities": probabilities}
    show_equivalent(toolbar, data, flags)
    result_downloads(toolbar, data, shown, flags)

    view, tab = open_tab(TABS, state.current().itemsets, "view")
    with tab:
        if view == "Table":
            results.table_view(data, found, shown, probabilities)
        elif view == "Rules":
            with plain_errors():
                rules_view(data, keywords, found, chosen)
        elif view not in results.FIGURES:
            with plain_errors("That is after the cut. Raise the cut, or the threshold."):
                cutoff_view(data.choices.itemsets, keywords, found, chosen)
        elif len(shown):
            results.figure_view(view, shown)
