"""The published algorithms, in readable Python. Each is a generator of steps.

>>> import ufim
>>> from ufim.textbook.steps import Found
>>> db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.8}, {"a": 0.5, "b": 1.0}])
>>> next(step for step in trace(db, min_count=1) if isinstance(step, Found))
Found(itemset=('a',), support=1.4, settled=False)
"""

from dataclasses import replace
from typing import Any

from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.drain import drain
from ufim.textbook.refusals import most_listed, refuse_long_transaction
from ufim.textbook.registry import choose_algorithm
from ufim.textbook.steps import Steps


def run(name: str, task: Task, progress: Progress = silent) -> Itemsets:
    """Run a published algorithm to its end. The result's `work` counts what it did.

    One that finds only maximal itemsets knows no conditions. Its result is that of the task without them.
    """
    algorithm = choose_algorithm(name, task)
    if algorithm.only_maximal and task.query.restricts:
        task = Task(task.db, replace(task.query.unrestricted(), limit=most_listed(task)))
    if algorithm.lists_all_frequent:
        refuse_long_transaction(task)
    found = drain(algorithm.steps(task), task, progress)
    return replace(found, algorithm=algorithm.name, approximate=algorithm.approximate)


def trace(db: Database, *, algorithm: str = "uf-growth", **keywords: Any) -> Steps:
    """The steps of a published algorithm, one by one. It takes the keywords of `ufim.mine`."""
    task = Task(db, Query(**keywords))
    return choose_algorithm(algorithm, task).steps(task)
