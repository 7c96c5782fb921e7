"""Files in and out. Every source, be it a path, an upload, pasted text or standard input, takes the same path."""

from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.layout import SHAPES
from ufim.formats.reading import Recognised, add_attributes, read, read_attributes, recognise
from ufim.formats.writing import FORMATS, format_of, to_bytes, write
from ufim.model.columns import Columns, UnclearColumns

__all__ = [
    "FORMATS",
    "SHAPES",
    "Columns",
    "LineError",
    "NoTransactions",
    "Recognised",
    "UnclearColumns",
    "add_attributes",
    "format_of",
    "read",
    "read_attributes",
    "recognise",
    "to_bytes",
    "write",
]
