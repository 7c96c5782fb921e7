"""Transactions written one to a line, parsed a block of lines at a time."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ufim.formats.dialects import Dialect
from ufim.formats.errors import LineError
from ufim.formats.head import NOISE
from ufim.formats.names import are_plain, before_export, is_doubtful, name_of_token, spmf_names
from ufim.formats.text import Block
from ufim.formats.tokens import ACCEPTED, PARSERS, peeled, row_of
from ufim.model.arrays import Floats, Ints, Mask
from ufim.model.cells import grouped_stretches
from ufim.model.coding import alike, cleaned, coded, compact
from ufim.model.database import Database
from ufim.model.frames import lookalikes
from ufim.model.parallel import mapped
from ufim.model.series import new_dictionary
from ufim.model.times import sortable
from ufim.model.values import RowError, shown

_LISTS_AT_ONCE = 20_000


@dataclass(frozen=True)
class _Part:
    """The transactions of some lines. `tokens` and `chances` have an entry for each cell."""

    lines: Ints
    labels: pl.Series
    lengths: Ints
    tokens: pl.Series
    chances: Floats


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
        return replace(self, renamed=renamed)._database(parsed, dictionary)

    def parse_cells(self, cells: pl.Series) -> Database:
        """The transactions in a table's column that lists each one's items."""
        dictionary = new_dictionary()

        def part(first: int) -> _Part:
            lines = cells.slice(first, _LISTS_AT_ONCE).fill_null("").str.strip_chars()
            return self._part(lines, first + np.arange(len(lines)), dictionary)

        try:
            return self._database(list(mapped(part, range(0, len(cells) or 1, _LISTS_AT_ONCE))), dictionary)
        except LineError as error:
            raise RowError(error.line, error.problem) from None

    def _parse_block(self, block: Block, dictionary: pl.Categorical) -> _Part:
        lines = block.as_series().str.split("\n").explode().str.strip_chars().replace("@EMPTY", "{}")
        kept = ~lines.str.contains(NOISE)
        numbers = block.first_line + np.flatnonzero(kept.to_numpy())
        return self._part(lines.filter(kept), numbers, dictionary)

    def _part(self, lines: pl.Series, numbers: Ints, dictionary: pl.Categorical) -> _Part:
        try:
            labels, bodies = peeled(lines, self.dialect)
            lengths, names, chances = PARSERS[self.dialect.shape](bodies, self.dialect)
        except RowError as error:
            raise LineError(numbers[error.row], error.problem) from None
        return _Part(numbers, labels, lengths, compact(names, dictionary), chances)

    def _database(self, parts: list[_Part], dictionary: pl.Categorical) -> Database:
        found = coded(alike([part.tokens for part in parts], dictionary))
        tokens = found.texts if self.trusted else before_export(found.texts, self.dialect)
        is_plain = are_plain(tokens, self.renamed)
        odd = zip(found.used[~is_plain.to_numpy()].tolist(), tokens.filter(~is_plain), strict=True)
        if doubtful := [code for code, token in odd if is_doubtful(token, self.dialect, self.trusted)]:
            for part, codes in zip(parts, found.parts, strict=True):
                self._refuse_any(part, np.isin(codes.to_numpy(), doubtful))
        names = cleaned(tokens, is_plain, lambda token: name_of_token(token, self.dialect, self.renamed))
        stretches = [
            stretch
            for part, codes in zip(parts, found.parts, strict=True)
            for stretch in grouped_stretches(part.lengths, codes, part.chances)
        ]
        db = Database.from_stretches(found.naming(names), stretches, sum(map(len, found.parts)))
        labels = pl.concat([part.labels for part in parts])
        if labels.null_count() < len(labels):
            db = replace(db, labels=labels, batch_keys=sortable(labels) if self.dialect.timed else None)
            what = "time" if self.dialect.timed else "name"
            db = db.with_notes(
                f"What starts each line, such as {shown(labels.drop_nulls()[0])}, is read as its {what}."
            )
        return db.with_notes(*lookalikes(db.items))

    def _refuse_any(self, part: _Part, is_doubted: Mask) -> None:
        if not is_doubted.any():
            return
        name = part.tokens[cell := int(is_doubted.argmax())].strip()
        advice = "If it is one, put it in quotes." if self.dialect.mark else 'If it is one, use format="baskets".'
        problem = f"{shown(name)} does not look like an item's name. {advice * bool(name)} {ACCEPTED}"
        raise LineError(part.lines[row_of(part.lengths, cell)], problem)
