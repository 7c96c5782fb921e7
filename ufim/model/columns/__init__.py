"""Which column of a table plays which part: judged by the header's words, and by the first rows' values."""

from ufim.model.columns.choosing import SAMPLE_ROWS, choose_columns
from ufim.model.columns.parts import Columns, UnclearColumns
from ufim.model.columns.words import candidates, lists_items, part_of

__all__ = ["SAMPLE_ROWS", "Columns", "UnclearColumns", "candidates", "choose_columns", "lists_items", "part_of"]
