"""The compiled miner for real sizes. docs/architecture.md walks through it."""

from ufim.engine.counting import Chances, chances, occurrences, probabilities, probabilities_from, supports
from ufim.engine.listing import in_order
from ufim.engine.root import support_bounds
from ufim.engine.searching import search
from ufim.engine.splitting import split
from ufim.model.database import Database
from ufim.model.progress import silent
from ufim.model.query import Query
from ufim.model.task import Task

__all__ = [
    "Chances",
    "chances",
    "in_order",
    "occurrences",
    "probabilities",
    "probabilities_from",
    "search",
    "split",
    "support_bounds",
    "supports",
    "warm_up",
]


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no later call waits for it."""
    db = Database.from_transactions([{"a": 0.5, "b": 0.5}])
    split(db, search(Task(db, Query(min_count=0.1, maximal=True, min_len=2))), 0.5, 10, silent)
