"""Split a column of lines into items and probabilities."""

import re

import numpy as np
import polars as pl

from ufim.formats.dialects import EMPTY, Dialect
from ufim.formats.tidy_tokens import tidy_chances, tidy_names, tidy_pairs
from ufim.model.arrays import Floats, Ints
from ufim.model.series import first_improper, numbers
from ufim.model.values import RowError, not_a_probability, shown

ACCEPTED = (
    "The shapes that can be read are: a:0.9 b:0.8 or a(0.9) b(0.8); a b:0.9 0.8; certain baskets like bread,milk; "
    "and long or wide tables with a header."
)

Parsed = tuple[Ints, pl.Series, Floats]
"""How many cells each line has, then every cell's name, which may come as a number, and probability."""


def row_of(lengths: Ints, cell: int) -> int:
    return int(np.searchsorted(np.cumsum(lengths), cell, side="right"))


def peeled(lines: pl.Series, dialect: Dialect) -> tuple[pl.Series, pl.Series]:
    """Each line's leading name, and its items."""
    labels, bodies = lines.clear(len(lines)), lines
    if dialect.lead is not None:
        bodies = lines.str.replace(dialect.lead, "")
        leads = lines.str.strip_suffix(bodies)
        labels = leads.str.strip_chars_end(' \t,;:=|{["').str.strip_prefix('"').replace("", None)
    if dialect.closing:
        if not bodies.str.ends_with(dialect.closing).all():
            bodies = bodies.str.strip_suffix(",")
            if len(cut := ((leads != "") & ~bodies.str.ends_with(dialect.closing)).arg_true()):
                raise RowError(cut[0], f"{shown(lines[cut[0]])} lacks its closing {dialect.closing}.")
        bodies = bodies.str.strip_suffix(dialect.closing)
    return labels, bodies.replace(EMPTY, "") if (bodies == EMPTY).any() else bodies


def _has(bodies: pl.Series, *texts: str) -> list[bool]:
    whole = bodies.str.join("\n").item()
    return [text in whole for text in texts]


def _tokens(bodies: pl.Series, dialect: Dialect) -> tuple[Ints, pl.Series]:
    """How many tokens each line has, and the tokens. Empty ones do not count."""
    tabs, quotes = _has(bodies, "\t", '"')
    if tabs and dialect.separator == " ":
        bodies = bodies.str.replace_all("\t", " ", literal=True)
    lists = bodies.str.extract_all(dialect.token) if quotes else bodies.str.split(dialect.separator)
    lengths, tokens = lists.list.len().to_numpy().astype(np.int64), lists.explode(empty_as_null=False)
    if not (blank := _is_blank(tokens)).any():
        return lengths, tokens
    rows = np.searchsorted(np.cumsum(lengths), blank.arg_true().to_numpy(), side="right")
    return lengths - np.bincount(rows, minlength=len(lengths)), tokens.filter(~blank)


def _is_blank(tokens: pl.Series) -> pl.Series:
    return (tokens == "") | (tokens == " ") | (tokens == '""')


def _baskets(bodies: pl.Series, dialect: Dialect) -> Parsed:
    lengths, names = tidy_names(bodies, dialect.separator) or _tokens(bodies, dialect)
    return lengths, names, np.broadcast_to(1.0, len(names))


def _pairs(bodies: pl.Series, dialect: Dialect) -> Parsed:
    if (tidy := tidy_pairs(bodies, dialect.separator, dialect.mark)) and _first_bad(tidy[2]) is None:
        return tidy
    mark, end = dialect.mark, ")" * (dialect.mark == "(")
    if dialect.separator == " " and any(_has(bodies, " (" if end else ": ")):
        bodies = bodies.str.replace_all(dialect.loose_mark, f"{mark}$1")
    lengths, tokens = _tokens(bodies, dialect)
    names, texts = tokens.str.splitn(mark, 2).struct.unnest()
    chances = numbers(texts.str.strip_suffix(end) if end else texts)
    plain = np.isfinite(chances) & tokens.str.ends_with(end).to_numpy()
    if len(odd := np.flatnonzero(~plain)):  # a mark within the name, quotes around the pair, a stray separator
        trimmed = tokens.gather(odd).str.strip_chars().str.strip_chars_end(",;").str.replace(r'^"(.*)"$', "$1")
        pair = rf"(?s)^(.*)[{mark}]([^{mark}]*){re.escape(end)}$"
        odd_names, odd_texts = trimmed.str.extract_groups(pair).struct.unnest()
        if len(cut := (odd_texts.fill_null("") == "").arg_true()):
            problem = f"{shown(trimmed[cut[0]])} is not an item with a probability, like a{mark}0.9{end}."
            raise RowError(row_of(lengths, odd[cut[0]]), f"{problem} {ACCEPTED}")
        names, chances = names.scatter(odd, odd_names), chances.copy()
        chances[odd] = numbers(odd_texts)
    if (bad := _first_bad(chances)) is not None:
        text = tokens[bad].rpartition(mark)[2].strip().removesuffix(end)
        raise RowError(row_of(lengths, bad), not_a_probability(names[bad].strip(), text))
    return lengths, names, chances


def _split(bodies: pl.Series, dialect: Dialect) -> Parsed:
    items, second, third = bodies.str.splitn(":", 3).struct.unnest()
    listed = third.fill_null(second).fill_null("")
    left, right = tidy_names(items, dialect.separator), tidy_chances(listed, dialect.separator)
    if left and right and np.array_equal(left[0], right[0]) and _first_bad(right[1]) is None:
        lengths, names = left
        if names.dtype != pl.String or not _is_blank(names).any():
            return lengths, names, right[1]
    (lengths, names), (counts, texts) = _tokens(items, dialect), _tokens(listed, dialect)
    if len(uneven := np.flatnonzero(lengths != counts)):
        row = int(uneven[0])
        problem = f"{shown(bodies[row])} has {lengths[row]} items and {counts[row]} probabilities."
        raise RowError(row, f"{problem} {ACCEPTED}")
    chances = numbers(texts)
    if (bad := _first_bad(chances)) is not None:
        raise RowError(row_of(lengths, bad), not_a_probability(names[bad].strip(), texts[bad].strip()))
    return lengths, names, chances


def _first_bad(chances: Floats) -> int | None:
    """On a line, unlike in a table, a probability cannot be left empty."""
    is_proper = chances.min(initial=0) >= 0 and chances.max(initial=0) <= 1
    return None if is_proper else first_improper(np.nan_to_num(chances, nan=-1))


PARSERS = {"baskets": _baskets, "pairs": _pairs, "split": _split}
