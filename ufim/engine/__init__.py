"""The miner for real sizes. docs/architecture.md has its glossary, and follows an example through it."""

import subprocess
import sys

import numpy as np

from ufim.engine import tiers
from ufim.engine.cover import greedy_cover
from ufim.engine.decode_results import in_order
from ufim.engine.groups import chance_matrix, group_sums
from ufim.engine.independence import against_chance
from ufim.engine.root import support_bounds
from ufim.engine.rules import Demands, split
from ufim.engine.search import search
from ufim.engine.supports import Chances, chances, occurrences, probabilities, probabilities_from, supports
from ufim.model.database import Database
from ufim.model.progress import silent
from ufim.model.query import Query
from ufim.model.task import Task

__all__ = [
    "Chances",
    "against_chance",
    "chance_matrix",
    "chances",
    "greedy_cover",
    "group_sums",
    "in_order",
    "occurrences",
    "probabilities",
    "probabilities_from",
    "search",
    "split",
    "support_bounds",
    "supports",
    "warm_up",
    "warm_up_server",
]


def warm_up() -> None:
    """Compile the kernels, or load them from the cache, so that no later call waits for them."""
    db = Database.from_transactions([{"a": 0.5, "b": 0.5}, {}])
    with tiers.forced(interpreted=False):
        found = search(Task(db, Query(min_count=0.1, maximal=True, min_len=2, where="distinct(item) > 1")))
        split(db, found, Demands(0.5, np.ones(2, bool), 0.0, -np.inf, 2.0), 10, silent)
        against_chance(db, found, np.zeros(2, np.int64), np.arange(2), silent)


def warm_up_server() -> None:
    """`warm_up`, for a background thread. Another process fills the cache, as compiling would slow every page here."""
    from ufim.engine.dfs import explore
    from ufim.engine.native import is_cached

    with tiers.warming_up():
        if not is_cached(explore):
            script = f"import sys; sys.path[:] = {sys.path!r}; from ufim.engine import warm_up; warm_up()"
            subprocess.run([sys.executable, "-c", script], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        warm_up()
