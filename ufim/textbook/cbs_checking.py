"""CBSChecking (Hao 2010, section 4.1): a baseline that checks the constraint before it checks the support."""

from ufim.model.task import Task
from ufim.textbook.constraint_check import Check, checks_of
from ufim.textbook.projection import (
    ProjectedDatabase,
    add_up,
    build_tree,
    by_descending_support,
    project,
    scan,
    whole_database,
)
from ufim.textbook.steps import Found, Steps, Verdict


def cbs_checking(task: Task) -> Steps:
    """Check every itemset. An invalid one is still counted and extended, as its extensions may be valid."""
    return _mine(task, checks_of(task), whole_database(task))


def _mine(task: Task, checks: list[Check], database: ProjectedDatabase) -> Steps:
    supports, valid = {}, {}
    for item, terms in (yield from scan(database)).items():
        itemset = (*database.itemset, item)
        valid[item] = all(check(itemset) for check in checks)
        yield Verdict(itemset, valid[item], extend=True)
        yield (counted := add_up(task, itemset, terms))
        if counted.frequent:
            supports[item] = counted.support

    order = list(supports) if database.itemset else by_descending_support(supports)
    tree = yield from build_tree(database, order)
    for item in reversed(order):
        if valid[item]:
            yield Found((*database.itemset, item), supports[item], settled=not task.has_other_parts)
        yield from _mine(task, checks, (yield from project(task, tree, item, order)))
