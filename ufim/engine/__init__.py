"""The compiled miner for real sizes. docs/architecture.md walks through it."""

from ufim.engine.counting import probabilities, supports
from ufim.engine.searching import search
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task

__all__ = ["probabilities", "search", "supports", "warm_up"]


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no later call waits for it."""
    db = Database.from_transactions([{"a": 0.5, "b": 0.5}])
    supports(db, search(Task(db, Query(min_count=0.1))))
