"""A constraint as text and as controls. Both are drawn from the text in the data's settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import proxy

import streamlit as st

from ufim.analysis.bounds import slider_bounds, with_median_bound
from ufim.analysis.constraint_classes import describe_class
from ufim.model.constraints import AGGREGATES, OPERATORS, Constraint
from ufim.model.database import Database
from ufim.ui.state import Dataset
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
    """The text form. Until the visitor has written a constraint, it shows one that suits the data."""
    key, settings = f"where-text-{data.key}", data.settings
    st.session_state[key] = settings.get("where", "").strip() or str(default_constraint(data.db, ()))
    text: str = with_help(toolbar, LANGUAGE_HELP, "stretch").text_input(
        "Constraint",
        key=key,
        on_change=lambda: settings.update(where=st.session_state[key]),
        label_visibility="collapsed",
        icon=":material/filter_alt:",
    )
    return text


def builder(data: Dataset, constraints: Sequence[Constraint]) -> Constraint:
    """A card of controls for each constraint. Returns the one in focus: the one that was last touched."""
    for at in range(len(constraints)):
        with st.container(border=True, gap="xsmall"):
            _constraint_card(data, constraints, at)
    st.button(
        "Add a constraint",
        icon=":material/add:",
        type="tertiary",
        on_click=_store_constraints,
        args=(data.settings, [*constraints, default_constraint(data.db, constraints)], len(constraints)),
        help="An itemset is valid when it meets all the constraints.",
    )
    focus: int = st.session_state.get("constraint-in-focus", 0)
    return constraints[min(focus, len(constraints) - 1)]


def _constraint_card(data: Dataset, constraints: Sequence[Constraint], at: int) -> None:
    # Streamlit keeps callbacks alive for ever, so none may refer to the data.
    constraint, settings, db = constraints[at], data.settings, proxy(data.db)

    def binding(field: str) -> dict[str, Any]:
        key = f"constraint-{at}-{field}"
        st.session_state[key] = getattr(constraint, field)

        def change() -> None:
            new = replace(constraint, **{field: st.session_state[key]})
            rescaled = field == "attribute" or (new.aggregate == "sum") != (constraint.aggregate == "sum")
            _store_constraints(
                settings,
                [*constraints[:at], with_median_bound(db, new) if rescaled else new, *constraints[at + 1 :]],
                at,
            )

        return {"key": key, "on_change": change}

    with st.container(horizontal=True, wrap=False):
        st.selectbox("Aggregate", AGGREGATES, width=96, help="How the items' values combine.", **binding("aggregate"))
        st.selectbox("Attribute", list(db.numeric_attributes), help="Which value of the items.", **binding("attribute"))
    with st.container(horizontal=True, wrap=False):
        help = "Which side of the bound is valid."
        st.selectbox("Must be", OPERATORS, format_func=_SIGNS.__getitem__, width=96, help=help, **binding("operator"))
        stops = sorted({constraint.bound, *slider_bounds(db, constraint.aggregate, constraint.attribute)})
        if len(stops) > 1:
            help = "It spans the attribute's values. Any other can be typed in the text above."
            st.select_slider("Bound", stops, format_func="{:,.10g}".format, help=help, **binding("bound"))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        description = describe_class(constraint, db.attributes)
        st.caption(description.name.capitalize(), help=f"The constraint's class. {description.meaning}")
        if len(constraints) > 1:
            st.button(
                "Remove",
                type="tertiary",
                key=f"constraint-{at}-remove",
                on_click=_store_constraints,
                args=(settings, [*constraints[:at], *constraints[at + 1 :]], 0),
                help="Drop this constraint, and keep the others.",
            )


def _store_constraints(settings: dict[str, Any], constraints: Sequence[Constraint], focus: int) -> None:
    settings["where"] = " and ".join(map(str, constraints))
    st.session_state["constraint-in-focus"] = focus


def default_constraint(db: Database, present: Sequence[Constraint]) -> Constraint:
    """A new constraint, on an attribute that none uses yet if there is one."""
    attribute = min(db.numeric_attributes, key=[each.attribute for each in present].count)
    return with_median_bound(db, Constraint("max" if present else "avg", attribute, "<=", 0))
