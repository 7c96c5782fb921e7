"""The items' names on lines of transactions: what each token stands for, and which cannot be a name."""

import contextlib
import json
import re
from collections.abc import Mapping

import polars as pl

from ufim.formats.dialects import SUSPECT_NAME, Dialect
from ufim.model.values import tidy

PADDING = ("", "NaN", "nan")
"""What fills up a short basket."""


def spmf_names(text: str) -> dict[str, str]:
    pairs = re.findall(r"^@ITEM=([^=\n]+)=(.+)$", text, re.MULTILINE) if "@" in text else []
    return {number: _unquoted(tidy(name)) for number, name in pairs}


def are_plain(tokens: pl.Series, renamed: Mapping[str, str]) -> pl.Series:
    """Which tokens are surely their own names, and beyond doubt."""
    return tokens.str.contains("^[0-9A-Za-z_]+$") & ~tokens.is_in([*PADDING, *renamed])


def name_of_token(token: str, dialect: Dialect, renamed: Mapping[str, str]) -> str:
    """Empty for padding."""
    name = tidy(token)
    if name in PADDING and dialect.shape == "baskets":
        return ""
    return renamed.get(name) or _unquoted(name)


def before_export(tokens: pl.Series, dialect: Dialect) -> pl.Series:
    """The tokens of baskets, without what pandas and R do to them when they pad the short ones."""
    if dialect.shape != "baskets" or dialect.separator == " ":
        return tokens
    bare = tokens.filter(~tokens.str.starts_with('"'))
    if len(bare) == 1 and bare[0] == "NA" and len(tokens) > 2:  # R quotes every name, and no gap
        return tokens.replace("NA", "")
    cells = tokens.str.strip_chars(' "')
    numbers = cells.str.strip_suffix(".0")  # pandas writes 5.0 for 5 in the columns that have gaps
    if numbers.equals(cells) or numbers.is_in(["0", "1"]).all() or not cells.str.contains(r"^\d+$").any():
        return tokens
    return numbers if (numbers.str.contains(r"^\d+$") | numbers.is_in(PADDING)).all() else tokens


def is_doubtful(token: str, dialect: Dialect, trusted: bool) -> bool:
    """`trusted` says that the user chose the shape, so basket items that look like probabilities are names."""
    name, suspect = token.strip(), SUSPECT_NAME[dialect.mark]
    if dialect.mark:
        return not name or (not name.startswith('"') and bool(suspect.search(name[:300])))
    if name.startswith('"') and '"' not in name[1:]:
        return True
    mixed = dialect.separator == " " and not name.startswith('"') and ("," in name or ";" in name)
    return not trusted and (mixed or bool(suspect.search(_unquoted(name)[-300:])))


def _unquoted(name: str) -> str:
    if len(name) < 2 or name[0] != name[-1] or name[0] not in "\"'":
        return name
    with contextlib.suppress(ValueError):
        return str(json.loads(name).encode().decode())
    return name[1:-1].replace('""', '"').strip()
