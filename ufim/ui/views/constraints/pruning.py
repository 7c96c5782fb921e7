"""What each published strategy visits, and the work that it does."""

from collections import Counter

import numpy as np
import streamlit as st

from ufim.analysis.pruning import STRATEGIES, VisitStatus, run_strategies, savings, strategies, visits
from ufim.figures import constraints as figures
from ufim.model.task import Task
from ufim.model.words import counted
from ufim.ui.jobs import confirmed, run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import facts, say

_MOST_LATTICE_ITEMS = 6


def lattice_view(data: Dataset, task: Task) -> None:
    db, choices = task.db, data.choices.constraints
    commonest = np.argsort(-db.item_supports, kind="stable")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        able = strategies(task)
        binding = bind(choices, "search", able[-1], among=able)
        algorithm = st.selectbox("Search", able, format_func=STRATEGIES.__getitem__, width=170, **binding)
        names = item_picker(
            "Items",
            db,
            max_selections=_MOST_LATTICE_ITEMS,
            help="The lattice holds every itemset of these items. The search runs on these items alone.",
            **bind(choices, "lattice", sorted(db.names_of(commonest[: _MOST_LATTICE_ITEMS - 1]))),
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
    statuses = Counter(visit.status for visit in seen.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        facts({status.lower(): str(statuses[status]) for status in VisitStatus})
        if not statuses[VisitStatus.KEPT]:
            say("Lower minsup, loosen the constraint, or pick other items.", "note")
    chart(figures.pruning_lattice(seen), "lattice")


def strategies_view(data: Dataset, task: Task) -> None:
    if not confirmed("trials", task.db, task.query, "Each strategy runs in plain Python, which can take minutes."):
        return
    results = run_job("constraints-trials", (task.db, task.query), lambda progress: run_strategies(task, progress))
    sizes = " or ".join(counted(size, "itemset") for size in {len(each.found) for each in results})
    say(f"{len(results)} published strategies, each run just now in plain Python. Each found {sizes}.")
    say(savings(results))
    if not len(results[0].found):
        say("Lower minsup or loosen the constraint, to give them something to find.", "note")
    chart(figures.strategies_figure(results), "strategies")
    st.markdown(
        "- **Naive** is UF-growth, with every frequent itemset checked against the constraint afterwards.\n"
        "- **CBSChecking** checks each itemset before it compares its support with minsup, so it checks more of them.\n"
        "- **CBSComputing** checks first, and computes an invalid itemset's support only if it could be extended.\n"
        "- **U-FPS**, for min, max, any, all and none, checks each item once, and mines only from those that pass.\n"
        "- **ACUF-growth** orders its tree by the attribute, so that one verdict can settle others without a check."
    )
