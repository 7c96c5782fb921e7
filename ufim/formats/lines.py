"""Transactions written one to a line, or listed in a cell, as a frame with a row for each item.

The patterns here are read by both Python and Polars.
"""

import contextlib
import json
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import polars as pl

from ufim.formats.account import Account
from ufim.formats.errors import LineError
from ufim.formats.options import Options
from ufim.formats.rows import LINE, error_at
from ufim.formats.text import BLANK, BLANK_LINES, COMMENTS, MARKUP, preamble_end
from ufim.formats.times import CLOCK, DATE_AND_TIME
from ufim.formats.values import categorical, coded, not_a_probability, numbers, tidy
from ufim.model.arrays import Floats, Ints
from ufim.model.errors import Choice
from ufim.model.words import shown

SHAPES = (
    "The shapes that can be read are: a:0.9 b:0.8 or a(0.9) b(0.8); a b:0.9 0.8; certain baskets like bread,milk; "
    "and long or wide tables with a header."
)
QUOTED = r'"(?:[^"\\]|\\.|"")*"'
PAIR = r'^\s*(?:"([^"]*):([^":]*)"|"([^"]*)\(([^"(]*)\)"|(.+)\(([^(]+)\)|(.+):([^:]+?))[\s,;]*$'
"""An item and its probability, as one of four pairs of groups. A spreadsheet may have put quotes around both."""

TIME = rf"{DATE_AND_TIME}|{CLOCK}"
PADDING = ("", "NaN", "nan")

SWALLOWED_PAIR = (
    r"^[01]?\.\d+(?:$|\s)"  # 0.5 a
    r"|^[tT]\d+:"  # t1:a
    r"|^(?:\d+|\w)\s+(?:\d+|\w)(?:$|\s)"  # 1 2 3
    r"|[:(] *(?:\d*[.,]\d+|\d\d?)%?(?:$|[\s,;)])"  # a:0.5,b
    r"|:[^:\s]*\s|\)\s+\S"  # a:abc b
)
"""The name in a pair, if it has swallowed another pair: a sign of mixed separators, or of another format."""

_HOLDS_PROBABILITY = (
    r"(?:^|[^\w.])[01]?[.,]\d+[)\]}]*$"  # 0.5, 22-0.9
    r"|(?:^|[:(=])\d+%\)?$"  # a=85%
    r"|[:(][01](?:\)?$|\.\d)|[:(]\.\d"  # a:1, a(0.5)[2]
    r"|^[\[{]['\"]"  # ["a"
)
_LISTS_AT_ONCE = 16_384
_BRACKETS = {"{": "}", "[": "]"}


@dataclass(frozen=True)
class Syntax:
    """How the items of one transaction are written."""

    format: str
    separator: str
    """A space stands for any run of spaces and tabs."""
    id_columns: int = 0

    @property
    def id_pattern(self) -> str:
        """What starts a line and is no item. Before pairs it has no probability, so a line may also lack it."""
        separator = r"\s" if self.separator == " " else re.escape(self.separator)
        marks = {"pairs": ":(", "split": ":"}.get(self.format, "")
        gap = rf"(?::?[\s,;{separator}]+|:?$)"
        counter = rf"[A-Za-z_-]*[0-9]+[.)]?{gap}"
        # An id may end at a tab or a colon, whatever separates the items.
        ending = rf"(?::\s+|[\t{separator}] *|:?$)" if self.separator != " " else gap
        cell = rf"(?:{TIME}){gap}|{counter}|(?:{QUOTED}|[^\t{separator}{marks}{{\[]*?){ending}"
        last = rf'(?:{cell}|[^{{\[",;:()]+[{{\[]|[tT][0-9]+:)'
        return rf"^(?:{cell}){{{self.id_columns - 1}}}{last}"

    @property
    def token_pattern(self) -> str:
        if self.separator != " ":
            other = f"[^{re.escape(self.separator)}]"
            return rf" *{QUOTED}{other}*|{other}+"
        loose = r": +[0-9.]| +\([0-9.]|" * (self.format == "pairs")  # as in "a: 0.9" and "a (0.9)"
        return rf"(?:{QUOTED}|\S)(?:{loose}\S)*"


def lines_frame(text: bytes, options: Options, account: Account, trusted: bool) -> pl.DataFrame:
    """The columns are `item` and `probability`, and where lines start with one, `id` and perhaps `time`."""
    start = preamble_end(text, options)
    if options.format != "baskets" and re.search(rb"[\s:][01]\.\Z", text[-4:]):
        raise LineError(text.count(b"\n") + 1, "the last probability is cut off.")
    # The added first line keeps Polars from taking some starts of a file for signs of compression.
    table = pl.read_lines(b"_\n" + text[start:], row_index_name=LINE, row_index_offset=text.count(b"\n", 0, start))[1:]
    line = pl.col("line")
    table = table.with_columns(line.str.strip_chars().replace("@EMPTY", "{}"))
    comment = "|".join(re.escape(mark.rstrip()) + r"(?: |$)" * mark.endswith(" ") for mark in options.comment or ())
    for what, pattern in ((BLANK_LINES, BLANK), (COMMENTS, comment), ("", MARKUP)):
        if pattern and (skipped := table["line"].str.contains(f"^(?:{pattern})")).any():
            account.count(what, skipped.sum() if what else 0)
            table = table.filter(~skipped)
    syntax = Syntax(str(options.format), str(options.separator), options.id_columns or 0)
    if syntax.id_columns:
        table = _with_ids(table, syntax)
    rows, items, chances = listed_items(table, table["line"], syntax, trusted, _spmf_names(text))
    return table.drop("line")[rows].with_columns(item=items, probability=pl.Series(chances))


def listed_items(
    table: pl.DataFrame, lists: pl.Series, syntax: Syntax, trusted: bool, renamed: Mapping[str, str] | None = None
) -> tuple[Ints, pl.Series, Floats]:
    """For each item in a column of lists: its row, name and probability. An empty list gives one null name.

    Unless the format is `trusted` as the user's word, a name that looks like a probability is refused.
    """
    categories = pl.Categories.random()

    def cells_from(first: int) -> tuple[Ints, pl.Series, Floats]:
        some = slice(first, first + _LISTS_AT_ONCE)
        rows, tokens, chances = _cells(table[some], lists[some], syntax)
        return rows + first, categorical(tokens, categories), chances

    # Polars's string functions use one core, and the texts of all the tokens at once would take much memory.
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        parts = list(pool.map(cells_from, range(0, len(lists) or 1, _LISTS_AT_ONCE)))
    rows, chances = np.concatenate([part[0] for part in parts]), np.concatenate([part[2] for part in parts])
    codes, distinct = coded(pl.concat([part[1] for part in parts]))
    del parts
    names = tidy(distinct)
    if syntax.format == "baskets":
        names = _without_padding(names, syntax)
    if len(doubtful := _doubtful(names, syntax, trusted).arg_true()):
        cell = int(np.isin(codes, doubtful.to_numpy()).argmax())
        raise _not_a_name(table, rows[cell], names[int(codes[cell])], syntax)
    names = _unquoted(names).replace({"": None, **(renamed or {})})
    items = names.cast(pl.Enum(names.drop_nulls().unique())).gather(codes)
    if items.has_nulls():
        named = items.is_not_null().to_numpy()
        rows, items, chances = rows[named], items.drop_nulls(), chances[named]
    if len(empty := np.flatnonzero(np.bincount(rows, minlength=len(lists)) == 0)):
        order = np.argsort(rows := np.r_[rows, empty], kind="stable")
        return rows[order], items.extend_constant(None, len(empty))[order], np.r_[chances, np.zeros(len(empty))][order]
    return rows, items, chances


def _cells(table: pl.DataFrame, lists: pl.Series, syntax: Syntax) -> tuple[Ints, pl.Series, Floats]:
    """Each item's row, its name as typed, and its probability."""
    lists = _without_brackets(table, lists)
    if syntax.format == "split":
        rows, tokens, spelled = _split(table, lists, syntax)
    else:
        rows, tokens = tokens_of(lists, syntax)
        if syntax.format == "baskets":
            return rows, tokens, np.ones(len(rows))
        tokens, spelled = _pairs(table, rows, tokens)
    chances = numbers(spelled)
    for bad in np.flatnonzero(~((chances >= 0) & (chances <= 1))).tolist():
        raise error_at(table, rows[bad], not_a_probability(tokens[bad], spelled[bad]))
    return rows, tokens, chances


def tokens_of(lists: pl.Series, syntax: Syntax) -> tuple[Ints, pl.Series]:
    """Each token's row, and the tokens. Empty ones do not count."""
    lists = lists.fill_null("")
    needs_pattern = lists.str.contains('"|: | \\(' if syntax.separator == " " else '"').any()
    if syntax.separator == " " and not needs_pattern and lists.str.contains("\t", literal=True).any():
        lists = lists.str.replace_all("\t", " ", literal=True)
    split = lists.str.extract_all(syntax.token_pattern) if needs_pattern else lists.str.split(syntax.separator)
    rows, tokens = np.repeat(np.arange(len(lists)), split.list.len().to_numpy()), split.explode(empty_as_null=False)
    if (empty := (tokens == "") | (tokens == " ") | (tokens == '""')).any():
        return rows[~empty.to_numpy()], tokens.filter(~empty)
    return rows, tokens


def _with_ids(table: pl.DataFrame, syntax: Syntax) -> pl.DataFrame:
    ids = table["line"].str.extract(syntax.id_pattern, 0).fill_null("").str.strip_chars_end("{[")
    table = table.with_columns(
        line=table["line"].str.strip_prefix(ids),
        id=ids.str.strip_chars(f' \t,;:="{syntax.separator}').replace("", None),
    )
    times = table["id"].str.extract(rf"{TIME}|^1[0-9]{{9}}(?:[0-9]{{3}}|\.[0-9]+)?$", 0)
    return table.with_columns(time=times) if times.first() else table


def _without_brackets(table: pl.DataFrame, lists: pl.Series) -> pl.Series:
    for opening, closing in _BRACKETS.items():
        if (opened := lists.str.starts_with(opening).fill_null(False)).any():
            bare = lists.str.strip_chars_end(", \t;")
            if len(cut := (opened & ~bare.str.contains(closing, literal=True)).arg_true()):
                raise error_at(table, cut[0], f"{shown(lists[cut[0]])} lacks its closing {closing}.")
            inside = bare.str.strip_prefix(opening).str.strip_suffix(closing)
            lists = inside.zip_with(opened & bare.str.ends_with(closing), lists)
    return lists


def _pairs(table: pl.DataFrame, rows: Ints, tokens: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each token's name and probability. Most are cut at their first mark, and the rest by the pattern."""
    mark, end = ("(", ")") if str(tokens.first()).endswith(")") else (":", "")
    names, spelled = tokens.str.splitn(mark, 2).struct.unnest()
    if end:
        spelled = spelled.str.head(-1).set(~spelled.str.ends_with(end), None)
    if str(spelled.first()).startswith(" "):
        spelled = spelled.str.strip_chars_start()
    chances = spelled.cast(pl.Float64, strict=False)
    if not chances.has_nulls():
        return names, chances
    odd = chances.is_null().arg_true()
    codes, distinct = coded(tokens.gather(odd))
    groups = distinct.str.extract_groups(PAIR).struct.unnest()
    name, spelled = (groups.select(pl.coalesce(groups.columns[side::2])).to_series().gather(codes) for side in (0, 1))
    if name.has_nulls():
        cell = odd[name.is_null().arg_true()[0]]
        raise error_at(table, rows[cell], f"{shown(tokens[cell])} is not an item with a probability. {SHAPES}")
    return names.scatter(odd, name), chances.cast(pl.String).scatter(odd, spelled)


def _split(table: pl.DataFrame, lists: pl.Series, syntax: Syntax) -> tuple[Ints, pl.Series, pl.Series]:
    """PAMI puts a total between the items and their probabilities."""
    items, second, third = lists.str.splitn(":", 3).struct.unnest()
    (rows, names), (other_rows, spelled) = tokens_of(items, syntax), tokens_of(third.fill_null(second), syntax)
    check_lengths(table, rows, other_rows)
    return rows, names, spelled


def check_lengths(table: pl.DataFrame, item_rows: Ints, probability_rows: Ints) -> None:
    items, chances = (np.bincount(rows, minlength=len(table)) for rows in (item_rows, probability_rows))
    if len(uneven := np.flatnonzero(items != chances)):
        row = uneven[0]
        problem = f"there are {items[row]} items and {chances[row]} probabilities. Each item needs its own."
        raise error_at(table, row, problem)


def _without_padding(names: pl.Series, syntax: Syntax) -> pl.Series:
    """Undo what pandas and R do to baskets when they fill up the short ones."""
    names = names.replace(list(PADDING), "")
    if syntax.separator == " ":
        return names
    if names.filter(~names.str.starts_with('"') & (names != "")).to_list() == ["NA"] and len(names) > 2:
        return names.replace("NA", "")  # R quotes every name, and no gap
    whole = names.str.strip_chars('"').str.strip_suffix(".0")  # pandas writes 5.0 for 5 in the columns that have gaps
    return whole if whole.str.contains("^[0-9]*$").all() and not whole.is_in(["", "0", "1"]).all() else names


def _doubtful(names: pl.Series, syntax: Syntax, trusted: bool) -> pl.Series:
    is_quoted = names.str.starts_with('"')
    if syntax.format != "baskets":
        return (names == "") | (~names.str.contains(f"^{QUOTED}$") & names.str.contains(SWALLOWED_PAIR))
    is_cut = is_quoted & (names.str.count_matches('"', literal=True) == 1)
    if trusted:
        return is_cut
    is_mixed = ~is_quoted & names.str.contains("[,;|]") & (syntax.separator == " ")
    return is_cut | is_mixed | names.str.strip_chars("\"'").str.contains(_HOLDS_PROBABILITY)


def _not_a_name(table: pl.DataFrame, row: int, name: str, syntax: Syntax) -> LineError:
    problem = f"{shown(name)} does not look like an item's name."
    if syntax.format != "baskets":
        return error_at(table, row, f"{problem} If it is one, put it in quotes. {SHAPES}")
    choices = [Choice("It is an item of a basket", {"format": "baskets"})]
    if syntax.separator == " " and (sign := re.search("[,;|]", name)):
        choices.append(Choice(f"{shown(sign[0])} separates the items", {"separator": sign[0]}))
    return error_at(table, row, f"{problem} {SHAPES}", *choices)


def _unquoted(names: pl.Series) -> pl.Series:
    def unquoted(name: str) -> str:
        with contextlib.suppress(ValueError):
            return str(json.loads(name).encode().decode())
        return name[1:-1].replace('""', '"').strip()

    quoted = names.str.contains("""^(?:".*"|'.*')$""").arg_true()
    return names.clone().scatter(quoted, list(map(unquoted, names.gather(quoted)))) if len(quoted) else names


def _spmf_names(text: bytes) -> dict[str, str]:
    pairs = re.findall(r"(?m)^@ITEM=([^=\n]+)=(.+)$", text.decode()) if b"@ITEM=" in text else []
    names = _unquoted(tidy(pl.Series([name for _, name in pairs], dtype=pl.String)))
    return dict(zip((number for number, _ in pairs), names, strict=True))
