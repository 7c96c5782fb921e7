"""How to get a result again: as Python, as a shell command, and as a file name."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ufim.model.errors import as_flags
from ufim.model.query import Query

_RULE_OPTIONS = ("min_confidence", "consequent", "min_lift", "min_improvement")
AFTER_MINING = {
    **dict.fromkeys([*_RULE_OPTIONS, "within", "cluster", "max_q", "by", "k"]),
    **dict.fromkeys(["probabilities", "significance", "weak_share"], False),
    "holding": (),
    "shortest": 1,
    "highest": "confidence",
}
"""The flags that are no keywords of `ufim.mine`, with their defaults."""
_DEFAULTS = {each.name: each.default for each in fields(Query)} | {"algorithm": "auto", "where": ""} | AFTER_MINING
_METHODS = {"calibrate": "calibrate", "name_by": "named_by"}
"""The flags of a source that are no keywords of `ufim.read`, with the methods of `Database` that they stand for."""
_COLUMN_FLAGS = ("significance", "weak_share")
"""They only add columns, so a file's name leaves them out."""
_LONGEST_NAME = 110


@dataclass(frozen=True)
class Recipe:
    source: Mapping[str, Any] | None
    """The arguments of `ufim.read` and of `_METHODS`, with the file or files as `path`. None for data from Python."""
    flags: Mapping[str, Any]
    """Those of `ufim COMMAND`, spelled as keywords."""
    command: str | None = "mine"
    """None if the shell cannot give this result."""
    steps: str | None = None
    """The Python that follows the reading, if the flags do not say it."""

    def python(self) -> str:
        if self.source is None:
            reading = "# db is the database that was mined."
        else:
            options = {name: value for name, value in self.source.items() if value is not None}
            path = options.pop("path")
            later = [f"db = db.{method}({options.pop(name)!r})" for name, method in _METHODS.items() if name in options]
            listed = [repr(path), *(f"{name}={value!r}" for name, value in options.items())]
            reading = "\n".join([f"db = ufim.read({', '.join(listed)})", *later])
        return f"import ufim\n\n{reading}\n{self.steps or self._mining_steps()}"

    def shell(self) -> str | None:
        if self.source is None or self.command is None or (self.command == "stream" and self.source.get("calibrate")):
            return None
        options = {name: value for name, value in self.source.items() if value is not None}
        path = options.pop("path")
        paths = path if isinstance(path, list) else [path]
        if paths[1:] and (self.command == "explain" or (self.command == "mine" and "algorithm" in given(self.flags))):
            return None  # These take one file.
        files = [f"./{each}" if each.startswith("-") else each for each in paths]
        return shlex.join(["ufim", self.command, *files, *as_flags(options), *as_flags(given(self.flags))])

    def _mining_steps(self) -> str:
        flags = given(self.flags)
        question = {name: value for name, value in flags.items() if name not in AFTER_MINING}
        lines, result = [f"found = ufim.mine(db, {arguments(question)})"], "found"

        def call(function: str, *names: str) -> str:
            options = arguments({name: flags.get(name) for name in names})
            return f"ufim.{function}(db, found{', ' * bool(options)}{options})"

        beating = [f"found = found.filter('q_value <= {flags['max_q']}')"] if "max_q" in flags else []
        if self.command != "compare" and flags.keys() & {"significance", "within", "cluster", "max_q"}:
            lines += [f"found = {call('significance', 'within', 'cluster')}", *beating]
        if "weak_share" in flags:
            lines.append(f"found = found.with_columns(weak_share={call('weak_share')})")
        if self.command == "rules":
            lines.append(f"rules = {call('rules', *_RULE_OPTIONS)}")
            result = "rules"
        if "holding" in flags:
            lines.append(f"{result} = {result}[{result}.containing({list(flags['holding'])!r})]")
        if "shortest" in flags:
            lines.append(f"{result} = {result}[{result}.lengths >= {flags['shortest']}]")
        if self.command == "compare":
            lines += [f"found = {call('compare', 'by', 'cluster')}", *beating]
        if self.command == "summarise":
            lines.append(f"found = {call('summarise', 'k')}")
        if "highest" in flags:
            lines.append(f"{result} = {result}.sort({flags['highest']!r})")
        table = ".to_polars(probabilities=True)" * ("probabilities" in flags)
        return "\n".join([*lines, f"print({result}{table})"])


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Those that differ from their defaults, with 30.0 as 30."""
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in flags.items()
        if value not in (None, [], ()) and value != _DEFAULTS.get(name)
    }


def arguments(keywords: Mapping[str, Any]) -> str:
    """
    >>> arguments({"min_count": 1.5, "maximal": False, "include": ["a"]})
    "min_count=1.5, include=['a']"
    """
    return ", ".join(f"{name}={value!r}" for name, value in given(keywords).items())


def without_folders(source: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    """For a report or a link. Those are sent to others, and an absolute path shows who and where its author is."""

    def shortened(paths: Any) -> Any:
        if isinstance(paths, list):
            return list(map(shortened, paths))
        return Path(paths).name if paths and Path(paths).is_absolute() else paths

    return source and {**source, **{name: shortened(source.get(name)) for name in ("path", "attributes", "calibrate")}}


def file_stem(title: str, what: str = "", flags: Mapping[str, Any] | None = None) -> str:
    """A file's name without its extension, after its data and its question. It is safe on every system.

    >>> file_stem("Birds 2024.csv.gz", "itemsets", {"min_count": 30.0, "maximal": True, "where": "avg(mass) <= 20"})
    'Birds-2024_itemsets_min-count-30_maximal_where-avg-mass-le-20'
    """
    parts = [re.sub(r"(\.[A-Za-z]\w{1,6})+(?= |$)", "", title)[:50], what]
    for name, value in given(flags or {}).items():
        if name not in _COLUMN_FLAGS:
            parts.append(name if value is True else f"{name} {value}")
    signs = {"<=": " le ", ">=": " ge ", "<": " lt ", ">": " gt ", "!=": " ne "}
    spelled = (re.sub(r"[<>!]=|[<>]", lambda sign: signs[sign[0]], part) for part in parts)
    words = (
        re.sub(r"(?:[^\w.]|_)+", "-", re.sub(r"(?<![\w.])-(?=\d)", " minus ", part)).strip("-.") for part in spelled
    )
    # A name is limited in bytes, not in letters.
    return "_".join(filter(None, words)).encode()[:_LONGEST_NAME].decode(errors="ignore").rstrip("-_.") or "data"
