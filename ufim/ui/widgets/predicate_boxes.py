"""Boxes for what a quantifier or a count asks of an item, such as `aisle in ('dairy', 'bakery')`."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from ufim.analysis.bounds import common_values, is_true_or_false, slider_bounds, usual_comparison
from ufim.model.constraints import ALL_OPERATORS
from ufim.model.database import ORIGINAL_NAME, Database
from ufim.model.predicates import Comparison, written_value
from ufim.ui.widgets.formula_editor import Menu, Slot

SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_WORDS = {"in": "is one of", "not in": "is none of", "contains": "contains", "true": "is true", "false": "is false"}
_AS_LIST = {"==": "in", "!=": "not in"}
_MOST_LISTED = 1000


def column_names(db: Database) -> list[str]:
    return list(dict.fromkeys([*(name for name in db.attributes if name != ORIGINAL_NAME), "item"]))


def comparison_boxes(db: Database, comparison: Comparison, slot: Slot, menu: Menu) -> None:
    """`db` is a weak proxy."""
    column, operator = db.item_columns[comparison.column], comparison.operator
    is_text, truths = column.dtype == object, {"true": Comparison(comparison.column, "")}
    truths["false"] = Comparison(comparison.column, "==", (0.0,))
    if comparison in truths.values() and (not operator or is_true_or_false(column)):
        operator, operators = "false" if operator else "true", list(truths)
    elif is_text:
        operator, operators = _AS_LIST.get(operator, operator), ["in", "not in", "contains"]
    else:
        operators = list(ALL_OPERATORS)

    def with_operator(new: str) -> Comparison:
        if new in truths:
            return truths[new]
        if new in _AS_LIST.values():
            return _listing(comparison.column, new, comparison.values if operator != "contains" else ())
        return Comparison(comparison.column, new, comparison.values[:1] or ("" if is_text else 0.0,))

    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        names = list(dict.fromkeys([*column_names(db), comparison.column]))
        binding = slot.binding("column", comparison.column, lambda name: usual_comparison(db, name))
        st.selectbox("Item's attribute", names, label_visibility="collapsed", **binding)
        binding = slot.binding("test", operator, with_operator)
        operators = list(dict.fromkeys([*operators, operator]))
        st.selectbox(
            "Test", operators, format_func=(SIGNS | _WORDS).__getitem__, label_visibility="collapsed", **binding
        )
    with st.container(horizontal=True, wrap=False, gap="small", vertical_alignment="center"):
        if operator not in truths:
            _value_box(db, comparison, operator, slot)
        menu()


def _value_box(db: Database, comparison: Comparison, operator: str, slot: Slot) -> None:
    name, values = comparison.column, comparison.values
    texts = [each if isinstance(each, str) else written_value(each) for each in values]
    if operator in _AS_LIST.values():
        listed = common_values(db, name)
        st.multiselect(
            "Values",
            list(dict.fromkeys([*listed[:_MOST_LISTED], *texts])),
            accept_new_options=len(listed) > _MOST_LISTED,
            placeholder="Choose values",
            select_all=False,
            wrap=True,
            label_visibility="collapsed",
            **slot.binding("values", list(dict.fromkeys(texts)), lambda new: _listing(name, operator, tuple(new))),
        )
    elif db.item_columns[name].dtype == object or isinstance(values[0], str):
        binding = slot.binding("text", texts[0], lambda text: replace(comparison, values=(text,)))
        st.text_input("Text", label_visibility="collapsed", **binding)
    else:
        binding = slot.binding("value", values[0], lambda value: replace(comparison, values=(value,)))
        bound_slider("Value", [values[0], *slider_bounds(db, "max", name)], binding)


def bound_slider(label: str, stops: list[float], binding: dict[str, Any]) -> None:
    if len(stops := np.unique(stops).tolist()) > 1:
        st.select_slider(label, stops, format_func="{:,.10g}".format, label_visibility="collapsed", **binding)


def _listing(column: str, operator: str, values: tuple[float | str, ...]) -> Comparison:
    """`in` or `not in`, written as `==` or `!=` for one value."""
    return Comparison(column, operator if len(values) != 1 else "==" if operator == "in" else "!=", values)
