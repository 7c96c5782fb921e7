"""Transactions written one to a line, parsed a block of lines at a time."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.dialects import Dialect
from ufim.formats.errors import LineError
from ufim.formats.head import NOISE
from ufim.formats.names import before_export, is_doubtful, name_of_token, spmf_names
from ufim.formats.text import Block
from ufim.formats.tokens import ACCEPTED, PARSERS, peeled, row_of
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.frames import lookalikes
from ufim.model.parallel import mapped
from ufim.model.series import entries_of, new_dictionary
from ufim.model.times import sortable
from ufim.model.values import RowError, shown


@dataclass(frozen=True)
class _Part:
    """The transactions of some lines. `codes` and `chances` have an entry for each cell."""

    lines: Ints
    labels: pl.Series
    lengths: Ints
    codes: pl.Series
    chances: Floats

    def stretch(self) -> tuple[Ints, Any, Floats]:
        return self.lengths, self.codes.to_physical().to_numpy(), self.chances


@dataclass(frozen=True)
class LineParser:
    dialect: Dialect
    renamed: Mapping[str, str]
    """SPMF's names for its numbers."""
    trusted: bool = False
    """The user chose the shape, so names that look like probabilities are names."""

    def parse(self, blocks: Iterable[Block]) -> Database:
        dictionary = new_dictionary()
        parsed, renamed = [], dict(self.renamed)
        for block, part in mapped(lambda block: (block, self._parse_block(block, dictionary)), blocks):
            parsed.append(part)
            renamed |= spmf_names(block.text) if b"@" in block.data else {}
        if self.dialect.mark == ":" and re.search(rb"[\s:][01]\.\Z", block.data[-4:]):
            raise LineError(block.next_line, "the last probability is cut off.")
        return replace(self, renamed=renamed)._database(parsed)

    def parse_cells(self, cells: pl.Series) -> Database:
        """The transactions in a table's column that lists each one's items."""
        part = self._part(cells.fill_null("").str.strip_chars(), np.arange(len(cells)), new_dictionary())
        try:
            return self._database([part])
        except LineError as error:
            raise RowError(error.line, error.problem) from None

    def _parse_block(self, block: Block, dictionary: pl.Categorical) -> _Part:
        lines = block.as_series().str.split("\n").explode().str.strip_chars()
        kept = ~lines.str.contains(NOISE)
        numbers = block.first_line + np.flatnonzero(kept.to_numpy())
        try:
            return self._part(lines.filter(kept), numbers, dictionary)
        except RowError as error:
            raise LineError(numbers[error.row], error.problem) from None

    def _part(self, lines: pl.Series, numbers: Ints, dictionary: pl.Categorical) -> _Part:
        labels, bodies = peeled(lines, self.dialect)
        lengths, names, chances = PARSERS[self.dialect.shape](bodies, self.dialect)
        return _Part(numbers, labels, lengths, names.cast(dictionary), chances)

    def _database(self, parts: list[_Part]) -> Database:
        tokens = entries_of(parts[0].codes)
        tokens = tokens if self.trusted else before_export(tokens, self.dialect)
        self._check_names(parts, tokens)
        names = [name_of_token(token, self.dialect, self.renamed) for token in tokens]
        db = Database.from_stretches(names, [part.stretch for part in parts], sum(len(part.codes) for part in parts))
        labels = pl.concat([part.labels for part in parts])
        if labels.null_count() < len(labels):
            db = replace(db, labels=labels, batch_keys=sortable(labels) if self.dialect.timed else None)
            what = "time" if self.dialect.timed else "name"
            db = db.with_notes(
                f"What starts each line, such as {shown(labels.drop_nulls()[0])}, is read as its {what}."
            )
        return db.with_notes(*lookalikes(db.items))

    def _check_names(self, parts: list[_Part], tokens: list[str]) -> None:
        doubtful = [code for code, token in enumerate(tokens) if is_doubtful(token, self.dialect, self.trusted)]
        for part in parts if doubtful else []:
            if len(cells := np.flatnonzero(np.isin(part.codes.to_physical().to_numpy(), doubtful))):
                name = part.codes[int(cells[0])].strip()
                advice = (
                    "If it is one, put it in quotes." if self.dialect.mark else 'If it is one, use format="baskets".'
                )
                problem = f"{shown(name)} does not look like an item's name. {advice * bool(name)} {ACCEPTED}"
                raise LineError(part.lines[row_of(part.lengths, cells[0])], problem)
