"""A stream's bytes as they arrive, made into whole lines."""

import codecs
import gzip
import io
from collections.abc import Callable, Iterator

from ufim.formats.errors import LineError
from ufim.formats.sources import GZIP, plain_text, unpacking
from ufim.model.errors import UfimError

CHUNK_BYTES = 1 << 22
_LONGEST_LINE = 1 << 26

OnError = Callable[[LineError], None]
"""Is told of each bad line. If it returns, the line is skipped."""


def stop(error: LineError) -> None:
    raise error


def chunks(stream: io.BufferedReader, encoding: str | None, most: int = CHUNK_BYTES) -> Iterator[bytes]:
    """As much as has arrived, unpacked and in UTF-8. A chunk may end anywhere."""
    source = gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(GZIP) else stream
    recode = recoder(encoding)
    with unpacking():
        while data := source.read1(most):
            yield recode(data)


def recoder(encoding: str | None) -> Callable[[bytes], bytes]:
    """Turns one chunk after another into UTF-8. Bytes that fit no character stay, and make their line a bad one."""
    if encoding is None:
        return lambda data: data
    try:
        decoder = codecs.getincrementaldecoder(encoding)(errors="surrogateescape")
    except LookupError:
        raise UfimError(f'There is no encoding "{encoding}".') from None
    return lambda data: decoder.decode(data).encode(errors="surrogateescape")


def moved(error: LineError, lines: int) -> LineError:
    """The same mistake, so many lines further down."""
    return LineError(error.line + lines, error.problem.partition(": ")[2], *error.choices)


def blanked(text: bytes, numbers: set[int]) -> bytes:
    """With these lines left empty, so that the others keep their numbers."""
    return b"\n".join(b"" if number in numbers else line for number, line in enumerate(text.split(b"\n"), 1))


class LineJoiner:
    """Takes chunks, and gives the lines that they complete, each ended by a line feed."""

    def __init__(self, on_error: OnError) -> None:
        self._on_error = on_error
        self.unfinished = b""
        self.after_return = False
        """Whether a line feed that comes next is the second half of a line end."""
        self.count = 0

    def add(self, chunk: bytes) -> bytes:
        text = self.unfinished + (chunk.removeprefix(b"\n") if self.after_return else chunk)
        self.after_return = chunk.endswith(b"\r") if chunk else self.after_return
        end = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
        if len(text) - end > _LONGEST_LINE:
            raise LineError(self.count + 1, f"the line is longer than {_LONGEST_LINE >> 20} MB.")
        try:
            lines = plain_text(text[:end], None)
        except LineError:
            lines = b"".join(self._plain(line, at) for at, line in enumerate(text[:end].splitlines(keepends=True)))
        self.unfinished, self.count = text[end:], self.count + lines.count(b"\n")
        return lines

    def _plain(self, line: bytes, at: int) -> bytes:
        try:
            return plain_text(line, None)
        except LineError as error:
            self._on_error(moved(error, self.count + at))
            return b"\n"
