"""Text, decoded a block of whole lines at a time. No copy of the whole is ever made."""

import codecs
import io
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ufim.formats.errors import LineError
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent
from ufim.model.values import shown

BLOCK_BYTES = 1 << 21

_ENCODING_ADVICE = 'Save the file as UTF-8, or name its encoding with encoding=, such as "cp1252" or "utf-16".'


class Block(NamedTuple):
    """Lines that end in a line feed, except for a text's last. They are held as UTF-8, which is what Polars parses."""

    data: bytes
    first_line: int
    next_line: int

    @classmethod
    def of(cls, data: bytes, first_line: int) -> "Block":
        return cls(data, first_line, first_line + int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))))

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> "Block":
        if not blocks:
            return cls.of(b"", 1)
        return cls(b"".join([block.data for block in blocks]), blocks[0].first_line, blocks[-1].next_line)

    @property
    def text(self) -> str:
        return self.data.decode()

    def since(self, start: int) -> "Block":
        """What follows so many characters."""
        passed = self.text[:start].encode()
        return Block(self.data[len(passed) :], self.first_line + passed.count(b"\n"), self.next_line)


@dataclass(frozen=True)
class Text:
    """A text that can be read from its start, as often as needed."""

    open: Callable[[], AbstractContextManager[io.BufferedIOBase]]
    size: int
    encoding: str | None = None

    @classmethod
    def of(cls, data: bytes, encoding: str | None = None) -> "Text":
        return cls(lambda: io.BytesIO(data), len(data), encoding)

    def blocks(self, progress: Progress = silent) -> Generator[Block, None, None]:
        with self.open() as file:
            for block in blocks_of(file, self.encoding):
                progress(min(file.tell() / max(self.size, 1), 1), "Reading transactions")
                yield block


def blocks_of(stream: io.BufferedIOBase, encoding: str | None) -> Iterator[Block]:
    """Each line is given as soon as it has arrived whole."""
    encoding = encoding or "UTF-8"
    decoder, line = _decoder(encoding), 1
    unfinished: list[bytes] = []
    while True:
        data = stream.read1(BLOCK_BYTES)
        try:
            recoded = _recoded(data, decoder, encoding)
        except UnicodeError as error:
            raise _not_text(line + data.count(b"\n", 0, getattr(error, "start", 0)), encoding) from None
        if line == 1:
            recoded = recoded.removeprefix(codecs.BOM_UTF8)
            if recoded.count(b"\0", 0, 100) > len(recoded[:100]) / 3:
                raise _not_text(line, encoding)
        end = recoded.rfind(b"\n") + 1 if data else len(recoded)
        if end or (not data and any(unfinished)):
            yield (block := Block.of(b"".join([*unfinished, memoryview(recoded)[:end]]), line))
            unfinished, line = [], block.next_line
        if not data:
            return
        unfinished.append(recoded[end:])


def kept_in(taken: list[Block], blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, each added to `taken` as it is given, so that looking ahead loses none."""
    for block in blocks:
        taken.append(block)
        yield block


def _decoder(encoding: str) -> io.IncrementalNewlineDecoder:
    try:
        "".encode(encoding)
        return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    except (LookupError, ValueError):
        raise UfimError(f"There is no encoding {shown(encoding)}. {_ENCODING_ADVICE}") from None


def _recoded(data: bytes, decoder: io.IncrementalNewlineDecoder, encoding: str) -> bytes:
    held, text = decoder.getstate(), decoder.decode(data, final=not data)
    is_unchanged = encoding == "UTF-8" and b"\r" not in data and held == decoder.getstate() == (b"", 0)
    return data if is_unchanged else text.encode()


def _not_text(line: int, encoding: str) -> LineError:
    return LineError(line, f"this is not {encoding} text. {_ENCODING_ADVICE}")
