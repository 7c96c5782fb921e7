"""A constraint as text and as boxes. Both are drawn from the text in the data's question."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import proxy

import streamlit as st

from ufim.analysis.bounds import slider_bounds, usual_comparison, with_median_bound
from ufim.analysis.constraint_classes import describe_part
from ufim.model.constraints import ALL_AGGREGATES, ALL_OPERATORS, QUANTIFIERS, Constraint, Count
from ufim.model.database import Database
from ufim.model.predicates import Logic, Predicate, joined, leaves
from ufim.model.task import Task
from ufim.model.where import FUNCTIONS, Formula
from ufim.ui.state import Dataset, bind
from ufim.ui.state.fields import DataChoices
from ufim.ui.widgets.formula_editor import FormulaEditor, Menu, Slot
from ufim.ui.widgets.predicate_boxes import SIGNS, bound_slider, column_names, comparison_boxes
from ufim.ui.widgets.switch import with_help
from ufim.ui.widgets.text import say

LANGUAGE_HELP = """A constraint is a condition on the attributes of an itemset's items. Type one, and press Enter.
- Compare a `min`, `max`, `avg`, `sum` or `range` with a number: `10 < avg(price) <= 25`.
- Ask something of `any`, `all` or `none` of the items: `any(aisle == 'dairy')`, `none(item in ('a', 'b'))`, \
`all(organic)`, `any(name contains 'tea')`.
- Count items, or different values: `count(price > 5) >= 2`, `distinct(aisle) >= 2`.
- Join several with `and`, `or`, `not` and parentheses.
- Quote a name that has spaces: `max("wing length") < 70`.
"""
_MOST_BOXES = 16
_COUNTS = [float(count) for count in range(9)]


def lacks_attributes(db: Database) -> str | None:
    if db.attributes:
        return None
    return "Your data has no item attributes, such as a price or a family. You can add them on the Data page."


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


def builder(data: Dataset, task: Task, remarks: Sequence[str]) -> None:
    """A card of boxes for each part that `and` joins, with its class and a remark."""
    db, choices, whole = proxy(data.db), data.choices, Logic("and", task.parts)
    present: list[Constraint] = leaves(whole)
    root = Slot(data.question, "", partial(_store, choices, present))
    editor = FormulaEditor(partial(_constraint_boxes, db), lambda _: default_constraint(db, present), "constraint")
    if len(present) > _MOST_BOXES:
        say(
            f"This has {len(present):,} comparisons. Boxes are shown for up to {_MOST_BOXES}, so edit the text.", "note"
        )
        return
    for at, (part, remark) in enumerate(zip(task.parts, remarks, strict=True)):
        with st.container(border=True, gap="xsmall"):
            editor.draw(part, root.of_part(whole, at))
            say(f"{describe_part(part, db.item_columns).name.capitalize()}. {remark}", "quiet")
    put = root.put
    st.button(
        "Add a constraint",
        icon=":material/add:",
        type="tertiary",
        on_click=lambda: put(joined("and", [whole, default_constraint(db, present)])),
    )


def _store(choices: DataChoices, before: Sequence[Constraint], formula: Formula | None) -> None:
    """The first comparison that changed gets the focus."""
    choices.question.where = str(formula or "")
    changed = (at for at, each in enumerate(leaves(formula) if formula else ()) if [each] != before[at : at + 1])
    choices.constraints.focus = next(changed, 0)


def _constraint_boxes(db: Database, constraint: Constraint, slot: Slot, menu: Menu) -> None:
    function = constraint.function
    functions = [
        each for each in FUNCTIONS if db.numeric_attributes or each not in ALL_AGGREGATES or each == "distinct"
    ]
    with st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="center"):
        binding = slot.binding("function", function, partial(_with_function, db, constraint))
        st.selectbox("Function", functions, width=98, label_visibility="collapsed", **binding)
        if isinstance(constraint, Count):
            say("of the items")
        else:
            names = column_names(db) if function == "distinct" else list(db.numeric_attributes)
            binding = slot.binding(
                "attribute", constraint.attribute, lambda name: _rescaled(db, replace(constraint, attribute=name))
            )
            st.selectbox(
                "Attribute",
                list(dict.fromkeys([*names, constraint.attribute])),
                label_visibility="collapsed",
                **binding,
            )
        menu()
    if isinstance(constraint, Count):
        _predicate_boxes(db, constraint, slot)
    if function not in QUANTIFIERS:
        with st.container(horizontal=True, wrap=False, gap="small", vertical_alignment="bottom"):
            binding = slot.binding("operator", constraint.operator, lambda sign: replace(constraint, operator=sign))
            st.selectbox(
                "Must be",
                ALL_OPERATORS,
                format_func=SIGNS.__getitem__,
                width=76,
                label_visibility="collapsed",
                **binding,
            )
            stops = _COUNTS if constraint.is_whole else slider_bounds(db, function, constraint.attribute)
            binding = slot.binding("bound", constraint.bound, lambda bound: replace(constraint, bound=bound))
            bound_slider("Bound", [constraint.bound, *stops], binding)


def _predicate_boxes(db: Database, count: Count, slot: Slot) -> None:
    def put(predicate: Predicate) -> None:
        put_count(Count.of(count.function, predicate, count.operator, count.bound))

    def beside(predicate: Predicate) -> Predicate:
        return usual_comparison(db, min(column_names(db), key=[each.column for each in leaves(predicate)].count))

    put_count = slot.put
    with st.container(gap="xsmall", key=f"predicate-{slot.key}"):
        editor = FormulaEditor(partial(comparison_boxes, db), beside, "test")
        editor.draw(count.predicate, Slot(slot.question, f"{slot.key}of-", put, can_be_empty=False))


def _with_function(db: Database, old: Constraint, function: str) -> Constraint:
    """As much of the old constraint as suits another function."""
    category = next((name for name in column_names(db) if name not in db.numeric_attributes), "item")
    if function not in ALL_AGGREGATES:
        column = old.attribute if category == "item" and not isinstance(old, Count) else category
        return Count.of(function, old.predicate if isinstance(old, Count) else usual_comparison(db, column), ">=", 2)
    if function == "distinct":
        return Constraint(function, category, ">=", 2)
    if isinstance(old, Count) or old.function == "distinct":
        return _rescaled(db, Constraint(function, next(iter(db.numeric_attributes)), "<=", 0))
    new = replace(old, aggregate=function)
    return _rescaled(db, new) if {function, old.function} & {"sum", "range"} else new


def _rescaled(db: Database, constraint: Constraint) -> Constraint:
    return constraint if constraint.function == "distinct" else with_median_bound(db, constraint)


def default_constraint(db: Database, present: Sequence[Constraint]) -> Constraint:
    """A new constraint, on an attribute that none uses yet if there is one."""
    used = [each.attribute for each in present]
    used += [test.column for each in present if isinstance(each, Count) for test in leaves(each.predicate)]
    names = sorted(column_names(db)[:-1] or ["item"], key=lambda name: name not in db.numeric_attributes)
    comparison = usual_comparison(db, min(names, key=used.count))
    if comparison.operator != "<=":
        return Count.of("any", comparison)
    return with_median_bound(db, Constraint("max" if present else "avg", comparison.column, "<=", 0))
