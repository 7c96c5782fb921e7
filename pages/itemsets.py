"""Put a question to the loaded data; browse, inspect and export the answer."""

import streamlit as st

from ufim.model.words import counted
from ufim.ui import state
from ufim.ui.jobs import cached_mine
from ufim.ui.views.itemsets import results
from ufim.ui.views.itemsets.cutoff_comparison import cutoff_view
from ufim.ui.views.itemsets.groups import groups_view
from ufim.ui.views.itemsets.rules import rules_view
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.page import header
from ufim.ui.widgets.query_controls import query_controls
from ufim.ui.widgets.switch import open_tab

TABS = ["Table", "Summary", "Groups", *results.FIGURES, "Rules", "What the uncertainty is worth"]
FEWER = "Raise the threshold, add a constraint, or ask for fewer with maximal, top or max_len."

data = state.loaded()
size = f"{counted(len(data.db), 'transaction')}, {counted(len(data.db.items), 'item')}"
toolbar = header("Itemsets", f"{data.title}: {size}")
left, right = st.columns([1, 3.55], gap="medium")
with left:
    keywords = query_controls(data)

with right, plain_errors(FEWER):
    found = cached_mine(data.db, keywords)
    findings = results.headline(data, found, keywords)
    probabilities = "min_probability" in keywords and results.probability_toggle(data, toolbar)
    flags = findings.flags | {"probabilities": probabilities}
    show_equivalent(toolbar, data, flags)
    result_downloads(toolbar, data, findings.shown, flags)

    view, tab = open_tab(TABS, state.current().itemsets, "view")
    with tab, plain_errors("That is after the cut. Raise the cut, or the threshold."):
        if view == "Table":
            results.table_view(data, findings, probabilities)
        elif view == "Summary":
            results.summary_view(data, findings)
        elif view == "Groups":
            groups_view(data, keywords, findings)
        elif view == "Rules":
            rules_view(data, keywords, findings)
        elif view not in results.FIGURES:
            cutoff_view(data.choices.itemsets, keywords, found, findings.chosen)
        elif len(findings.shown):
            results.figure_view(view, findings)
