"""The views of the Constraints page. Each is given the data, the task and the constraint in focus."""

from collections import Counter

import numpy as np
import streamlit as st

from ufim.analysis.bounds import meeting
from ufim.analysis.constraint_classes import class_story
from ufim.analysis.pruning import STRATEGIES, Fate, strategies, trials, visits
from ufim.figures import constraints as figures
from ufim.figures.style import counted, number
from ufim.model.constraints import Constraint
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.constrained import pushed_constraint
from ufim.ui.downloads import result_downloads
from ufim.ui.equivalent import show_equivalent
from ufim.ui.frame import chart
from ufim.ui.items import item_picker
from ufim.ui.results import items_column, result_table, show_notes
from ufim.ui.running import mined, remember, run
from ufim.ui.state import Dataset
from ufim.ui.text import facts, say, section

_MOST_LATTICE_ITEMS = 6
_MOST_CHANGES_LISTED = 500


def results_view(data: Dataset, task: Task, focus: Constraint) -> None:
    found, frequent = _valid(task), _frequent(task)
    figures_of = {"valid and frequent": f"{len(found):,}"}
    if frequent is not None:
        figures_of |= {
            "frequent": f"{len(frequent):,}",
            "valid: the selectivity": _share(len(found), frequent),
        }
    with st.container(horizontal=True, vertical_alignment="center"):
        facts(figures_of)
        room = st.container(horizontal=True, width="content")
    show_equivalent(room, data, task.query.keywords())
    result_downloads(room, found, "valid-itemsets")
    if frequent is None:
        say(
            "Without the constraint there are too many itemsets to plot. A higher minsup brings the plots back.", "note"
        )
    elif len(frequent):
        others = tuple(each for each in task.constraints if each != focus)
        rest = remember("constraints-rest", (frequent, others), lambda: frequent.take(meeting(frequent, others)))
        left, right = st.columns(2)
        with left:
            chart(figures.sweep_figure(rest, focus), "sweep")
        with right:
            chart(figures.aggregate_figure(frequent, task, focus), "aggregate")
    left, right = st.columns([1.5, 1])
    with left:
        section("Valid and frequent itemsets")
        result_table(found, "constraints", height=250)
        show_notes(found)
    with right:
        section("Since the last change")
        _changes(data, found)


def classes_view(data: Dataset, task: Task, focus: Constraint) -> None:
    frequent = _frequent(task)
    for at, constraint in enumerate(task.constraints):
        story = class_story(constraint, task.db.attributes)
        with st.container(border=True):
            words, plot = st.columns([1, 1.3], gap="medium")
            with words:
                facts({f"is {story.name}": str(constraint)})
                say(f"{story.meaning} {story.why}")
                say(f"The order R goes by {story.direction} {constraint.attribute}. {story.shortcut}")
                if frequent is not None:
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
    items = db.names_of(db.ids_of(names))
    seen = run(
        "constraints-visits",
        (db, task.query, items, algorithm),
        lambda progress: visits(Task(db.over(items), task.query), algorithm, progress),
    )
    fates = Counter(visit.fate for visit in seen.values())
    facts({fate.lower(): str(fates[fate]) for fate in Fate})
    chart(figures.pruning_lattice(seen), "lattice")


def strategies_view(data: Dataset, task: Task, focus: Constraint) -> None:
    results = run("constraints-trials", (task.db, task.query), lambda progress: trials(task, progress))
    sizes = " or ".join(counted(size, "itemset") for size in {len(trial.found) for trial in results})
    say(f"{len(results)} published strategies, each run just now in plain Python. Each found {sizes}.")
    chart(figures.strategies_figure(results), "strategies")
    st.markdown(
        "- **Naive** is UF-growth, with every frequent itemset checked against the constraint afterwards.\n"
        "- **CBSChecking** checks each itemset before it compares its support with minsup, so it checks more of them.\n"
        "- **CBSComputing** checks first, and computes an invalid itemset's support only if it could be extended.\n"
        "- **U-FPS**, for min and max alone, checks each item once, and mines only from those that pass.\n"
        "- **ACUF-growth** orders its tree by the attribute, so that most verdicts follow without a check."
    )


def _valid(task: Task) -> Itemsets:
    return mined(task.db, task.query.keywords(), "constraints-valid")


def _frequent(task: Task) -> Itemsets | None:
    """The answer without the constraint, unless that is too large."""
    try:
        return mined(task.db, {"min_count": task.min_count}, "constraints-frequent")
    except UfimError:
        return None


def _share(count: int, frequent: Itemsets) -> str:
    return f"{number(round(100 * count / len(frequent), 1))}%" if len(frequent) else "–"


def _changes(data: Dataset, found: Itemsets) -> None:
    history = st.session_state["memo"].setdefault("constraints-history", {})
    if history.get("data") != data.key:
        history.update(data=data.key, before=None, now=found)
    if history["now"].task.query != found.task.query:
        history.update(before=history["now"], now=found)
    before = history["before"]
    if before is None:
        say("Move a bound or change minsup, and this lists the itemsets that entered and those that left.", "quiet")
        return
    entered, left = remember(
        "constraints-changes", (found, before), lambda: (_only_in(found, before), _only_in(before, found))
    )
    say(f"{len(entered):,} entered and {len(left):,} left, since {_asked(before.task.query)}.", "quiet")
    rows = [
        {"change": change, "itemset": list(names)}
        for change, itemsets in (("+ entered", entered), ("− left", left))
        for names in itemsets.take(slice(_MOST_CHANGES_LISTED))
    ]
    if rows:
        names = sorted({name for row in rows for name in row["itemset"]})
        columns = {"change": st.column_config.TextColumn("Change", width=80), "itemset": items_column("Itemset", names)}
        st.dataframe(rows, column_config=columns, hide_index=True, height=min(250, 30 * len(rows) + 36), row_height=30)


def _only_in(these: Itemsets, those: Itemsets) -> Itemsets:
    return these.take(these.positions_in(those) < 0)


def _asked(query: Query) -> str:
    return f"{query.where} at minsup {number(query.min_count or 0)}"
