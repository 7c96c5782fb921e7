"""Each constraint's class, and the item order that it calls for."""

import streamlit as st

from ufim.analysis.bounds import satisfying
from ufim.analysis.constraint_classes import describe_part
from ufim.figures import constraints as figures
from ufim.model.constraints import Count
from ufim.model.predicates import Logic, split
from ufim.model.task import Task
from ufim.model.where import Formula, as_inequalities, without_not
from ufim.textbook.acuf_growth import pushed_constraint
from ufim.ui.state import Dataset
from ufim.ui.views.constraints.results import selectivity, unconstrained
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import show_notes
from ufim.ui.widgets.text import facts, say


def classes_view(data: Dataset, task: Task) -> None:
    frequent = unconstrained(task)
    if frequent is not None and not len(frequent):
        show_notes(frequent)
    pushed = pushed_constraint(task) if task.constraints else None
    for at, part in enumerate(task.parts):
        description, plain = describe_part(part, task.db.item_columns), without_not(part)
        with st.container(border=True):
            words, plot = st.columns([1, 1.3], gap="medium")
            with words:
                facts({f"is {description.label}": str(part)})
                say(f"{description.meaning} {description.why}")
                say(f"{_order_in_words(plain, description.direction)} {description.shortcut}")
                if frequent:
                    kept = int(satisfying(frequent, [part]).sum())
                    say(
                        f"Selectivity {selectivity(kept, frequent)}: "
                        f"on its own, it keeps {kept:,} of {len(frequent):,} frequent itemsets.",
                        "note",
                    )
                if pushed in split("and", as_inequalities(part)):
                    say(f"ACUF-growth orders its tree by {pushed}.", "quiet")
                else:
                    say("ACUF-growth checks this one on output.", "quiet")
            with plot:
                if isinstance(plain, Logic):
                    for each in plain.parts:
                        inner = describe_part(each, task.db.item_columns)
                        say(f"{each} is {inner.label}. {inner.why}")
                elif plain.is_budget:
                    chart(figures.order_figure(task, plain, height=400 if len(task.parts) == 1 else 250), f"order-{at}")


def _order_in_words(part: Formula, direction: str) -> str:
    if not direction or isinstance(part, Logic):
        return "The thesis has no order R for it."
    if isinstance(part, Count):
        return (
            f"In the order R, the items that meet {part.predicate} come {'last' if direction == 'rising' else 'first'}."
        )
    return f"The order R goes by {direction} {part.attribute}."
