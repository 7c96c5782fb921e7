"""ACUF-growth (Hao 2010, chapter 4): UF-growth with an aggregate constraint pushed into the mining."""

from collections.abc import Mapping

from ufim.model.constraints import Constraint, ConstraintClass
from ufim.model.task import Task
from ufim.textbook.constraint_check import Check
from ufim.textbook.projection import build_tree, frequent_items, items_above, project, whole_database
from ufim.textbook.steps import Found, Itemset, Reason, Steps, Verdict
from ufim.textbook.tree import Tree
from ufim.textbook.uf_growth import uf_growth


def acuf_growth(task: Task) -> Steps:
    """Order the tree by the constraint's attribute, so that most checks and projections can be skipped."""
    if not task.constraints:  # An `or` has no order R, so it is checked on output.
        yield from uf_growth(task)
        return
    constraint, database = pushed_constraint(task), whole_database(task)
    supports = yield from frequent_items(task, database)
    leaf_to_root = task.db.names_of(constraint.order(task.db.item_columns))  # The thesis's order R.
    order = [item for item in reversed(leaf_to_root) if item in supports]
    tree = yield from build_tree(database, order)
    yield from _mine(task, Check(task, constraint), tree, order, supports, parent_valid=False)


def pushed_constraint(task: Task) -> Constraint:
    """The constraint that ACUF-growth pushes: the first of the class that prunes best. It checks the rest on output."""
    return min(task.constraints, key=lambda each: list(ConstraintClass).index(each.classify(task.db.item_columns)))


def _mine(
    task: Task, check: Check, tree: Tree, order: list[str], supports: Mapping[str, float], parent_valid: bool
) -> Steps:
    verdict = None
    for item in reversed(order):
        itemset = (*tree.itemset, item)
        yield (verdict := _verdict(check, itemset, order, parent_valid, previous=verdict))
        if verdict.valid:
            yield Found(itemset, supports[item], settled=len(task.constraints) == 1 and not task.has_other_parts)
        if verdict.extend:
            database = yield from project(task, tree, item, order)
            extensions = yield from frequent_items(task, database)
            if remaining := list(extensions):
                projected_tree = yield from build_tree(database, remaining)
                yield from _mine(task, check, projected_tree, remaining, extensions, verdict.valid)


def _verdict(check: Check, itemset: Itemset, order: list[str], parent_valid: bool, previous: Verdict | None) -> Verdict:
    """Infer validity from the parent or from the sibling before, where the constraint's class allows. Else check."""
    kind = check.kind
    if kind is ConstraintClass.MIXED_SIGNS:
        extend = check.can_become_valid(itemset, items_above(itemset[-1], order))
        return Verdict(itemset, check(itemset), extend, Reason.CHECKED if extend else Reason.OUT_OF_REACH)
    if parent_valid and kind is not ConstraintClass.CONVERTIBLE_ANTI_MONOTONE:
        valid, reason = True, Reason.UNDER_VALID
    elif previous and previous.valid and kind is ConstraintClass.ANTI_MONOTONE:
        valid, reason = True, Reason.AFTER_VALID
    elif previous and not previous.valid and kind is not ConstraintClass.ANTI_MONOTONE:
        valid, reason = False, Reason.AFTER_INVALID
    else:
        valid, reason = check(itemset), Reason.CHECKED
    return Verdict(itemset, valid, valid or kind is ConstraintClass.CONVERTIBLE_MONOTONE, reason)
