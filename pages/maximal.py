"""Probabilistic support, the PMFIT search, and the maximal itemsets."""

import streamlit as st

from ufim.ui import maximal_views as views
from ufim.ui.distribution_view import distribution_view
from ufim.ui.frame import header
from ufim.ui.state import example_or_mine

EXAMPLES = ["li-figure-3", "li-figure-1", "garage", "wildlife"]
VIEWS = {
    "Lesson": views.lesson_view,
    "Distribution": distribution_view,
    "Browse": views.browser_view,
    "Expected or probable": views.definitions_view,
    "Estimate or exact": views.estimate_view,
}

top = header("Maximal", "Probably frequent, and part of nothing longer that is.")
data = example_or_mine(EXAMPLES, "maximal", top)
row = st.container(horizontal=True, vertical_alignment="center")
name = row.segmented_control(
    "View",
    VIEWS,
    default="Lesson",
    required=True,
    key="maximal-view",
    persist_state="session",
    label_visibility="collapsed",
    help="PMFIM step by step, one itemset's support, the maximal itemsets of any data, and two comparisons.",
)
VIEWS[name](data, top, row.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"))
