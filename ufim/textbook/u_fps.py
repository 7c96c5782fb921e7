"""U-FPS (Hao 2010, section 2.3): UF-growth under succinct constraints, which single items decide."""

from ufim.model.constraints import ConstraintClass
from ufim.model.task import Task
from ufim.textbook.constraint_check import checks_of
from ufim.textbook.projection import (
    add_up,
    build_tree,
    by_descending_support,
    frequent_items,
    project,
    scan,
    whole_database,
)
from ufim.textbook.steps import Found, Reason, Steps, Verdict
from ufim.textbook.tree import Tree


def u_fps(task: Task) -> Steps:
    """Check each item once, drop the forbidden ones, and put the mandatory ones below the optional ones.

    It pushes every anti-monotone min, max or quantifier, and the first monotone one. The rest are checked on output.
    """
    checks, database = checks_of(task), whole_database(task)
    anti_monotone = [check for check in checks if check.kind is ConstraintClass.ANTI_MONOTONE]
    monotone = [check for check in checks if check.kind is ConstraintClass.MONOTONE][:1]
    settled = len(anti_monotone) + len(monotone) == len(checks) and not task.has_other_parts
    without_attribute = set(task.items_without_attribute())

    supports, mandatory = {}, {}
    for item, terms in (yield from scan(database)).items():
        allowed = item not in without_attribute and all(check([item]) for check in anti_monotone)
        mandatory[item] = allowed and all(check([item]) for check in monotone)
        yield Verdict((item,), mandatory[item], extend=mandatory[item])
        yield (counted := add_up(task, (item,), terms))
        if allowed and counted.frequent:
            supports[item] = counted.support

    order = sorted(by_descending_support(supports), key=mandatory.__getitem__)
    tree = yield from build_tree(database, order)
    for item in reversed(order):
        if mandatory[item]:
            yield Found((item,), supports[item], settled)
            yield from _extend(task, tree, item, order, settled)


def _extend(task: Task, tree: Tree, item: str, order: list[str], settled: bool) -> Steps:
    """Every extension of a valid itemset is valid, so nothing more is checked."""
    database = yield from project(task, tree, item, order)
    supports = yield from frequent_items(task, database)
    remaining = list(supports)
    projected_tree = yield from build_tree(database, remaining)
    for extension in reversed(remaining):
        itemset = (*database.itemset, extension)
        yield Verdict(itemset, valid=True, extend=True, reason=Reason.UNDER_VALID)
        yield Found(itemset, supports[extension], settled)
        yield from _extend(task, projected_tree, extension, remaining, settled)
