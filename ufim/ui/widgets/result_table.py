"""A result as a table, a page at a time."""

from collections.abc import Iterable, Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import streamlit as st

from ufim.analysis.p_values import FALSE_DISCOVERY_RATE
from ufim.figures.style import item_colour, tint
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.ui.jobs import run_job, with_progress
from ufim.ui.widgets.messages import with_labels
from ufim.ui.widgets.text import say

PAGE_ROWS = 500
PERCENT = "%.3g%%"
"""For shares times 100. Streamlit's own percent format shows a rare itemset as 0%."""
_LETTER_PIXELS, _CAPITAL_PIXELS, _CHIP_PIXELS = 6.2, 7.8, 22
_LINE_PIXELS, _MOST_LINES = 27, 4
_WIDEST = 440

_HEADINGS = {
    "expected_support": ("Expected support", "%.6g", "How many transactions hold the itemset, on average."),
    "support": ("Share", PERCENT, "Expected support, as a share of all transactions."),
    "length": ("Items", "%d", "How many items the itemset has."),
    "frequent_probability": ("P(frequent)", "%.4f", "The probability that its true support reaches the minimum count."),
    "probabilistic_support": ("Prob. support", "%d", "The highest count that it reaches with probability τ or more."),
    "lift": ("Lift", "%.2f", "Its expected support, over what chance would give it."),
    "lift_low": ("Lift from", "%.2f", "The lower end of the lift's 95% interval."),
    "lift_high": ("Lift to", "%.2f", "The upper end of the lift's 95% interval."),
    "chance_support": ("By chance", "%.5g", "The expected support that chance would give it."),
    "p_value": ("p", "%.2g", "The probability that chance alone gives such a result."),
    "q_value": ("q", "%.2g", "The share of false findings to expect, if you believe all rows up to this q."),
    "weak_share": ("Weak", "%.0f%%", "The share of its support that rests on scores under 0.5."),
    "gain": ("Gain", "%.5g", "The cells that it explains, and the itemsets above it do not."),
    "coverage": ("Explained", PERCENT, "The share of all cells that it and the itemsets above it explain."),
    "transactions": ("Transactions", "%d", "How many transactions the group has."),
    "support_low": ("Share from", PERCENT, "The lower end of the share's 95% interval."),
    "support_high": ("Share to", PERCENT, "The upper end of the share's 95% interval."),
    "ratio": ("Ratio", "%.2f", "Its share of this group, over its share of all the others."),
    "upper_bound": ("Upper bound", "%.6g", "The true expected support is no higher than this."),
}
_SHARES = ("support", "support_low", "support_high", "weak_share", "coverage")
_FIRST = ("itemsets", "group", "coverage", "expected_support", "ratio", "lift", "beats_chance", "weak_share")
_ORDERS = {
    "Highest support first": lambda found: np.arange(len(found)),
    "Lowest support first": lambda found: np.arange(len(found))[::-1],
    "Longest first": lambda found: np.argsort(-found.lengths.astype(np.int16), kind="stable"),
    "Shortest first": lambda found: np.argsort(found.lengths.astype(np.int16), kind="stable"),
}


def result_table(
    found: Itemsets,
    key: str,
    *,
    probabilities: bool = False,
    height: int = 430,
    widest: int = _WIDEST,
    is_sorted: bool = False,
) -> tuple[str, ...] | None:
    """Show the itemsets, and return the one whose row is selected. `probabilities` adds the probabilistic columns.

    Rows that the caller has sorted keep their order, and others can be given one.
    """
    table, footer = st.container(), st.container(horizontal=True, vertical_alignment="center")
    order, page = next(iter(_ORDERS)), 1
    if len(found) > PAGE_ROWS:
        with footer:
            if not is_sorted:
                order = st.selectbox("Order", _ORDERS, key=f"{key}-order", label_visibility="collapsed", width=190)
            page = page_picker(len(found), f"{key}-page-{len(found)}")

    def rows(progress: Progress) -> tuple[Itemsets, Any]:
        shown = found.take(_ORDERS[order](found)[(page - 1) * PAGE_ROWS :][:PAGE_ROWS])
        frame = with_progress(shown, progress).to_polars(probabilities=probabilities)
        frame = frame.with_columns(frame[name] * 100 for name in _SHARES if name in frame.columns)
        if "q_value" in frame.columns:
            beats = frame["q_value"] <= FALSE_DISCOVERY_RATE
            frame = frame.with_columns(beats_chance=beats.replace_strict({True: "✓ yes", False: "no"}, default=""))
        # What follows from the other columns comes last, where a narrow table may hide it.
        own = [name for name in frame.columns if name not in (*_FIRST, *shown.extra, "support", "length")]
        first = [name for name in _FIRST if name in frame.columns]
        if "group" in first:  # groups differ in size, so only their shares can be compared
            first[first.index("expected_support")] = "support"
        return shown, frame.select(*dict.fromkeys([*first, *own, *shown.extra, *frame.columns]))

    with table:
        shown, frame = run_job(f"{key}-rows", (found, order, page, probabilities), rows)
        columns = {
            name: st.column_config.NumberColumn(label, format=form, help=help)
            for name, (label, form, help) in _HEADINGS.items()
        }
        columns["group"] = st.column_config.TextColumn("Group")
        columns["beats_chance"] = st.column_config.TextColumn("Beats chance", help="Its q is 0.05 or less.")
        itemsets, row_height = itemsets_column("Itemset", shown, widest)
        # A selection is a row number, which means nothing in another table.
        table_key = f"{key}-{hash((shown.item_ids.tobytes(), shown.offsets.tobytes()))}"
        picked = st.dataframe(
            frame,
            column_config={"itemsets": itemsets, **columns},
            hide_index=True,
            placeholder="",
            height=height if len(shown) * row_height + 36 > height else "content",
            row_height=row_height,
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


def itemsets_column(label: str, itemsets: Iterable[Sequence[str]], widest: int = _WIDEST) -> tuple[Any, int]:
    """A table column that shows every item of these itemsets, each in its colour, and the row height that it needs.

    A cell hides what does not fit, so long itemsets wrap. Past a few lines, the column grows wider than `widest`.
    """
    listed = list(itemsets)
    names = sorted({name for each in listed for name in each})
    rows = [list(map(_chip_pixels, each)) for each in listed]
    width = max([100, *(max(min(sum(row), widest), *row) for row in rows)])
    while (lines := max((_lines(row, width) for row in rows), default=1)) > _MOST_LINES:
        width *= 1.2
    colours = [tint(item_colour(name), 0.3) for name in names]
    column = st.column_config.MultiselectColumn(
        label, width=int(width) + _CHIP_PIXELS, options=names, color=colours or None
    )
    return column, _LINE_PIXELS * lines + 3 * min(lines, 2)


def _chip_pixels(name: str) -> float:
    wide = sum(east_asian_width(letter) in "WF" for letter in name)
    return _CHIP_PIXELS + sum(_CAPITAL_PIXELS if letter.isupper() else _LETTER_PIXELS for letter in name) + 7 * wide


def _lines(chips: Sequence[float], width: float) -> int:
    lines, used = 1, 0.0
    for chip in chips:
        lines, used = (lines, used + chip) if used + chip <= width + 1 else (lines + 1, chip)
    return lines


def show_notes(found: Itemsets) -> None:
    """What a reader should know of a result, including what to try when it is empty."""
    if found.approximate:
        say(f"{found.algorithm} is approximate: it may miss itemsets, or report some that are not frequent.", "warning")
    for note in found.notes:
        say(with_labels(note), "quiet" if len(found) else "note")
    if not len(found) and found.task.query.min_probability:
        say("A lower τ also lets more itemsets through.", "quiet")
