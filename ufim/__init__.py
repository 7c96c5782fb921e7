"""Frequent itemsets in uncertain data.

>>> import ufim
>>> db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.8}, ["a", "c"]])
>>> list(ufim.mine(db, min_count=1))
[('a',), ('c',), ('a', 'c')]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ufim.formats import read
    from ufim.mining import mine
    from ufim.model.database import Database
    from ufim.model.errors import UfimError
    from ufim.model.itemsets import Itemsets
    from ufim.synthetic import generate
    from ufim.window import Window

__all__ = ["Database", "Itemsets", "UfimError", "Window", "generate", "mine", "read"]

# Names load on first use, so that `ufim --help` imports no NumPy.
_HOMES = {
    "Database": "ufim.model.database",
    "Itemsets": "ufim.model.itemsets",
    "UfimError": "ufim.model.errors",
    "Window": "ufim.window",
    "mine": "ufim.mining",
    "generate": "ufim.synthetic",
    "read": "ufim.formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ufim' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
