"""Transactions written one to a line, parsed a block of lines at a time."""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ufim.formats.dialects import EMPTY, SUSPECT_NAME, Dialect
from ufim.formats.errors import LineError
from ufim.formats.head import NOISE
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.frames import lookalikes
from ufim.model.progress import Progress, silent
from ufim.model.series import first_improper, merged, new_dictionary, numbers
from ufim.model.times import sortable
from ufim.model.values import RowError, not_a_probability, shown, tidy

ACCEPTED = (
    "The shapes that can be read are: a:0.9 b:0.8 or a(0.9) b(0.8); a b:0.9 0.8; certain baskets like bread,milk; "
    "and long or wide tables with a header."
)
_BLOCK_CHARACTERS = 1 << 20
_PADDING = ("NaN", "nan")


@dataclass(frozen=True)
class _Block:
    """The transactions of some lines. `rows` and `codes` have an entry for each cell."""

    lines: Ints
    labels: pl.Series
    rows: Ints
    codes: pl.Series
    chances: Floats


@dataclass(frozen=True)
class LineParser:
    dialect: Dialect
    renamed: Mapping[str, str]
    """SPMF's names for its numbers."""
    trusted: bool = False
    """The user chose the shape, so names that look like probabilities are names."""

    def parse(self, text: str, first_line: int, progress: Progress = silent) -> Database:
        dictionary = new_dictionary()
        blocks = []
        pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
        try:
            pieces = list(_pieces(text, first_line))
            for block in pool.map(lambda piece: self._text_block(text[piece[0]], piece[1], dictionary), pieces):
                blocks.append(block)
                progress(len(blocks) / len(pieces), "Reading transactions")
        finally:
            pool.shutdown(cancel_futures=True)
        if self.dialect.mark == ":" and re.search(r"[\s:][01]\.\Z", text[-4:]):
            raise LineError(first_line + text.count("\n"), "the last probability is cut off.")
        return self._database(blocks, dictionary)

    def parse_cells(self, cells: pl.Series) -> Database:
        """The transactions in a table's column that lists each one's items."""
        dictionary = new_dictionary()
        try:
            block = self._block(cells.fill_null("").str.strip_chars(), np.arange(len(cells)), dictionary)
            return self._database([block], dictionary)
        except LineError as error:
            raise RowError(error.line, error.problem) from None

    def _text_block(self, text: str, first_line: int, dictionary: pl.Categorical) -> _Block:
        lines = pl.Series([text]).str.split("\n").explode().str.strip_chars()
        kept = ~lines.str.contains(NOISE)
        return self._block(lines.filter(kept), np.flatnonzero(kept.to_numpy()) + first_line, dictionary)

    def _block(self, lines: pl.Series, places: Ints, dictionary: pl.Categorical) -> _Block:
        try:
            labels, bodies = _peeled(lines, self.dialect)
            bodies = bodies.replace(EMPTY, "") if (bodies == EMPTY).any() else bodies
            rows, names, chances = _PARSERS[self.dialect.shape](bodies, self.dialect)
        except RowError as error:
            raise LineError(places[error.row], error.problem) from None
        return _Block(places, labels, rows, names.cast(dictionary), chances)

    def _database(self, blocks: list[_Block], dictionary: pl.Categorical) -> Database:
        self._check_names(blocks, dictionary)
        names, code_of = merged(dictionary, self._name)
        starts = np.cumsum([0, *(len(block.lines) for block in blocks)])
        rows = np.concatenate([block.rows + start for block, start in zip(blocks, starts, strict=False)])
        codes = np.concatenate([code_of[block.codes.to_physical().to_numpy()] for block in blocks])
        chances = np.concatenate([block.chances for block in blocks])
        chances[codes < 0] = 0
        db = Database.from_cells(starts[-1], names, rows, codes, chances)
        labels = pl.concat([block.labels for block in blocks])
        if labels.null_count() < len(labels):
            db = replace(db, labels=labels, batch_keys=sortable(labels) if self.dialect.timed else None)
            what = "time" if self.dialect.timed else "name"
            db = db.with_notes(
                f"What starts each line, such as {shown(labels.drop_nulls()[0])}, is read as its {what}."
            )
        return db.with_notes(*lookalikes(db.items))

    def _name(self, token: str) -> str:
        name = tidy(token)
        if name in _PADDING and self.dialect.shape == "baskets":
            return ""
        return self.renamed.get(name) or _unquoted(name)

    def _check_names(self, blocks: list[_Block], dictionary: pl.Categorical) -> None:
        mark, suspect = self.dialect.mark, SUSPECT_NAME[self.dialect.mark]

        def is_doubtful(name: str) -> bool:
            if mark:
                return not name or (not name.startswith('"') and bool(suspect.search(name[:300])))
            mixed = self.dialect.separator == " " and not name.startswith('"') and ("," in name or ";" in name)
            return not self.trusted and (mixed or bool(suspect.search(_unquoted(name)[-300:])))

        doubtful = [name for name in dictionary.categories.to_series() if is_doubtful(name.strip())]
        for block in blocks if doubtful else []:
            if len(cells := block.codes.cast(pl.String).is_in(doubtful).arg_true()):
                name = block.codes[cells[0]].strip()
                advice = "If it is one, put it in quotes." if mark else 'If it is one, use format="baskets".'
                problem = f"{shown(name)} does not look like an item's name. {advice * bool(name)} {ACCEPTED}"
                raise LineError(block.lines[block.rows[cells[0]]], problem)


def spmf_names(preamble: str) -> dict[str, str]:
    return {number: tidy(name) for number, name in re.findall(r"^@ITEM=([^=\n]+)=(.+)$", preamble, re.MULTILINE)}


def _pieces(text: str, line: int) -> Iterator[tuple[slice, int]]:
    """Stretches of whole lines, each with the number of its first."""
    start = 0
    while (end := text.find("\n", start + _BLOCK_CHARACTERS) + 1) > 0:
        yield slice(start, end), line
        start, line = end, line + text.count("\n", start, end)
    yield slice(start, None), line


def _unquoted(name: str) -> str:
    if len(name) < 2 or name[0] != name[-1] or name[0] not in "\"'":
        return name
    with contextlib.suppress(ValueError):
        return str(json.loads(name).encode().decode())
    return name[1:-1].replace('""', '"').strip()


def _peeled(lines: pl.Series, dialect: Dialect) -> tuple[pl.Series, pl.Series]:
    """Each line's leading name, and its items."""
    if dialect.lead is None:
        return lines.clear(len(lines)), lines
    leads = lines.str.extract(dialect.lead, 0)
    bodies = lines.str.strip_prefix(leads.fill_null(""))
    if dialect.closing:
        bodies = bodies.str.strip_suffix(",")
        if len(cut := (leads.is_not_null() & ~bodies.str.ends_with(dialect.closing)).arg_true()):
            raise RowError(cut[0], f"{shown(lines[cut[0]])} lacks its closing {dialect.closing}.")
        bodies = bodies.str.strip_suffix(dialect.closing)
    return leads.str.strip_chars_end(' \t,;:=|{["').replace("", None), bodies


def _tokens(bodies: pl.Series, dialect: Dialect) -> tuple[Ints, pl.Series]:
    """The row of each token that is not empty, and the tokens."""

    def has(text: str) -> bool:
        return bool(bodies.str.contains(text, literal=True).any())

    if dialect.separator == " " and has("\t"):
        bodies = bodies.str.replace_all("\t", " ", literal=True)
    lists = bodies.str.extract_all(dialect.token) if has('"') else bodies.str.split(dialect.separator)
    rows = np.repeat(np.arange(len(lists)), lists.list.len().to_numpy())
    tokens = lists.explode(empty_as_null=False)
    filled = (tokens != "") & (tokens != " ")
    return (rows, tokens) if filled.all() else (rows[filled.to_numpy()], tokens.filter(filled))


def _baskets(bodies: pl.Series, dialect: Dialect) -> tuple[Ints, pl.Series, Floats]:
    rows, names = _tokens(bodies, dialect)
    return rows, names, np.ones(len(rows))


def _pairs(bodies: pl.Series, dialect: Dialect) -> tuple[Ints, pl.Series, Floats]:
    mark, end = dialect.mark, ")" * (dialect.mark == "(")
    if dialect.separator == " " and bodies.str.contains(" (" if end else ": ", literal=True).any():
        bodies = bodies.str.replace_all(dialect.loose_mark[0], f"{mark}$1")
    rows, tokens = _tokens(bodies, dialect)
    names, texts = tokens.str.splitn(mark, 2).struct.unnest()
    chances = numbers(texts.str.strip_suffix(end) if end else texts)
    plain = np.isfinite(chances) & tokens.str.ends_with(end).to_numpy() if end else np.isfinite(chances)
    if len(odd := np.flatnonzero(~plain)):  # a mark within the name, quotes around the pair, a stray separator
        trimmed = tokens.gather(odd).str.strip_chars().str.strip_chars_end(",;").str.replace(r'^"(.*)"$', "$1")
        pair = rf"(?s)^(.*)[{mark}]([^{mark}]*){re.escape(end)}$"
        odd_names, odd_texts = trimmed.str.extract_groups(pair).struct.unnest()
        if len(cut := (odd_texts.fill_null("") == "").arg_true()):
            problem = f"{shown(trimmed[cut[0]])} is not an item with a probability, like a{mark}0.9{end}."
            raise RowError(rows[odd[cut[0]]], f"{problem} {ACCEPTED}")
        names, chances = names.scatter(odd, odd_names), chances.copy()
        chances[odd] = numbers(odd_texts)
    if (bad := _first_bad(chances)) is not None:
        text = tokens[bad].rpartition(mark)[2].strip().removesuffix(end)
        raise RowError(rows[bad], not_a_probability(names[bad].strip(), text))
    return rows, names, chances


def _split(bodies: pl.Series, dialect: Dialect) -> tuple[Ints, pl.Series, Floats]:
    items, second, third = bodies.str.splitn(":", 3).struct.unnest()
    rows, names = _tokens(items, dialect)
    their_rows, texts = _tokens(third.fill_null(second).fill_null(""), dialect)
    if not np.array_equal(rows, their_rows):
        ours, theirs = (np.bincount(each, minlength=len(bodies)) for each in (rows, their_rows))
        row = int((ours != theirs).argmax())
        problem = f"{shown(bodies[row])} has {ours[row]} items and {theirs[row]} probabilities."
        raise RowError(row, f"{problem} {ACCEPTED}")
    chances = numbers(texts)
    if (bad := _first_bad(chances)) is not None:
        raise RowError(rows[bad], not_a_probability(names[bad].strip(), texts[bad].strip()))
    return rows, names, chances


def _first_bad(chances: Floats) -> int | None:
    """On a line, unlike in a table, a probability cannot be left empty."""
    return None if ((chances >= 0) & (chances <= 1)).all() else first_improper(np.nan_to_num(chances, nan=-1))


_PARSERS = {"baskets": _baskets, "pairs": _pairs, "split": _split}
