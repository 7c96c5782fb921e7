"""`ufim stream`."""

import contextlib
import io
import sys
from pathlib import Path
from typing import Annotated, cast

from typer import Option

from ufim.cli.inout import check_destination, chosen_format, source_of
from ufim.cli.messages import say, with_flags
from ufim.cli.options import Files, Output, Question, Reading, share_option, text_option
from ufim.model.errors import UfimError
from ufim.model.words import counted


def stream(
    files: Files,
    *,
    batch_size: Annotated[int | None, text_option("N", "Cut a batch every N transactions.")] = None,
    period: Annotated[
        str | None, text_option("NAME", "Cut by hour, day, week, 10min, 1mo, ... Default: by --batch.")
    ] = None,
    window: Annotated[int | None, text_option("W", "Batches in the window. Without it, none is forgotten.")] = None,
    decay: Annotated[float | None, share_option("A batch of age a weighs this to the power a.")] = None,
    question: Question,
    algorithm: Annotated[str, Option(metavar="NAME", help="auto, suf-growth or uf-streaming.")] = "auto",
    pre_min_count: Annotated[float | None, text_option("NUMBER", "UF-streaming's preMinsup. Default: safe.")] = None,
    pre_min_support: Annotated[float | None, share_option("preMinsup as a share of each batch instead.")] = None,
    max_q: Annotated[float | None, share_option("Mark the shifts up to this q-value. Default: 1%.")] = None,
    state: Annotated[str | None, text_option("FILE", "A .ufim file, from which a restart goes on.")] = None,
    on_error: Annotated[str, Option(metavar="RULE", help="At a bad line: stop or skip.")] = "stop",
    reading: Reading,
    output: Output,
) -> None:
    """Mine a sliding window, batch by batch.

    Prints each window as soon as its batch is complete, with what entered and left, as table, csv or json.
    """
    from ufim.analysis.shifts import MAX_Q, ShiftDetector
    from ufim.cli.feed import Feed
    from ufim.formats.stream import BatchReader
    from ufim.formats.stream_items import ItemDetails
    from ufim.formats.stream_text import stop
    from ufim.model.query import Query
    from ufim.window import Slider, Window

    if on_error not in ("stop", "skip"):
        raise UfimError(f'--on-error takes stop or skip, not "{on_error}".')
    if not 0 <= (max_q := MAX_Q if max_q is None else max_q) <= 1:
        raise UfimError(f"--max-q is a number from 0 to 1, not {max_q:g}.")
    file, query, skipped = source_of(files), Query(**question.keywords), _SkippedLines(output.quiet)
    settings = {"algorithm": algorithm, "pre_min_count": pre_min_count, "pre_min_support": pre_min_support}
    slider = Slider(Window.for_query(query, window, decay=decay, **settings), query)
    format = chosen_format(output, reading.inputs(file), ["table", "csv", "json"])
    reader = BatchReader(
        size=batch_size,
        period=period,
        window=window,
        on_error=stop if on_error == "stop" else skipped,
        **reading.options,
    )
    items = ItemDetails(reading.attributes, reading.options, reading.name_by, whole=file != "-")
    feed = Feed(slider, ShiftDetector(window, max_q), items, output, format)
    with feed.out, contextlib.closing(skipped):
        if state is None:
            for batch in reader.from_stream(_standard_input()) if file == "-" else reader.from_file(file, feed.report):
                feed.add(batch)
        else:
            from ufim.cli.stream_state import SavedFeed

            options = {"batch_size": batch_size, "period": period, "window": window, "decay": decay, "max_q": max_q}
            options |= {**settings, **query.keywords(), **vars(reading), "to": format}
            saved = SavedFeed(_state_path(state, reading.inputs(file), output), options, feed, reader)
            saved.run(_standard_input() if file == "-" else file)


class _SkippedLines:
    """Reports each bad line, and their number at the end."""

    def __init__(self, quiet: bool) -> None:
        self._quiet, self._count = quiet, 0

    def __call__(self, error: UfimError) -> None:
        self._count += 1
        if not self._quiet:
            say(f"Skipped. {with_flags(str(error))}")

    def close(self) -> None:
        if self._count:
            say(f"Skipped {counted(self._count, 'bad line')}.")


def _state_path(state: str, inputs: list[str], output: Output) -> Path:
    path = Path(state).expanduser()
    if path.suffix.lower() != ".ufim":
        raise UfimError(f'--state takes a file that ends in .ufim, such as feed.ufim, not "{state}".')
    if output.output and Path(output.output).expanduser().resolve() == path.resolve():
        raise UfimError("--state and -o need two files.")
    check_destination(state, inputs)
    return path


def _standard_input() -> io.BufferedReader:
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # a wider pipe brings a fast stream in fewer, larger pieces
            fcntl.fcntl(sys.stdin, fcntl.F_SETPIPE_SZ, 1 << 20)
    return cast(io.BufferedReader, sys.stdin.buffer)
