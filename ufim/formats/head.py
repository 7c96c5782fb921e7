"""The lines of a text: the first ones, which its shape is recognised from, and the blocks that it is parsed in."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

HEAD_LINES = 200
BLOCK_CHARACTERS = 1 << 21
NOISE = r"^(?:[\s,;\x00]*$|[#%](?:[^,;\t]|$)|@[A-Z]+(?:[=_]|$)|```|sep=.$|[\[\]]$)"
"""A trimmed line that holds no transaction: blank, a comment, SPMF's @ lines, a code fence, Excel's sep= line."""

_LINE = re.compile(r"^.*$", re.MULTILINE)
_IS_NOISE = re.compile(NOISE).match


class Line(NamedTuple):
    number: int
    start: int
    text: str

    @property
    def end(self) -> int:
        """Where the next line starts."""
        return self.start + len(self.text) + 1


def is_noise(line: str) -> bool:
    return bool(_IS_NOISE(line.strip()))


def head_of(text: str, start: int = 0) -> list[Line]:
    lines = (Line(number, match.start(), match[0]) for number, match in enumerate(_LINE.finditer(text, start), 1))
    return list(islice((line for line in lines if not is_noise(line.text)), HEAD_LINES))


def blocks_of(text: str, start: int, scale: int = 1) -> Iterator[slice]:
    """Stretches of whole lines, from `start` on."""
    while 0 < (end := text.find("\n", start + scale * BLOCK_CHARACTERS) + 1) < len(text):
        yield slice(start, end)
        start = end
    yield slice(start, None)
