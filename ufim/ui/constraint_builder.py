"""A constraint as text and as controls. The text in the data's settings is the truth, and both are drawn from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from ufim.analysis.bounds import bound_stops, centred
from ufim.model.constraints import AGGREGATES, OPERATORS, Constraint
from ufim.model.database import Database
from ufim.ui.state import Dataset
from ufim.ui.text import say

LANGUAGE = """A constraint is a condition on the attributes of an itemset's items, such as `avg(price) <= 25`.
- Take the `min`, `max`, `avg` or `sum` of an attribute.
- Compare it with a number by `<`, `<=`, `>` or `>=`.
- Join several with `and`, and press Enter.
- Quote a name that has spaces: `max("wing length") < 70`.
"""
_SIGNS = {"<=": "≤", ">=": "≥"}


def lacks_attributes(db: Database) -> str | None:
    if db.attributes:
        return None
    return "Your data has no item attributes, such as a price or a weight. You can add them on the Data page."


def where_box(data: Dataset, room: Any) -> str:
    """The text form. Until the visitor has written a constraint, it shows one that suits the data."""
    # Streamlit never lets go of a callback, so this one holds the settings and not the data.
    key, settings = f"where-text-{data.key}", data.settings
    st.session_state[key] = settings.get("where", "").strip() or str(starter(data.db, ()))
    text: str = room.text_input(
        "Constraint",
        key=key,
        on_change=lambda: settings.update(where=st.session_state[key]),
        label_visibility="collapsed",
        icon=":material/filter_alt:",
    )
    with room.popover("How to write it", icon=":material/help:", key="constraint-language"), st.container(width=430):
        st.markdown(LANGUAGE)
        say(f"The attributes of this data: {', '.join(data.db.attributes)}.", "quiet")
    return text


def builder(data: Dataset, constraints: Sequence[Constraint]) -> Constraint:
    """A card of controls for each constraint. Returns the one in focus: the one that was last touched."""
    for at in range(len(constraints)):
        with st.container(border=True, gap="xsmall"):
            _card(data, constraints, at)
    st.button(
        "Add a constraint",
        icon=":material/add:",
        type="tertiary",
        on_click=_write,
        args=(data, [*constraints, starter(data.db, constraints)], len(constraints)),
        help="An itemset is valid when it meets all the constraints.",
    )
    focus: int = st.session_state.get("constraint-in-focus", 0)
    return constraints[min(focus, len(constraints) - 1)]


def _card(data: Dataset, constraints: Sequence[Constraint], at: int) -> None:
    constraint = constraints[at]

    def tied(field: str, label: str, help: str) -> dict[str, Any]:
        key = f"constraint-{at}-{field}"
        st.session_state[key] = getattr(constraint, field)

        def change() -> None:
            new = replace(constraint, **{field: st.session_state[key]})
            rescaled = field == "attribute" or (new.aggregate == "sum") != (constraint.aggregate == "sum")
            _write(data, [*constraints[:at], centred(data.db, new) if rescaled else new, *constraints[at + 1 :]], at)

        return {"label": label, "key": key, "on_change": change, "help": help}

    with st.container(horizontal=True, wrap=False):
        st.selectbox(options=AGGREGATES, width=96, **tied("aggregate", "Aggregate", "How the items' values combine."))
        st.selectbox(options=list(data.db.attributes), **tied("attribute", "Attribute", "Which value of the items."))
    with st.container(horizontal=True, wrap=False):
        comparison = tied("operator", "Must be", "Which side of the bound is valid.")
        st.selectbox(options=OPERATORS, format_func=lambda sign: _SIGNS.get(sign, sign), width=96, **comparison)
        stops = sorted({constraint.bound, *bound_stops(data.db, constraint.aggregate, constraint.attribute)})
        if len(stops) > 1:
            bound = tied("bound", "Bound", "It spans the attribute's values. Any other can be typed in the text above.")
            st.select_slider(options=stops, format_func="{:,.10g}".format, **bound)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(constraint.classify(data.db.attributes).value.capitalize(), "quiet")
        if len(constraints) > 1:
            rest = [*constraints[:at], *constraints[at + 1 :]]
            st.button("Remove", key=f"constraint-{at}-remove", type="tertiary", on_click=_write, args=(data, rest, 0))


def _write(data: Dataset, constraints: Sequence[Constraint], focus: int) -> None:
    data.settings["where"] = " and ".join(map(str, constraints))
    st.session_state["constraint-in-focus"] = focus


def starter(db: Database, present: Sequence[Constraint]) -> Constraint:
    """A new constraint, on an attribute that none uses yet if there is one."""
    attribute = min(db.attributes, key=[each.attribute for each in present].count)
    return centred(db, Constraint("max" if present else "avg", attribute, "<=", 0))
