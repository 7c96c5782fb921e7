"""Everything between the outside and a `Database`.

A source becomes text or a frame (`sources`), and `detect` settles the options from its first rows. With those, it
becomes a table (`csv`, `lines`), then a row for each item (`tables`), then a database (`transactions`).
"""

from ufim.formats.attributes import add_attributes, read_attributes
from ufim.formats.errors import Ambiguous, LineError, NoTransactions
from ufim.formats.options import FORMAT_NAMES, Options
from ufim.formats.reading import Recognised, read, recognise
from ufim.formats.writing import FORMATS, format_of, to_bytes, write

__all__ = [
    "FORMATS",
    "FORMAT_NAMES",
    "Ambiguous",
    "LineError",
    "NoTransactions",
    "Options",
    "Recognised",
    "add_attributes",
    "format_of",
    "read",
    "read_attributes",
    "recognise",
    "to_bytes",
    "write",
]
