"""The valid frequent itemsets, and how a bound changes them."""

import streamlit as st

from ufim.analysis.bounds import satisfying
from ufim.analysis.comparisons import Comparison, compare
from ufim.figures import constraints as figures
from ufim.model.constraints import Constraint
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.task import Task
from ufim.model.words import number
from ufim.ui.jobs import cached, cached_mine
from ufim.ui.state import Dataset
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.inspector import inspector
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import result_table, show_notes
from ufim.ui.widgets.switch import open_tab
from ufim.ui.widgets.text import facts, say


def results_view(data: Dataset, task: Task, focus: Constraint | None) -> None:
    choices = data.choices.constraints
    found, frequent = _valid(task), unconstrained(task)
    before = _result_before(found)
    headline = {"valid and frequent": f"{len(found):,}"}
    if frequent is not None:
        headline[f"of the {len(frequent):,} frequent: the selectivity"] = selectivity(len(found), frequent)
    change = None if before is None else cached("constraints-change", (found, before), lambda: compare(found, before))
    if change:
        headline |= {"entered": f"{len(change.only_left):,}", "left": f"{len(change.only_right):,}"}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        facts(headline)
        toolbar = st.container(horizontal=True, width="content")
    result_downloads(toolbar, data, found, task.query.keywords())
    with st.container():
        if focus:
            _plots(task, focus, frequent)
        else:
            say("With no constraint, every frequent itemset is valid. Add one on the left.", "note")
    part, tab = open_tab(["Itemsets", "Entered and left", "Why, or why not"], choices, "part")
    with tab:
        if part == "Itemsets":
            if picked := result_table(found, "constraints", height=216 if focus else 430):
                inspector(found, picked, choices, "constraints-row")
            show_notes(found)
        elif part == "Entered and left":
            _changes(change)
        else:
            inspector(found, None, choices, "constraints")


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


def _plots(task: Task, focus: Constraint, frequent: Itemsets | None) -> None:
    if frequent is None:
        say(
            "Without the constraint there are too many itemsets to plot. A higher minsup brings the plots back.", "note"
        )
    elif len(frequent):
        others = tuple(each for each in task.constraints if each != focus)
        rest = cached("constraints-rest", (frequent, others), lambda: frequent.take(satisfying(frequent, others)))
        left, right = st.columns(2)
        with left:
            chart(figures.sweep_figure(rest, focus), "sweep")
        with right:
            chart(figures.aggregate_figure(frequent, task, focus), "aggregate")


def _result_before(found: Itemsets) -> Itemsets | None:
    """The answer to the last different question on this data."""
    history: list[Itemsets] = cached("constraints-history", found.task.db, list)
    if not history or history[-1].task.query != found.task.query:
        history[:] = [*history[-1:], found]
    return history[0] if len(history) > 1 else None


def _changes(change: Comparison | None) -> None:
    if change is None:
        say("Move a bound or change minsup, and this lists the itemsets that entered and those that left.", "note")
        return
    query = change.only_right.task.query
    sides = {title: each for title, each in (("Entered", change.only_left), ("Left", change.only_right)) if len(each)}
    since = f"since {query.where or 'no constraint'} at minsup {number(query.min_count or 0)}"
    if not sides:
        say(f"The itemsets have not changed {since}.", "note")
        return
    for column, (title, itemsets) in zip(st.columns(len(sides)), sides.items(), strict=True):
        with column:
            say(f"{title}: {len(itemsets):,}, {since}", "quiet")
            result_table(itemsets, f"constraints-{title}", height=186)
