"""The first lines of a text, which its shape is recognised from."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ufim.formats.text import Block

HEAD_LINES = 200
NOISE = r'^(?:(?:[\s,;\x00]|"")*$|[#%](?:[^,;\t]|$)|@[A-Z]+(?:[=_]|$)|```|sep=.$|[\[\]]$)'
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


def opening(blocks: Iterator[Block]) -> Block:
    """As many of the blocks as hold the head, joined."""
    taken, lines = [], 0
    while lines < HEAD_LINES and (block := next(blocks, None)):
        taken.append(block)
        lines += len(head_of(block.text))
    return Block.joined(taken)
