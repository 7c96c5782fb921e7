"""The file that `ufim open --follow` was given. Only the command line can name one, never a visitor."""

from ufim.formats.growing_file import Source

files: dict[str, Source] = {}
"""By the key of the data that its start was loaded as."""
