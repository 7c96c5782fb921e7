"""A result as a table, a page at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import streamlit as st

from ufim.figures.style import item_colour, tint
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.ui.jobs import run_job, with_progress
from ufim.ui.widgets.messages import with_labels
from ufim.ui.widgets.text import say

PAGE_ROWS = 500
PERCENT = "%.3g%%"
"""For shares times 100. Streamlit's own percent format shows a rare itemset as 0%."""
_LETTER_PIXELS, _CHIP_PIXELS = 6, 20
_WIDEST = 440

_HEADINGS = {
    "expected_support": ("Expected support", "%.6g", "How many transactions hold the itemset, on average."),
    "support": ("Share", PERCENT, "Expected support, as a share of all transactions."),
    "length": ("Items", "%d", "How many items the itemset has."),
    "frequent_probability": ("P(frequent)", "%.4f", "The probability that its true support reaches the minimum count."),
    "probabilistic_support": ("Prob. support", "%d", "The highest count that it reaches with probability τ or more."),
    "upper_bound": ("Upper bound", "%.6g", "The true expected support is no higher than this."),
}
_ORDERS = {
    "Highest support first": lambda found: np.arange(len(found)),
    "Lowest support first": lambda found: np.arange(len(found))[::-1],
    "Longest first": lambda found: np.argsort(-found.lengths.astype(np.int16), kind="stable"),
    "Shortest first": lambda found: np.argsort(found.lengths.astype(np.int16), kind="stable"),
}


def result_table(
    found: Itemsets, key: str, *, probabilities: bool = False, height: int = 430, widest: int = _WIDEST
) -> tuple[str, ...] | None:
    """Show the itemsets, and return the one whose row is selected. `probabilities` adds the probabilistic columns."""
    table, footer = st.container(), st.container(horizontal=True, vertical_alignment="center")
    order, page = next(iter(_ORDERS)), 1
    if len(found) > PAGE_ROWS:
        with footer:
            order = st.selectbox("Order", _ORDERS, key=f"{key}-order", label_visibility="collapsed", width=190)
            page = page_picker(len(found), f"{key}-page-{len(found)}")

    def rows(progress: Progress) -> tuple[Itemsets, Any]:
        shown = found.take(_ORDERS[order](found)[(page - 1) * PAGE_ROWS :][:PAGE_ROWS])
        frame = with_progress(shown, progress).to_polars(probabilities=probabilities)
        # What follows from the other columns comes last, where a narrow table may hide it.
        return shown, frame.drop("support", "length").with_columns(frame["support"] * 100, frame["length"])

    with table:
        shown, frame = run_job(f"{key}-rows", (found, order, page, probabilities), rows)
        columns = {
            name: st.column_config.NumberColumn(label, format=form, help=help)
            for name, (label, form, help) in _HEADINGS.items()
        }
        # A selection is a row number, which means nothing in another table.
        table_key = f"{key}-{hash((shown.item_ids.tobytes(), shown.offsets.tobytes()))}"
        picked = st.dataframe(
            frame,
            column_config={"itemsets": itemsets_column("Itemset", shown, widest), **columns},
            hide_index=True,
            height=height if len(shown) * 30 + 36 > height else "content",
            row_height=30,
            on_select=lambda: _tick_clicked_row(table_key),
            selection_mode=["single-row", "single-cell"],
            key=table_key,
        ).selection["rows"]
    return shown[picked[0]] if picked else None


def _tick_clicked_row(key: str) -> None:
    """A table keeps a selected cell and a ticked row apart. Only the tick may stay, or the two could disagree."""
    if cells := st.session_state[key]["selection"]["cells"]:
        st.session_state[key] = {"selection": {"rows": [cells[0][0]], "cells": []}}


def page_picker(total: int, key: str) -> int:
    """Which page of a long table to show, counted from 1."""
    page = st.pagination(-(-total // PAGE_ROWS), key=key, max_visible_pages=1)
    say(f"{(page - 1) * PAGE_ROWS + 1:,} to {min(page * PAGE_ROWS, total):,} of {total:,}", "quiet")
    return page


def items_column(label: str, names: Iterable[str], width: int | None = None) -> Any:
    """A table column that shows lists of these items, each in its own colour."""
    names = sorted(names)
    colours = [tint(item_colour(name), 0.3) for name in names]
    return st.column_config.MultiselectColumn(label, width=width, options=names, color=colours or None)


def itemsets_column(label: str, itemsets: Itemsets, widest: int = _WIDEST) -> Any:
    """`items_column`, as wide as these itemsets need."""
    listed = list(itemsets)
    pixels = [sum(_LETTER_PIXELS * len(name) + _CHIP_PIXELS for name in names) for names in listed]
    return items_column(label, set().union(*listed), min(widest, max([100, *pixels]) + _CHIP_PIXELS))


def show_notes(found: Itemsets) -> None:
    """What a reader should know of a result, including what to try when it is empty."""
    if found.approximate:
        say(f"{found.algorithm} is approximate: it may miss itemsets, or report some that are not frequent.", "warning")
    for note in found.notes:
        say(with_labels(note), "quiet" if len(found) else "note")
    if not len(found) and found.task.query.min_probability:
        say("A lower τ also lets more itemsets through.", "quiet")
