"""Preparing a task's conditions for the search: the formula as kernels read it, and the budgets that it implies."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from ufim.engine import state
from ufim.engine.formulas import ALL_HELP, judge
from ufim.engine.records import Term
from ufim.engine.state import Formula
from ufim.model.arrays import Floats, Ids, Ints, Mask, codes_of
from ufim.model.conditions import Budget, Condition, Limit, Measure
from ufim.model.predicates import Logic, leaves
from ufim.model.task import Task

_ALMOST_ONE = 1 - 1e-9


def formula_of(conditions: Sequence[Condition], ids: Ids | Ints) -> Formula:
    """The `and` of these conditions, on the items that have these ids."""
    whole = Logic("and", tuple(conditions))
    listed: list[Budget | Limit] = leaves(whole)
    terms, values, never_hurts = Term.zeros(len(listed)), np.empty((len(listed), len(ids))), np.ones(len(ids), bool)
    for place, (leaf, term) in enumerate(zip(listed, terms, strict=True)):
        term.place, term.limit = place, leaf.limit
        if isinstance(leaf, Budget):
            term.measure, values[place] = Measure.SUM, leaf.costs[ids]
            never_hurts &= values[place] <= 0
        else:
            term.measure, term.sign, term.lean = leaf.measure, leaf.sign, leaf.lean
            values[place] = leaf.values[ids] if leaf.measure is Measure.RANGE else codes_of(leaf.values[ids])
            never_hurts &= leaf.sign < 0
    _link(whole, iter(terms[::-1]), if_met=len(terms), if_unmet=len(terms) + 1)
    can_be_mended = (terms["sign"] < 0).any() or (values[terms["measure"] == Measure.SUM] < 0).any()
    return Formula(terms, values, never_hurts, bool(can_be_mended))


def _link(condition: Condition, last_first: Iterator[Term], if_met: int, if_unmet: int) -> int:
    """Say in each of the condition's terms which one follows it. Returns the place of its first."""
    if not isinstance(condition, Logic):
        term = next(last_first)
        term.if_met, term.if_unmet = if_met, if_unmet
        return int(term.place)
    is_and = condition.operator == "and"
    for part in reversed(condition.parts):
        first = _link(part, last_first, if_met, if_unmet)
        if_met, if_unmet = (first, if_unmet) if is_and else (if_met, first)
    return if_met if is_and else if_unmet


def hopeful(conditions: Sequence[Condition], ids: Ints) -> Mask:
    """Which of these items could be in an itemset of them that meets the conditions."""
    formula, scratch = formula_of(conditions, ids), state.new_formula_scratch(len(ids))
    scratch.items[:-1] = np.arange(len(ids))
    judge(formula, scratch, np.empty(0, np.int64), len(ids), ALL_HELP)
    return np.equal(scratch.next_terms[:-1], len(formula.terms))


def budgets_of(task: Task) -> list[Budget]:
    """The task's budgets, and those that its other conditions imply, if they rule much out.

    Only a budget can drop transactions, order the items and bound a support.
    """
    implied = []
    for condition in task.other_conditions:
        shares, supports = _shares_of_need(condition, task.db.item_supports), task.db.item_supports
        if (shares * supports).sum() < supports.sum() / 2:  # not `@`, after which BLAS's threads spin
            implied.append(Budget(-shares, -_ALMOST_ONE))
    return [*task.budgets, *implied]


def _shares_of_need(condition: Condition, supports: Floats) -> Floats:
    """A number from 0 to 1 for each item. They add up to 1 or more in every itemset that meets the condition."""
    if isinstance(condition, Logic):
        parts = (_shares_of_need(part, supports) for part in condition.parts)
        if condition.operator == "or":
            return reduce(np.maximum, parts)
        return min(parts, key=lambda shares: (shares * supports).sum())
    if isinstance(condition, Limit):
        counts_up = condition.measure is Measure.DISTINCT and condition.sign < 0
        return np.full(len(supports), 1 / max(np.ceil(-condition.limit), 1) if counts_up else 1.0)
    if condition.limit >= 0:
        return (condition.costs <= condition.limit).astype(float)
    return condition.costs.clip(condition.limit, 0) / condition.limit
