"""Put a question to the loaded data; browse, inspect and export the answer."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ufim.figures.lattice import result_lattice
from ufim.figures.matrix import itemset_matrix
from ufim.figures.network import item_network
from ufim.model.words import counted
from ufim.ui import state
from ufim.ui.downloads import result_downloads
from ufim.ui.equivalent import show_equivalent
from ufim.ui.filtering import filter_controls
from ufim.ui.frame import chart, header
from ufim.ui.inspector import inspector
from ufim.ui.messages import plain_errors
from ufim.ui.question import question_controls
from ufim.ui.results import result_table, show_notes
from ufim.ui.rules_view import rules_view
from ufim.ui.running import mined, remember
from ufim.ui.text import facts, say
from ufim.ui.worth_view import worth_view

FIGURES: dict[str, tuple[Callable, str]] = {
    "Matrix": (itemset_matrix, "Each column is an itemset: its dots mark its items, and the bar above is its support."),
    "Network": (item_network, "Two items are linked when a frequent itemset holds both."),
    "Lattice": (result_lattice, "Each itemset is linked to its subsets, which are always at least as frequent."),
}

data = state.loaded()
room = header(
    "Itemsets", f"{data.title}: {counted(len(data.db), 'transaction')}, {counted(len(data.db.items), 'item')}"
)
left, right = st.columns([1, 3.55], gap="medium")
with left:
    keywords = question_controls(data)

with right, plain_errors("Raise the threshold, add a constraint, or ask for fewer with maximal, top or max_len."):
    found = mined(data.db, keywords)
    with st.container(horizontal=True, vertical_alignment="center"):
        count = st.container(width=330)
        chosen = filter_controls(data)
    shown = remember("filtered", (found, chosen), lambda: chosen.of(found))
    with count:
        among = "" if shown is found else f"of {len(found):,} "
        facts({f"{among}itemset{'s' * (len(found) != 1)}, by {found.algorithm}": f"{len(shown):,}"})
    with st.container():
        show_notes(found)
        if len(found) and not len(shown):
            say("No itemset passes the filter. Clear it, or lower the threshold.", "note")

    names = ["Table", *FIGURES, "Rules", "What the uncertainty is worth"]
    table, *figures, rules, worth = st.tabs(names, key="itemsets-view", on_change="rerun")
    probabilities = "min_probability" in keywords and room.toggle(
        "Probability columns",
        key="probability-columns",
        persist_state="session",
        help="Add each itemset's probability of being frequent, and its probabilistic support, to the table and the "
        "downloads. They take a little longer to compute.",
    )
    show_equivalent(room, data, keywords)
    result_downloads(room, shown, "itemsets", probabilities=probabilities)

    if table.open:
        rows, side = table.columns([1.85, 1])
        with rows:
            picked = result_table(shown, "itemsets", probabilities=probabilities, height=490)
        with side:
            inspector(found, picked, f"itemsets-{data.key}")
    for tab, (name, (draw, meaning)) in zip(figures, FIGURES.items(), strict=True):
        if tab.open and len(shown):
            with tab:
                chart(remember(name, shown, partial(draw, shown)), name)
                say(meaning, "quiet")
    if rules.open:
        with rules, plain_errors():
            rules_view(data, keywords, found, chosen)
    if worth.open:
        with worth, plain_errors():
            worth_view(keywords, found, chosen)
