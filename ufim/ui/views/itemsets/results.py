"""The Itemsets page's headline, table and figures."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ufim.figures.lattice import result_lattice
from ufim.figures.matrix import itemset_matrix
from ufim.figures.network import item_network
from ufim.model.itemsets import Itemsets
from ufim.ui.jobs import cached
from ufim.ui.state import Dataset, bind
from ufim.ui.views.itemsets.filters import Filter, filter_controls
from ufim.ui.widgets.inspector import inspector
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import result_table, show_notes
from ufim.ui.widgets.text import facts, say

FIGURES: dict[str, tuple[Callable[[Itemsets], Any], str]] = {
    "Matrix": (itemset_matrix, "Each column is an itemset: its dots mark its items, and the bar above is its support."),
    "Network": (item_network, "Two items are linked when a frequent itemset holds both."),
    "Lattice": (result_lattice, "Each itemset is linked to its subsets, which are always at least as frequent."),
}


def headline(data: Dataset, found: Itemsets) -> tuple[Filter, Itemsets]:
    """The count beside the filter, and any notes. Returns the filter, and the itemsets that pass it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        count = st.container(width=330)
        chosen = filter_controls(data)
    shown = cached("filtered", (found, chosen), lambda: chosen.of(found))
    with count:
        among = "" if shown is found else f"of {len(found):,} "
        by = "" if found.algorithm == "auto" else f", by {found.algorithm}"
        facts({f"{among}itemset{'s' * (len(found) != 1)}{by}": f"{len(shown):,}"})
    with st.container():
        show_notes(found)
        if len(found) and not len(shown):
            say("No itemset passes the filter. Clear it, or lower the threshold.", "note")
    return chosen, shown


def probability_toggle(data: Dataset, toolbar: Any) -> bool:
    """Each itemset's probability of being frequent, and its probabilistic support, in the table and the downloads."""
    return bool(toolbar.toggle("Probability columns", **bind(data.choices.itemsets, "probability_columns")))


def table_view(data: Dataset, found: Itemsets, shown: Itemsets, probabilities: bool) -> None:
    """The table, beside the inspector. Columns that the visitor has asked for get room from both."""
    crowded = probabilities or bool(found.task.constraints)
    rows, side = st.columns([2.4 if crowded else 1.85, 1])
    with rows:
        picked = result_table(
            shown, "itemsets", probabilities=probabilities, height=460, widest=350 if crowded else 400
        )
    with side:
        inspector(found, picked, data.choices.itemsets, "itemsets")


def figure_view(name: str, shown: Itemsets) -> None:
    draw, meaning = FIGURES[name]
    chart(cached(name, shown, lambda: draw(shown)), name)
    say(meaning, "quiet")
