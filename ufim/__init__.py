"""Frequent itemsets in uncertain data.

>>> import ufim
>>> db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.8}, ["a", "c"]])
>>> list(ufim.mine(db, min_count=1))
[('a',), ('c',), ('a', 'c')]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ufim.analysis.association import Rules, rules
    from ufim.analysis.chance import significance
    from ufim.analysis.counting import supports, weak_share
    from ufim.analysis.explanation import Explanation, explain
    from ufim.analysis.groups import GroupShares, compare
    from ufim.analysis.summary import summarise
    from ufim.formats import read
    from ufim.formats.workspace import Workspace, load, save
    from ufim.mining import mine
    from ufim.model.database import Database
    from ufim.model.errors import UfimError
    from ufim.model.itemsets import Itemsets
    from ufim.partitions import mine_folder
    from ufim.reports.document import report
    from ufim.synthetic import generate
    from ufim.window import Window

__all__ = [
    "Database",
    "Explanation",
    "GroupShares",
    "Itemsets",
    "Rules",
    "UfimError",
    "Window",
    "Workspace",
    "compare",
    "explain",
    "generate",
    "load",
    "mine",
    "mine_folder",
    "read",
    "report",
    "rules",
    "save",
    "significance",
    "summarise",
    "supports",
    "weak_share",
]

# Names load on first use, so that `ufim --help` imports no NumPy.
_HOMES = {
    "Database": "ufim.model.database",
    "Itemsets": "ufim.model.itemsets",
    "UfimError": "ufim.model.errors",
    "Window": "ufim.window",
    "Explanation": "ufim.analysis.explanation",
    "Rules": "ufim.analysis.association",
    "explain": "ufim.analysis.explanation",
    "rules": "ufim.analysis.association",
    "compare": "ufim.analysis.groups",
    "GroupShares": "ufim.analysis.groups",
    "significance": "ufim.analysis.chance",
    "summarise": "ufim.analysis.summary",
    "supports": "ufim.analysis.counting",
    "weak_share": "ufim.analysis.counting",
    "mine": "ufim.mining",
    "mine_folder": "ufim.partitions",
    "generate": "ufim.synthetic",
    "read": "ufim.formats",
    "Workspace": "ufim.formats.workspace",
    "load": "ufim.formats.workspace",
    "save": "ufim.formats.workspace",
    "report": "ufim.reports.document",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ufim' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
