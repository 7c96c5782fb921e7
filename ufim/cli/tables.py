"""Results as plain text for a terminal. Numbers come first, so that no name can push them out of line."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from ufim.cli.messages import printable

_HEADINGS = {"itemsets": "itemset", "expected_support": "expected", "frequent_probability": "P(frequent)"}
_SHARES = ("support", "support_low", "support_high", "weak_share", "coverage")
_LEFT_OUT = ("length", "antecedent support", "consequent support")


def itemset_text(names: Iterable[str]) -> str:
    """Names in braces, each in quotes if it could be taken for several.

    >>> print(itemset_text(["a,b", "whole milk", "[red]"]))
    {"a,b", whole milk, [red]}
    """
    quoted = (json.dumps(name, ensure_ascii=False) if re.search(r'[,{}"\\]|^ | $', name) else name for name in names)
    return printable("{" + ", ".join(quoted) + "}")


def table(result: Any, most: int | None, marks: Sequence[str] = (), **options: Any) -> str:
    """Itemsets or rules, with at most this many rows. Each row can have a mark before its names."""
    if not len(result):
        return ""
    frame = result[:most].to_polars(**options)
    sets = [column for column in frame if column.dtype == pl.List]
    numbers = [column for column in frame if column.dtype != pl.List and column.name not in _LEFT_OUT]
    names = [" → ".join(map(itemset_text, sides)) for sides in zip(*(each.to_list() for each in sets), strict=True)]
    last = ["itemset" if len(sets) == 1 else "rule", *names]
    if marks:
        last = [f"{mark} {text}" for mark, text in zip([" ", *marks], last, strict=False)]
    rows = ["  ".join(cells) for cells in zip(*map(_column, numbers), last, strict=True)]
    if len(frame) < len(result):
        rows.append(f"The first {len(frame):,} of {len(result):,}. For all of them, use --to table or -o FILE.")
    return "\n".join(rows) + "\n"


def _column(values: pl.Series) -> list[str]:
    if values.name in _SHARES:
        style = ".2%" if ((values >= 0.001) | (values == 0)).all() else ".4%"
    elif values.dtype.is_float():
        style = ",.3f" if ((values.abs() >= 0.01) | (values == 0)).all() else ".4g"
    else:
        style = "," * values.dtype.is_integer()
    texts = ("" if value is None else format(value, style) for value in values)
    cells = [printable(text) for text in (_HEADINGS.get(values.name, values.name), *texts)]
    width = max(map(len, cells))
    return [cell.rjust(width) for cell in cells]
