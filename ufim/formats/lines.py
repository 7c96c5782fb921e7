"""Transactions written one to a line, parsed a block of lines at a time."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ufim.formats.dialects import SUSPECT_NAME, Dialect
from ufim.formats.errors import LineError
from ufim.formats.head import NOISE
from ufim.formats.tokens import ACCEPTED, PARSERS, peeled, row_of
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.frames import lookalikes
from ufim.model.parallel import mapped
from ufim.model.progress import Progress, silent
from ufim.model.series import merged, new_dictionary
from ufim.model.times import sortable
from ufim.model.values import RowError, shown, tidy

_BLOCK_CHARACTERS = 1 << 20
_PADDING = ("NaN", "nan")


@dataclass(frozen=True)
class _Block:
    """The transactions of some lines. `codes` and `chances` have an entry for each cell."""

    lines: Ints
    labels: pl.Series
    lengths: Ints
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
        pieces = list(_pieces(text))
        line = first_line
        for block, n_lines in mapped(lambda piece: self._text_block(text, piece, first_line, dictionary), pieces):
            blocks.append(replace(block, lines=block.lines + line))
            line += n_lines
            progress(len(blocks) / len(pieces), "Reading transactions")
        if self.dialect.mark == ":" and re.search(r"[\s:][01]\.\Z", text[-4:]):
            raise LineError(line, "the last probability is cut off.")
        return self._database(blocks, dictionary)

    def parse_cells(self, cells: pl.Series) -> Database:
        """The transactions in a table's column that lists each one's items."""
        dictionary = new_dictionary()
        block = self._block(cells.fill_null("").str.strip_chars(), np.arange(len(cells)), dictionary)
        try:
            return self._database([block], dictionary)
        except LineError as error:
            raise RowError(error.line, error.problem) from None

    def _text_block(self, text: str, piece: slice, first_line: int, dictionary: pl.Categorical) -> tuple[_Block, int]:
        """The block in a piece of the text, with lines counted from the piece's start, and how many the piece has."""
        lines = pl.Series([text[piece]]).str.split("\n").explode().str.strip_chars()
        kept = ~lines.str.contains(NOISE)
        places = np.flatnonzero(kept.to_numpy())
        try:
            return self._block(lines.filter(kept), places, dictionary), len(lines) - 1
        except RowError as error:
            raise LineError(first_line + text.count("\n", 0, piece.start) + places[error.row], error.problem) from None

    def _block(self, lines: pl.Series, places: Ints, dictionary: pl.Categorical) -> _Block:
        labels, bodies = peeled(lines, self.dialect)
        lengths, names, chances = PARSERS[self.dialect.shape](bodies, self.dialect)
        return _Block(places, labels, lengths, names.cast(dictionary), chances)

    def _database(self, blocks: list[_Block], dictionary: pl.Categorical) -> Database:
        self._check_names(blocks, dictionary)
        names, code_of = merged(dictionary, self._name)
        lengths = np.concatenate([block.lengths for block in blocks])
        codes = np.concatenate([code_of.take(block.codes.to_physical().to_numpy()) for block in blocks])
        chances = np.concatenate([block.chances for block in blocks])
        if (code_of < 0).any():
            chances[codes < 0] = 0
        rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        db = Database.from_cells(len(lengths), names, rows, codes, chances)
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
            if name.startswith('"') and '"' not in name[1:]:
                return True
            mixed = self.dialect.separator == " " and not name.startswith('"') and ("," in name or ";" in name)
            return not self.trusted and (mixed or bool(suspect.search(_unquoted(name)[-300:])))

        doubtful = [name for name in dictionary.categories.to_series() if is_doubtful(name.strip())]
        for block in blocks if doubtful else []:
            if len(cells := block.codes.cast(pl.String).is_in(doubtful).arg_true()):
                name = block.codes[cells[0]].strip()
                advice = "If it is one, put it in quotes." if mark else 'If it is one, use format="baskets".'
                problem = f"{shown(name)} does not look like an item's name. {advice * bool(name)} {ACCEPTED}"
                raise LineError(block.lines[row_of(block.lengths, cells[0])], problem)


def spmf_names(text: str) -> dict[str, str]:
    pairs = re.findall(r"^@ITEM=([^=\n]+)=(.+)$", text, re.MULTILINE) if "@" in text else []
    return {number: tidy(name) for number, name in pairs}


def _pieces(text: str) -> Iterator[slice]:
    """Stretches of whole lines."""
    start = 0
    while (end := text.find("\n", start + _BLOCK_CHARACTERS) + 1) > 0:
        yield slice(start, end)
        start = end
    yield slice(start, None)


def _unquoted(name: str) -> str:
    if len(name) < 2 or name[0] != name[-1] or name[0] not in "\"'":
        return name
    with contextlib.suppress(ValueError):
        return str(json.loads(name).encode().decode())
    return name[1:-1].replace('""', '"').strip()
