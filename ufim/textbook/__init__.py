"""The published algorithms, in readable Python. Each is a generator of steps.

>>> import ufim
>>> from ufim.textbook.steps import Found
>>> db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.8}, {"a": 0.5, "b": 1.0}])
>>> next(step for step in trace(db, min_count=1) if isinstance(step, Found))
Found(itemset=('a',), support=1.4, settled=False)
"""

from collections.abc import Callable
from typing import Any

from ufim.model.algorithms import ALGORITHMS, choose_algorithm
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.apriori import u_apriori
from ufim.textbook.constrained import acuf_growth, cbs_checking, cbs_computing, u_fps
from ufim.textbook.drain import drain
from ufim.textbook.growth import uf_growth
from ufim.textbook.pmfim import apmfim, pmfim
from ufim.textbook.refusals import refuse_long_transaction
from ufim.textbook.steps import Steps
from ufim.textbook.todis import p_apriori, todis_max

GENERATORS: dict[str, Callable[[Task], Steps]] = {
    "uf-growth": uf_growth,
    "u-apriori": u_apriori,
    "acuf-growth": acuf_growth,
    "cbs-checking": cbs_checking,
    "cbs-computing": cbs_computing,
    "u-fps": u_fps,
    "p-apriori": p_apriori,
    "pmfim": pmfim,
    "apmfim": apmfim,
    "todis-max": todis_max,
}

_PRUNE_BY_CONSTRAINT = ("acuf-growth", "u-fps")


def run(name: str, task: Task, progress: Progress = silent) -> Itemsets:
    """Run a published algorithm to its end. The result's `work` counts what it did."""
    if not ALGORITHMS[name].only_maximal and name not in _PRUNE_BY_CONSTRAINT:
        refuse_long_transaction(task)
    return drain(GENERATORS[name](task), task, progress)


def trace(db: Database, *, algorithm: str = "uf-growth", **keywords: Any) -> Steps:
    """The steps of a published algorithm, one by one. It takes the keywords of `ufim.mine`."""
    task = Task(db, Query(**keywords))
    name = choose_algorithm(algorithm, task).name
    if name not in GENERATORS:
        raise UfimError(f"The compiled engine has no steps to show. These have: {', '.join(GENERATORS)}.")
    return GENERATORS[name](task)
