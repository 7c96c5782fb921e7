"""A constraint as text and as controls. Both are drawn from the text in the data's question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import proxy

import streamlit as st

from ufim.analysis.bounds import slider_bounds, with_median_bound
from ufim.analysis.constraint_classes import describe_class
from ufim.model.constraints import AGGREGATES, OPERATORS, Constraint
from ufim.model.database import Database
from ufim.ui.state import Dataset, bind
from ufim.ui.state.fields import DataChoices
from ufim.ui.widgets.switch import with_help

LANGUAGE_HELP = """A constraint is a condition on the attributes of an itemset's items, such as `avg(price) <= 25`.
- Take the `min`, `max`, `avg` or `sum` of an attribute.
- Compare it with a number by `<`, `<=`, `>` or `>=`.
- Join several with `and`, and press Enter.
- Quote a name that has spaces: `max("wing length") < 70`.
"""
_SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}


def lacks_attributes(db: Database) -> str | None:
    if db.numeric_attributes:
        return None
    return "Your data has no item attributes, such as a price or a weight. You can add them on the Data page."


def where_box(data: Dataset, toolbar: Any) -> str:
    """The text form. Empty, it means no constraint."""
    text: str = with_help(toolbar, LANGUAGE_HELP, "stretch").text_input(
        "Constraint",
        placeholder=f"No constraint. Type one, such as {default_constraint(data.db, ())}",
        label_visibility="collapsed",
        icon=":material/filter_alt:",
        **bind(data.question, "where"),
    )
    return text.strip()


def builder(data: Dataset, constraints: Sequence[Constraint]) -> Constraint | None:
    """A card of controls for each constraint. Returns the one in focus: the one that was last touched."""
    for at in range(len(constraints)):
        with st.container(border=True, gap="xsmall"):
            _constraint_card(data, constraints, at)
    st.button(
        "Add a constraint",
        icon=":material/add:",
        type="tertiary",
        on_click=_store_constraints,
        args=(data.choices, [*constraints, default_constraint(data.db, constraints)], len(constraints)),
        help="An itemset is valid when it meets all the constraints.",
    )
    return constraints[min(data.choices.constraints.focus, len(constraints) - 1)] if constraints else None


def _constraint_card(data: Dataset, constraints: Sequence[Constraint], at: int) -> None:
    # Streamlit keeps callbacks alive for ever, so none may refer to the data.
    constraint, choices, db = constraints[at], data.choices, proxy(data.db)

    def binding(field: str) -> dict[str, Any]:
        def change(value: Any) -> None:
            new = replace(constraint, **{field: value})
            rescaled = field == "attribute" or (new.aggregate == "sum") != (constraint.aggregate == "sum")
            new = with_median_bound(db, new) if rescaled else new
            _store_constraints(choices, [*constraints[:at], new, *constraints[at + 1 :]], at)

        return bind(data.question, "where", shown=getattr(constraint, field), store=change, widget=f"{at}-{field}")

    with st.container(horizontal=True, wrap=False):
        st.selectbox("Aggregate", AGGREGATES, width=96, **binding("aggregate"))
        st.selectbox("Attribute", list(db.numeric_attributes), **binding("attribute"))
    with st.container(horizontal=True, wrap=False):
        st.selectbox("Must be", OPERATORS, format_func=_SIGNS.__getitem__, width=96, **binding("operator"))
        stops = sorted({constraint.bound, *slider_bounds(db, constraint.aggregate, constraint.attribute)})
        if len(stops) > 1:
            st.select_slider("Bound", stops, format_func="{:,.10g}".format, **binding("bound"))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        description = describe_class(constraint, db.attributes)
        st.caption(description.name.capitalize(), help=f"The constraint's class. {description.meaning}")
        if len(constraints) > 1:
            st.button(
                "Remove",
                type="tertiary",
                key=f"constraint-{at}-remove",
                on_click=_store_constraints,
                args=(choices, [*constraints[:at], *constraints[at + 1 :]], 0),
                help="Drop this constraint, and keep the others.",
            )


def _store_constraints(choices: DataChoices, constraints: Sequence[Constraint], focus: int) -> None:
    choices.question.where = " and ".join(map(str, constraints))
    choices.constraints.focus = focus


def default_constraint(db: Database, present: Sequence[Constraint]) -> Constraint:
    """A new constraint, on an attribute that none uses yet if there is one."""
    attribute = min(db.numeric_attributes, key=[each.attribute for each in present].count)
    return with_median_bound(db, Constraint("max" if present else "avg", attribute, "<=", 0))
