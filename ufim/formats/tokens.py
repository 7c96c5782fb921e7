"""Split a column of lines into items and probabilities."""

import re

import numpy as np
import polars as pl

from ufim.formats.dialects import EMPTY, Dialect
from ufim.model.arrays import Floats, Ints, count_before, offsets_of
from ufim.model.series import first_improper, numbers
from ufim.model.values import RowError, not_a_probability, shown

ACCEPTED = (
    "The shapes that can be read are: a:0.9 b:0.8 or a(0.9) b(0.8); a b:0.9 0.8; certain baskets like bread,milk; "
    "and long or wide tables with a header."
)

Parsed = tuple[Ints, pl.Series, Floats]
"""How many cells each line has, then every cell's name and probability."""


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
    blank = (tokens == "") | (tokens == " ") | (tokens == '""')
    if not blank.any():
        return lengths, tokens
    rows = np.searchsorted(np.cumsum(lengths), blank.arg_true().to_numpy(), side="right")
    return lengths - np.bincount(rows, minlength=len(lengths)), tokens.filter(~blank)


def _baskets(bodies: pl.Series, dialect: Dialect) -> Parsed:
    lengths, names = _tokens(bodies, dialect)
    return lengths, names, np.ones(len(names))


def _pairs(bodies: pl.Series, dialect: Dialect) -> Parsed:
    if tidy := _tidy_pairs(bodies, dialect):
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


def _tidy_pairs(bodies: pl.Series, dialect: Dialect) -> Parsed | None:
    """Tidy pairs are a CSV of two columns whose rows end at the separator, and are read twice as fast as one."""
    separator = dialect.separator
    text = bodies.str.join(separator).cast(pl.Binary).item() + separator.encode()
    if separator == " " and b"\t" in text:
        tabbed = np.frombuffer(text, np.uint8)
        text = (tabbed + (tabbed == ord("\t")) * np.uint8(ord(" ") - ord("\t"))).tobytes()  # faster than replace
    characters = np.frombuffer(text, np.uint8)
    is_end = characters == ord(separator)
    ends_before = count_before(is_end, offsets_of(bodies.str.len_bytes().to_numpy() + 1))
    if dialect.mark == "(":  # as a carriage return, the closing bracket becomes part of the row's end
        closes = np.r_[is_end[1:], False] & (characters == ord(")"))
        if np.count_nonzero(closes) != ends_before[-1]:
            return None
        text = (characters - closes * np.uint8(ord(")") - ord("\r"))).tobytes()
    try:
        schema = {"name": pl.String, "chance": pl.Float64}
        names, read = pl.read_csv(
            text, has_header=False, separator=dialect.mark, eol_char=separator, quote_char=None, schema=schema
        )
    except (pl.exceptions.PolarsError, OSError):  # Polars takes a start like "x^" for compressed data
        return None
    lengths = np.diff(ends_before)
    whole = len(bodies) and len(names) == ends_before[-1] and not names.has_nulls() and b'"' not in text
    return (lengths, names, chances) if whole and _first_bad(chances := read.to_numpy()) is None else None


def _split(bodies: pl.Series, dialect: Dialect) -> Parsed:
    items, second, third = bodies.str.splitn(":", 3).struct.unnest()
    lengths, names = _tokens(items, dialect)
    counts, texts = _tokens(third.fill_null(second).fill_null(""), dialect)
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
    return None if ((chances >= 0) & (chances <= 1)).all() else first_improper(np.nan_to_num(chances, nan=-1))


PARSERS = {"baskets": _baskets, "pairs": _pairs, "split": _split}
