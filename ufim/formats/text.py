"""The lines of a text that are no data: a title, comments, blank lines and what other programs add."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ufim.formats.options import Options

HEAD_LINES, MOST_TITLE_LINES = 200, 20
_HEAD_CHARACTERS = 300_000

BLANK = r'(?:[\s,;|]|"")*$'
MARKUP = r"@[A-Z]+(?:[=_]|$)|```|sep=.$|[\[\]]$"
"""SPMF's @ lines, a code fence, Excel's sep= line, and the brackets around a JSON array."""

BLANK_LINES, COMMENTS, TITLES = "Empty lines skipped", "Comment lines skipped", "Lines skipped above the data"

_IS_NO_DATA = re.compile(rf"{BLANK}|(?!@EMPTY$)(?:{MARKUP})").match


class Line(NamedTuple):
    number: int
    text: str
    end: int
    """Where the next line starts."""


def data_lines(text: bytes, options: Options) -> Iterator[Line]:
    """The lines below those that are skipped, without blank ones, comments and markup."""
    file = io.BytesIO(text)
    for number, raw in enumerate(file, 1):
        line = raw.decode().removesuffix("\n")
        if number > (options.skip or 0) and not _IS_NO_DATA(line.strip()) and not is_comment(line, options):
            yield Line(number, line, file.tell())


def head_of(text: bytes, options: Options) -> list[Line]:
    """The first lines, on which the options are guessed. Of very long lines, fewer."""
    head: list[Line] = []
    for line in islice(data_lines(text, options), HEAD_LINES):
        head.append(line)
        if len(head) > MOST_TITLE_LINES and line.end - head[0].end > _HEAD_CHARACTERS:
            break
    return head


def is_comment(line: str, options: Options) -> bool:
    """A mark such as "# " also makes a comment of a line that is only "#"."""
    return f"{line.lstrip()} ".startswith(options.comment or ())


def preamble_end(text: bytes, options: Options) -> int:
    """Where the title and the header end."""
    if options.header:
        return next((line.end for line in data_lines(text, options)), len(text))
    file = io.BytesIO(text)
    for _ in range(options.skip or 0):
        file.readline()
    return file.tell()
