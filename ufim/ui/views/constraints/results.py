"""The valid frequent itemsets, and how a bound changes them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from ufim.analysis.bounds import deciding, is_true_or_false, satisfying
from ufim.analysis.loosening import smallest_loosening
from ufim.figures import constraints as figures
from ufim.formats.writing import attribute_column
from ufim.model.arrays import Values
from ufim.model.constraints import QUANTIFIERS, Count
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.predicates import leaves
from ufim.model.task import Task
from ufim.model.where import Formula, with_leaf, without_not
from ufim.model.words import number
from ufim.ui.jobs import cached, cached_mine, run_job
from ufim.ui.state import Dataset
from ufim.ui.views.constraints.comparing import COMPARE, last_change, show_change, show_comparison
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.inspector import inspector
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import result_table, show_notes
from ufim.ui.widgets.switch import open_tab
from ufim.ui.widgets.text import facts, say


def results_view(data: Dataset, task: Task) -> None:
    choices = data.choices.constraints
    found, frequent = _valid(task), unconstrained(task)
    headline = {"valid and frequent": f"{len(found):,}"}
    if frequent is not None:
        headline[f"of the {len(frequent):,} frequent: the selectivity"] = selectivity(len(found), frequent)
    if change := last_change(found):
        headline |= {"entered": f"{len(change.only_left):,}", "left": f"{len(change.only_right):,}"}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        facts(headline)
        toolbar = st.container(horizontal=True, width="content")
    result_downloads(toolbar, data, found, task.query.keywords())
    with st.container():
        if not task.parts:
            say("With no constraint, every frequent itemset is valid. Add one on the left.", "note")
        else:
            if not len(found):
                _loosening(data, task)
            _plots(task, choices.focus, frequent)
    part, tab = open_tab(["Itemsets", "Entered and left", COMPARE, "Why, or why not"], choices, "part")
    with tab:
        if part == "Itemsets":
            height = 216 if task.parts else 430
            itemsets, items = st.columns([1.7, 1])
            with itemsets:
                picked = result_table(found, "constraints", height=height, widest=300) if len(found) else None
                show_notes(found)
            with items:
                _item_table(found, picked, height)
            if picked:
                inspector(found, picked, choices, "constraints-row")
        elif part == "Entered and left":
            show_change(change)
        elif part == COMPARE:
            show_comparison(found, data.choices)
        else:
            inspector(found, None, choices, "constraints")


def removals(task: Task) -> list[str]:
    """For each part, in words: how many frequent itemsets it removes on its own."""
    if not task.parts or not (frequent := unconstrained(task)):
        return [""] * len(task.parts)
    kept = (
        cached("constraints-kept", (frequent, part), partial(_kept, frequent, part), keep=32) for part in task.parts
    )
    return [f"Alone, it removes {len(frequent) - count:,} of {len(frequent):,}." for count in kept]


def _kept(frequent: Itemsets, part: Formula) -> int:
    return int(satisfying(frequent, [part]).sum())


def _valid(task: Task) -> Itemsets:
    return cached_mine(task.db, task.query.keywords(), "constraints-valid")


def unconstrained(task: Task) -> Itemsets | None:
    """The answer without the constraint, unless that is too large."""
    try:
        return cached_mine(task.db, {"min_count": task.min_count}, "constraints-frequent")
    except UfimError:
        return None


def selectivity(count: int, frequent: Itemsets) -> str:
    return f"{number(round(100 * count / len(frequent), 1))}%" if len(frequent) else "–"


def _loosening(data: Dataset, task: Task) -> None:
    question = (task.db, task.query)
    if loosening := run_job("constraints-loosening", question, lambda progress: smallest_loosening(task, progress)):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(f"No itemset is left. {loosening}", "warning")
            st.button("Make that change", on_click=setattr, args=(data.question, "where", loosening.where))


def _plots(task: Task, at: int, frequent: Itemsets | None) -> None:
    if frequent is None:
        say(
            "Without the constraint there are too many itemsets to plot. A higher minsup brings the plots back.", "note"
        )
    elif len(frequent):
        formula = without_not(task.where)
        listed = leaves(formula)
        # A quantifier has no bound to move, so the plots prefer the nearest comparison that has one.
        at = min(range(len(listed)), key=lambda place: (listed[place].function in QUANTIFIERS, abs(place - at)))
        focus = listed[at]
        focus = focus.as_count() if isinstance(focus, Count) else focus
        question = (frequent, with_leaf(formula, at, replace(focus, bound=0)))
        decided, others = cached("constraints-rest", question, lambda: deciding(frequent, formula, at))
        left, right = st.columns(2)
        with left:
            chart(figures.sweep_figure(decided, focus, others), "sweep")
        with right:
            chart(figures.aggregate_figure(frequent, task, focus), "aggregate")


def _item_table(found: Itemsets, picked: Sequence[str] | None, height: int) -> None:
    """The frequent items, or those of the selected itemset, with the attributes that the constraint names first."""
    task, db = found.task, found.task.db
    ids = np.array(db.ids_of(picked)) if picked else np.flatnonzero(db.item_supports >= task.least_support)
    uses = np.bincount(found.item_ids, minlength=len(db.items))
    ids = ids[np.lexsort((-db.item_supports[ids], -uses[ids]))]
    names = sorted(db.attributes, key=lambda name: name not in str(task.where))
    # Columns go by place, as an attribute may have any name.
    columns = {
        "Item": pl.Series(db.names_of(ids), dtype=pl.String),
        **{str(at): _as_shown(db.attributes[name]).gather(ids) for at, name in enumerate(names)},
        "In itemsets": uses[ids],
    }
    headings = {str(at): st.column_config.Column(name) for at, name in enumerate(names)}
    height_or_less: Any = height if 30 * len(ids) + 36 > height else "content"
    st.dataframe(pl.DataFrame(columns), column_config=headings, hide_index=True, row_height=30, height=height_or_less)


def _as_shown(column: Values) -> pl.Series:
    return attribute_column(column).cast(pl.Boolean) if is_true_or_false(column) else attribute_column(column)
