"""The items' names on lines of transactions: what each token stands for, and which cannot be a name."""

import contextlib
import json
import re
from collections.abc import Mapping

from ufim.formats.dialects import SUSPECT_NAME, Dialect
from ufim.model.values import tidy

PADDING = ("", "NaN", "nan")
"""What fills up a short basket."""


def spmf_names(text: str) -> dict[str, str]:
    pairs = re.findall(r"^@ITEM=([^=\n]+)=(.+)$", text, re.MULTILINE) if "@" in text else []
    return {number: tidy(name) for number, name in pairs}


def name_of_token(token: str, dialect: Dialect, renamed: Mapping[str, str]) -> str | None:
    """None for padding."""
    name = tidy(token)
    if name in PADDING and dialect.shape == "baskets":
        return None
    return renamed.get(name) or _unquoted(name) or None


def before_export(tokens: list[str], dialect: Dialect) -> list[str]:
    """The tokens of baskets, without what pandas and R do to them when they pad the short ones."""
    if dialect.shape != "baskets" or dialect.separator == " ":
        return tokens
    bare = [token for token in tokens if not token.startswith('"')]
    if bare == ["NA"] and len(tokens) > 2:  # R quotes every name, and no gap
        return ["" if token == "NA" else token for token in tokens]
    cells = [token.strip(' "') for token in tokens]
    numbers = [cell.removesuffix(".0") for cell in cells]  # pandas writes 5.0 for 5 in the columns that have gaps
    are_numbered = all(number.isdigit() or number in PADDING for number in numbers) and set(numbers) - {"0", "1"}
    return numbers if are_numbered and numbers != cells and any(map(str.isdigit, cells)) else tokens


def is_doubtful(token: str, dialect: Dialect, trusted: bool) -> bool:
    """`trusted` says that the user chose the shape, so basket items that look like probabilities are names."""
    if (name := token.strip()).isalnum():
        return False
    suspect = SUSPECT_NAME[dialect.mark]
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
