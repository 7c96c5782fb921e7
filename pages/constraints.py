"""Build constraints, and see what they prune and why."""

from pkgutil import resolve_name

import streamlit as st

from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.registry import Family, with_lessons
from ufim.ui.state import current
from ufim.ui.views.constraints.classes import classes_view
from ufim.ui.views.constraints.pruning import lattice_view, strategies_view
from ufim.ui.views.constraints.results import removals, results_view
from ufim.ui.widgets.constraint_builder import builder, lacks_attributes, where_box
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.example_picker import choose_data
from ufim.ui.widgets.lesson import algorithm_picker, show_lesson
from ufim.ui.widgets.lesson_data import apply_drag, errata, taught
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import view_switch
from ufim.ui.widgets.text import say
from ufim.ui.widgets.threshold import minsup, reset_button

EXAMPLES = [f"example-{number}" for number in ("4.3", "4.1", "4.2", "4.4", "4.5", "2.2")] + ["garage"]
ALGORITHMS = with_lessons(Family.CONSTRAINED)
LESSON = "Lesson"
VIEWS = {
    "Results": results_view,
    "Class and order": classes_view,
    "Lattice": lattice_view,
    "Strategies": strategies_view,
}
MEANINGS = {
    "Results": "the itemsets that are left, and how the bound changes them.",
    "Class and order": "why each constraint can prune the search.",
    "Lattice": "which itemsets a search visits, and which it never needs to.",
    "Strategies": "the work that each published algorithm does.",
    LESSON: "mining under the constraint, step by step.",
}

header_bar = header("Constraints", "An itemset is valid when its items' attributes meet your conditions.")
page = current().constraints
view, row = view_switch(page, MEANINGS)
data = choose_data(EXAMPLES, page, header_bar, lacks_attributes, analyses=view != LESSON)
reset_button(data, header_bar)
where = where_box(data, row)

if view == LESSON and not where:
    minsup(data, row)
    say("This lesson shows how a constraint prunes the search. Type one in the box above.", "note")
elif view == LESSON:
    part = taught(data, row)
    count = minsup(part, row)
    algorithm = algorithm_picker(ALGORITHMS, page, row)
    show_equivalent(header_bar, part, {"min_count": count, "where": where, "algorithm": algorithm.name})
    teach = resolve_name(str(algorithm.lesson))
    show_lesson(
        "constraints",
        part,
        (algorithm.name, count, where),
        lambda _: teach(part.db, min_count=count, where=where, notes=errata(part)),
        row,
        # An excerpt has a threshold of its own, but not a constraint.
        on_drag=lambda name, value: apply_drag(data if name.startswith("bound") else part, name, value),
    )
else:
    task = Task(data.db, Query(min_count=minsup(data, row), where=where))
    show_equivalent(header_bar, data, task.query.keywords())
    remarks = removals(task)
    controls, body = st.columns([1, 3], gap="medium")
    with controls.container(key="builder"):
        builder(data, task, remarks)
        for erratum in errata(data):
            say(erratum, "quiet")
    with body:
        if task.parts or view == "Results":
            VIEWS[view](data, task)
        else:
            say("There is no constraint yet. Add one on the left, or type one above.", "note")
