"""The maximal itemsets of data of any size."""

from functools import partial
from typing import Any

import streamlit as st

from ufim.analysis.maximal import border_around, covered_subsets
from ufim.figures.matrix import itemset_matrix
from ufim.figures.maximal import border_figure, compression_figure
from ufim.figures.style import shown_of
from ufim.model.errors import TooManyItemsets
from ufim.model.itemsets import Itemsets
from ufim.model.words import braces, number
from ufim.ui.jobs import ITEMSET_LIMIT, cached, cached_mine
from ufim.ui.state import Dataset, bind
from ufim.ui.state.fields import MaximalChoices
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.min_probability import minsup_and_tau
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import PAGE_ROWS, result_table, show_notes
from ufim.ui.widgets.switch import open_tab
from ufim.ui.widgets.text import facts, say

_PARTS = ("Matrix", "Subsets covered", "Border", "Compression")


def browser_view(data: Dataset, header_bar: Any, toolbar: Any) -> None:
    keywords = minsup_and_tau(data, toolbar)
    flags = keywords | {"maximal": True, "holding": data.choices.maximal.holding, "probabilities": True}
    show_equivalent(header_bar, data, flags)
    maximal = cached_mine(data.db, keywords | {"maximal": True}, "maximal")
    show_notes(maximal)
    if not len(maximal):
        return
    try:
        frequent = cached_mine(data.db, keywords, "maximal-frequent")
    except TooManyItemsets:
        frequent = None
    total, over = (ITEMSET_LIMIT, "over ") if frequent is None else (len(frequent), "")
    facts(
        {
            "maximal itemsets": f"{len(maximal):,}",
            "frequent ones, which they cover": f"{over}{total:,}",
            "times fewer": f"{over}{number(round(total / len(maximal), 1))}",
            "items in the longest": f"{maximal.lengths.max()}",
        }
    )
    left, right = st.columns([1.1, 1], gap="medium")
    with left:
        wanted = tuple(item_picker("Search by item", data.db, **bind(data.choices.maximal, "holding")))
        shown = cached("maximal-search", (maximal, wanted), lambda: maximal.take(maximal.containing(wanted)))
        if not len(shown):
            say("No maximal itemset holds these items, so together they are not frequent. Remove one.", "note")
            return
        result_downloads(toolbar, data, shown, flags)
        picked = result_table(shown, "maximal", probabilities=True, height=440, widest=330)
        names = picked or shown[int(shown.lengths.argmax())]
    with right:
        _details(data.choices.maximal, maximal, shown, names, frequent)


def _details(
    choices: MaximalChoices, maximal: Itemsets, shown: Itemsets, names: tuple[str, ...], frequent: Itemsets | None
) -> None:
    part, tab = open_tab(_PARTS, choices, "part")
    with tab:
        if part == "Matrix":
            chart(itemset_matrix(shown, singles=True), "maximal-matrix")
        elif part == "Subsets covered":
            covered = cached("maximal-subsets", (maximal, names), partial(covered_subsets, maximal, names, PAGE_ROWS))
            count = shown_of(len(covered), 2 ** len(names) - 1, "subsets")
            say(f"{count} of {braces(names)}, each of them frequent. Select a row on the left for another.", "quiet")
            result_table(covered, "maximal-subsets", probabilities=True, height=410, widest=330)
        elif part == "Border":
            say(f"Where frequent ends, around {braces(names)}. Select a row on the left for another.", "quiet")
            chart(border_figure(*border_around(maximal, names)), "maximal-border")
        elif frequent is None:
            say("There are too many frequent itemsets to count them by length. Raise minsup to see this.", "note")
        else:
            chart(compression_figure(maximal, frequent), "maximal-compression")
