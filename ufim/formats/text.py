"""Text, read a block of whole lines at a time. No copy of the whole is ever made."""

import codecs
import io
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, repeat

import polars as pl

from ufim.formats.characters import characters_of, places_of, swapped
from ufim.formats.errors import LineError
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent
from ufim.model.values import shown

BLOCK_BYTES = 1 << 21

_FIRST_BYTES = 1 << 16  # the first block is decoded to recognise the shape, while the other threads wait
_ENCODING_ADVICE = 'Save the file as UTF-8, or name its encoding with encoding=, such as "cp1252" or "utf-16".'


@dataclass(frozen=True)
class Block:
    """Lines that end in LF or CRLF, except for a text's last. They stay UTF-8 bytes, which is what Polars parses."""

    data: bytes
    first_line: int
    next_line: int

    @classmethod
    def of(cls, data: bytes, first_line: int) -> "Block":
        characters = characters_of(data)
        ends = places_of(characters, "\n")
        if b"\r" in data and (lone := places_of(characters, "\r") - ends.before()):
            data, ends = swapped(characters, lone, "\r", "\n").tobytes(), ends | lone
        return cls(data, first_line, first_line + len(ends))

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> "Block":
        if len(blocks) < 2:
            return blocks[0] if blocks else cls(b"", 1, 1)
        return cls(b"".join([block.data for block in blocks]), blocks[0].first_line, blocks[-1].next_line)

    @cached_property
    def text(self) -> str:
        """With every line ending in a line feed alone."""
        try:
            return io.IncrementalNewlineDecoder(None, translate=True).decode(self.data.decode(), final=True)
        except UnicodeDecodeError as error:
            raise _not_text(self.first_line + self.data.count(b"\n", 0, error.start), "UTF-8") from None

    def as_series(self) -> pl.Series:
        """One string, whose lines keep their ends."""
        try:
            return pl.Series([self.data]).cast(pl.String)
        except pl.exceptions.ComputeError:
            return pl.Series([self.text])  # which says where the bytes are wrong

    def cut(self, place: int) -> tuple["Block", "Block"]:
        """The lines before and from this place in `data`."""
        line = self.next_line - self.data.count(b"\n", place)
        return Block(self.data[:place], self.first_line, line), Block(self.data[place:], line, self.next_line)

    def since(self, start: int) -> "Block":
        """The lines from this place in `text` on."""
        passed = self.text.count("\n", 0, start)
        rest = self.data.split(b"\n", passed)[-1] if start < len(self.text) else b""
        return Block(rest, self.first_line + passed, self.next_line)


@dataclass(frozen=True)
class Text:
    """A text that can be read from its start, as often as needed."""

    open: Callable[[], AbstractContextManager[io.BufferedIOBase]]
    size: int
    encoding: str | None = None

    @classmethod
    def of(cls, data: bytes, encoding: str | None = None) -> "Text":
        return cls(partial(io.BytesIO, data), len(data), encoding)

    def blocks(self, progress: Progress = silent) -> Generator[Block, None, None]:
        with self.open() as file:
            for block in _blocks(_chunks_of_lines(file), self.encoding):
                progress(min(file.tell() / max(self.size, 1), 1), "Reading transactions")
                yield block


def blocks_of(stream: io.BufferedIOBase, encoding: str | None) -> Iterator[Block]:
    """Each line is given as soon as it has arrived whole."""
    return _blocks(iter(partial(stream.read1, BLOCK_BYTES), b""), encoding)


def _chunks_of_lines(file: io.BufferedIOBase) -> Iterator[bytes]:
    """Chunks that end with a line unless it is very long, so that they need no second copy."""
    for size in chain([min(_FIRST_BYTES, BLOCK_BYTES)], repeat(BLOCK_BYTES)):
        start = file.tell()
        file.seek(start + size)
        size += len(file.readline(min(_FIRST_BYTES, BLOCK_BYTES)))
        file.seek(start)
        if not (chunk := file.read(size)):
            return
        yield chunk


def _blocks(chunks: Iterable[bytes], encoding: str | None) -> Iterator[Block]:
    line = 1
    for data in _whole_lines(_recoded(chunks, encoding) if encoding else chunks):
        if line == 1 and data.count(b"\0", 0, 100) > len(data[:100]) / 3:
            raise _not_text(line, encoding or "UTF-8")
        yield (block := Block.of(data.removeprefix(codecs.BOM_UTF8), line))
        line = block.next_line


def kept_in(taken: list[Block], blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, each added to `taken` as it is given, so that looking ahead loses none."""
    for block in blocks:
        taken.append(block)
        yield block


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    unfinished: list[bytes] = []
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1:
            yield b"".join([*filter(None, unfinished), chunk[:end]])
            unfinished = []
        unfinished.append(chunk[end:])
    if any(unfinished):
        yield b"".join(unfinished)


def _recoded(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise UfimError(f"There is no encoding {shown(encoding)}. {_ENCODING_ADVICE}") from None
    line = 1
    try:
        for text in codecs.iterdecode(chunks, encoding):
            yield text.encode()
            line += text.count("\n")
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        raise _not_text(line + before.count(b"\n"), encoding) from None


def _not_text(line: int, encoding: str) -> LineError:
    return LineError(line, f"this is not {encoding} text. {_ENCODING_ADVICE}")
