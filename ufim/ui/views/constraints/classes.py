"""Each constraint's class, and the item order that it calls for."""

import streamlit as st

from ufim.analysis.bounds import satisfying
from ufim.analysis.constraint_classes import describe_class
from ufim.figures import constraints as figures
from ufim.model.constraints import Constraint
from ufim.model.task import Task
from ufim.textbook.acuf_growth import pushed_constraint
from ufim.ui.state import Dataset
from ufim.ui.views.constraints.results import selectivity, unconstrained
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import show_notes
from ufim.ui.widgets.text import facts, say


def classes_view(data: Dataset, task: Task, focus: Constraint) -> None:
    frequent = unconstrained(task)
    if frequent is not None and not len(frequent):
        show_notes(frequent)
    for at, constraint in enumerate(task.constraints):
        description = describe_class(constraint, task.db.attributes)
        with st.container(border=True):
            words, plot = st.columns([1, 1.3], gap="medium")
            with words:
                facts({f"is {description.label}": str(constraint)})
                say(f"{description.meaning} {description.why}")
                say(f"The order R goes by {description.direction} {constraint.attribute}. {description.shortcut}")
                if frequent:
                    kept = int(satisfying(frequent, [constraint]).sum())
                    say(
                        f"Selectivity {selectivity(kept, frequent)}: "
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
