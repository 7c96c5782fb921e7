"""The views of the Constraints page. Each is given the data, the task and the constraint in focus."""

from collections import Counter

import numpy as np
import streamlit as st

from ufim.analysis.bounds import meeting
from ufim.analysis.comparisons import Comparison, compare
from ufim.analysis.constraint_classes import class_story
from ufim.analysis.pruning import STRATEGIES, Fate, strategies, trials, visits
from ufim.figures import constraints as figures
from ufim.model.constraints import Constraint
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.constrained import pushed_constraint
from ufim.ui.jobs import cached, cached_mine, confirmed, run_job
from ufim.ui.state import Dataset
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.inspector import inspector
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import result_table, show_notes
from ufim.ui.widgets.text import facts, say

_MOST_LATTICE_ITEMS = 6


def results_view(data: Dataset, task: Task, focus: Constraint) -> None:
    found, frequent = _valid(task), _frequent(task)
    before = _result_before(found)
    headline = {"valid and frequent": f"{len(found):,}"}
    if frequent is not None:
        headline[f"of the {len(frequent):,} frequent: the selectivity"] = _share(len(found), frequent)
    change = None if before is None else cached("constraints-change", (found, before), lambda: compare(found, before))
    if change:
        headline |= {"entered": f"{len(change.only_left):,}", "left": f"{len(change.only_right):,}"}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        facts(headline)
        toolbar = st.container(horizontal=True, width="content")
    result_downloads(toolbar, found, "valid-itemsets")
    with st.container():
        _plots(task, focus, frequent)
    tabs = ["Itemsets", "Entered and left", "Why, or why not"]
    itemsets, changes, why = st.tabs(tabs, key="constraints-table", on_change="rerun")
    if itemsets.open:
        with itemsets:
            if picked := result_table(found, "constraints", height=216):
                inspector(found, picked, f"constraints-row-{data.key}")
            show_notes(found)
    if changes.open:
        with changes:
            _changes(change)
    if why.open:
        with why:
            inspector(found, None, f"constraints-{data.key}")


def classes_view(data: Dataset, task: Task, focus: Constraint) -> None:
    frequent = _frequent(task)
    if frequent is not None and not len(frequent):
        show_notes(frequent)
    for at, constraint in enumerate(task.constraints):
        story = class_story(constraint, task.db.attributes)
        with st.container(border=True):
            words, plot = st.columns([1, 1.3], gap="medium")
            with words:
                facts({f"is {story.name}": str(constraint)})
                say(f"{story.meaning} {story.why}")
                say(f"The order R goes by {story.direction} {constraint.attribute}. {story.shortcut}")
                if frequent:
                    kept = int(meeting(frequent, [constraint]).sum())
                    say(
                        f"Selectivity {_share(kept, frequent)}: "
                        f"on its own, it keeps {kept:,} of {len(frequent):,} frequent itemsets.",
                        "note",
                    )
                if len(task.constraints) > 1:
                    pushed = constraint == pushed_constraint(task)
                    say(
                        f"ACUF-growth {'orders its tree by this one' if pushed else 'checks this one on output'}.",
                        "quiet",
                    )
            with plot:
                chart(
                    figures.order_figure(task, constraint, height=400 if len(task.constraints) == 1 else 250),
                    f"order-{at}",
                )


def lattice_view(data: Dataset, task: Task, focus: Constraint) -> None:
    db = task.db
    commonest = np.argsort(-db.item_supports, kind="stable")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        able = strategies(task)
        algorithm = st.selectbox(
            "Search",
            able,
            len(able) - 1,
            STRATEGIES.__getitem__,
            width=170,
            help="Whose visits to mark. It runs on all the transactions, and on the chosen items alone.",
        )
        names = item_picker(
            "Items",
            db,
            default=sorted(db.names_of(commonest[: _MOST_LATTICE_ITEMS - 1])),
            max_selections=_MOST_LATTICE_ITEMS,
            key=f"lattice-items-{data.key}",
            persist_state="session",
            help="The lattice holds every itemset of these items, each linked to its subsets, so it doubles with each.",
        )
    if not names:
        say("Pick a few items to see their lattice.", "note")
        return
    if not confirmed("visits", db, task.query, "The search runs in plain Python, which takes some seconds."):
        return
    items = db.names_of(db.ids_of(names))
    seen = run_job(
        "constraints-visits",
        (db, task.query, items, algorithm),
        lambda progress: visits(Task(db.over(items), task.query), algorithm, progress),
    )
    fates = Counter(visit.fate for visit in seen.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        facts({fate.lower(): str(fates[fate]) for fate in Fate})
        if not fates[Fate.KEPT]:
            say("Lower minsup, loosen the constraint, or pick other items.", "note")
    chart(figures.pruning_lattice(seen), "lattice")


def strategies_view(data: Dataset, task: Task, focus: Constraint) -> None:
    if not confirmed("trials", task.db, task.query, "Each strategy runs in plain Python, which can take minutes."):
        return
    results = run_job("constraints-trials", (task.db, task.query), lambda progress: trials(task, progress))
    sizes = " or ".join(counted(size, "itemset") for size in {len(trial.found) for trial in results})
    say(f"{len(results)} published strategies, each run just now in plain Python. Each found {sizes}.")
    if not len(results[0].found):
        say("Lower minsup or loosen the constraint, to give them something to find.", "note")
    chart(figures.strategies_figure(results), "strategies")
    st.markdown(
        "- **Naive** is UF-growth, with every frequent itemset checked against the constraint afterwards.\n"
        "- **CBSChecking** checks each itemset before it compares its support with minsup, so it checks more of them.\n"
        "- **CBSComputing** checks first, and computes an invalid itemset's support only if it could be extended.\n"
        "- **U-FPS**, for min and max alone, checks each item once, and mines only from those that pass.\n"
        "- **ACUF-growth** orders its tree by the attribute, so that most verdicts follow without a check."
    )


def _valid(task: Task) -> Itemsets:
    return cached_mine(task.db, task.query.keywords(), "constraints-valid")


def _frequent(task: Task) -> Itemsets | None:
    """The answer without the constraint, unless that is too large."""
    try:
        return cached_mine(task.db, {"min_count": task.min_count}, "constraints-frequent")
    except UfimError:
        return None


def _share(count: int, frequent: Itemsets) -> str:
    return f"{number(round(100 * count / len(frequent), 1))}%" if len(frequent) else "–"


def _plots(task: Task, focus: Constraint, frequent: Itemsets | None) -> None:
    if frequent is None:
        say(
            "Without the constraint there are too many itemsets to plot. A higher minsup brings the plots back.", "note"
        )
    elif len(frequent):
        others = tuple(each for each in task.constraints if each != focus)
        rest = cached("constraints-rest", (frequent, others), lambda: frequent.take(meeting(frequent, others)))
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
    since = f"since {query.where} at minsup {number(query.min_count or 0)}"
    if not sides:
        say(f"The itemsets have not changed {since}.", "note")
        return
    for column, (title, itemsets) in zip(st.columns(len(sides)), sides.items(), strict=True):
        with column:
            say(f"{title}: {len(itemsets):,}, {since}", "quiet")
            result_table(itemsets, f"constraints-{title}", height=186)
