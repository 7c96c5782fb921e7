"""Transactions written one to a line, parsed a block of lines at a time."""

import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from ufim.formats.dialects import SUSPECT_NAME, Dialect
from ufim.formats.errors import LineError
from ufim.formats.head import NOISE, blocks_of
from ufim.formats.tokens import ACCEPTED, PARSERS, peeled, row_of
from ufim.model.arrays import Floats, Ids, Ints
from ufim.model.database import Database
from ufim.model.frames import lookalikes
from ufim.model.parallel import mapped
from ufim.model.progress import Progress, silent
from ufim.model.series import entries_of, merged, new_dictionary
from ufim.model.times import sortable
from ufim.model.values import RowError, shown, tidy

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

    def parse(self, text: str, first_line: int, progress: Progress = silent, start: int = 0) -> Database:
        dictionary = new_dictionary()
        blocks = []
        pieces = list(blocks_of(text, start))
        line = first_line
        try:
            for block, n_lines in mapped(lambda piece: self._text_block(text[piece], dictionary), pieces):
                blocks.append(replace(block, lines=block.lines + line))
                line += n_lines
                progress(len(blocks) / len(pieces), "Reading transactions")
        except RowError as error:
            raise LineError(line + error.row, error.problem) from None
        if self.dialect.mark == ":" and re.search(r"[\s:][01]\.\Z", text[-4:]):
            raise LineError(line, "the last probability is cut off.")
        return self._database(blocks)

    def parse_cells(self, cells: pl.Series) -> Database:
        """The transactions in a table's column that lists each one's items."""
        block = self._block(cells.fill_null("").str.strip_chars(), np.arange(len(cells)), new_dictionary())
        try:
            return self._database([block])
        except LineError as error:
            raise RowError(error.line, error.problem) from None

    def _text_block(self, text: str, dictionary: pl.Categorical) -> tuple[_Block, int]:
        """The block in a piece of the text, with lines counted from the piece's start, and how many the piece has."""
        lines = pl.Series([text]).str.split("\n").explode().str.strip_chars()
        kept = ~lines.str.contains(NOISE)
        places = np.flatnonzero(kept.to_numpy())
        try:
            return self._block(lines.filter(kept), places, dictionary), len(lines) - 1
        except RowError as error:
            raise RowError(places[error.row], error.problem) from None

    def _block(self, lines: pl.Series, places: Ints, dictionary: pl.Categorical) -> _Block:
        labels, bodies = peeled(lines, self.dialect)
        lengths, names, chances = PARSERS[self.dialect.shape](bodies, self.dialect)
        return _Block(places, labels, lengths, names.cast(dictionary), chances)

    def _database(self, blocks: list[_Block]) -> Database:
        entries = entries_of(blocks[0].codes)
        self._check_names(blocks, entries)
        names, code_of = merged(entries, self._name)

        def stretch(block: _Block) -> tuple[Ints, Ids, Floats]:
            codes = code_of.take(block.codes.to_physical().to_numpy())
            return block.lengths, codes, block.chances * (codes >= 0) if (code_of < 0).any() else block.chances

        db = Database.from_stretches(names, [partial(stretch, block) for block in blocks])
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

    def _check_names(self, blocks: list[_Block], entries: list[str]) -> None:
        mark, suspect = self.dialect.mark, SUSPECT_NAME[self.dialect.mark]

        def is_doubtful(name: str) -> bool:
            if mark:
                return not name or (not name.startswith('"') and bool(suspect.search(name[:300])))
            if name.startswith('"') and '"' not in name[1:]:
                return True
            mixed = self.dialect.separator == " " and not name.startswith('"') and ("," in name or ";" in name)
            return not self.trusted and (mixed or bool(suspect.search(_unquoted(name)[-300:])))

        doubtful = [name for name in entries if is_doubtful(name.strip())]
        for block in blocks if doubtful else []:
            if len(cells := block.codes.cast(pl.String).is_in(doubtful).arg_true()):
                name = block.codes[cells[0]].strip()
                advice = "If it is one, put it in quotes." if mark else 'If it is one, use format="baskets".'
                problem = f"{shown(name)} does not look like an item's name. {advice * bool(name)} {ACCEPTED}"
                raise LineError(block.lines[row_of(block.lengths, cells[0])], problem)


def spmf_names(text: str) -> dict[str, str]:
    pairs = re.findall(r"^@ITEM=([^=\n]+)=(.+)$", text, re.MULTILINE) if "@" in text else []
    return {number: tidy(name) for number, name in pairs}


def _unquoted(name: str) -> str:
    if len(name) < 2 or name[0] != name[-1] or name[0] not in "\"'":
        return name
    with contextlib.suppress(ValueError):
        return str(json.loads(name).encode().decode())
    return name[1:-1].replace('""', '"').strip()
