"""`ufim stream`."""

import contextlib
import io
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Option

from ufim.cli.inout import ROWS_ON_A_TERMINAL, chosen_format, source_of, write_all
from ufim.cli.messages import Reporter, clear_progress, printable
from ufim.cli.options import Files, Output, Question, Reading, share_option, text_option
from ufim.model.errors import UfimError
from ufim.model.words import counted

if TYPE_CHECKING:
    from ufim.model.database import Database
    from ufim.model.itemsets import Itemsets
    from ufim.window import Slide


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
    reading: Reading,
    output: Output,
) -> None:
    """Mine a sliding window, batch by batch.

    Prints each window as soon as its batch is complete, with what entered and left, as table, csv or json.
    """
    from ufim.formats.stream import BatchReader
    from ufim.model.query import Query
    from ufim.window import Window, slides

    query, report = Query(**question.keywords), Reporter(output.quiet)
    thresholds = {"pre_min_count": pre_min_count, "pre_min_support": pre_min_support}
    moving = Window.for_query(query, window, algorithm=algorithm, decay=decay, **thresholds)
    format = chosen_format(output, reading.inputs(file := source_of(files)), ["table", "csv", "json"])
    # Groups may come from an attribute table, so they are set on the batches that have been read.
    options = reading.options | ({"exclusive": False} if reading.exclusive else {})
    reader = BatchReader(size=batch_size, period=period, window=window, **options)
    batches = reader.from_stream(_standard_input()) if file == "-" else reader.from_file(file, report)
    with contextlib.ExitStack() as stack:
        out = sys.stdout.buffer
        for slide in slides(moving, _prepared(batches, reading, report, whole=file != "-"), query, report):
            if slide.number == 1 and output.output not in (None, "-"):
                out = stack.enter_context(Path(str(output.output)).expanduser().open("wb"))
            report.tell([*slide.batch.notes, *slide.found.notes])
            clear_progress()
            if format == "table":
                write_all(out, _table(slide, None if output.to else ROWS_ON_A_TERMINAL).encode())
            else:
                write_all(out, _json(slide).encode() if format == "json" else _csv(slide))


def _standard_input() -> io.BufferedReader:
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # a wider pipe brings a fast stream in fewer, larger pieces
            fcntl.fcntl(sys.stdin, fcntl.F_SETPIPE_SZ, 1 << 20)
    return cast(io.BufferedReader, sys.stdin.buffer)


def _prepared(batches: Iterable["Database"], reading: Reading, report: Reporter, whole: bool) -> Iterator["Database"]:
    """The batches with their attributes. Only a whole file's items are known at its first batch."""
    from ufim.formats import add_attributes, read_attributes

    if reading.name_by and not whole:
        raise UfimError("--name-by needs all the items at once, to tell apart those of one name. Read a file.")
    tables = None
    for batch in batches:
        if tables is None:
            spelling = {"encoding": reading.encoding, "decimal": reading.decimal}
            tables = [
                read_attributes(each, items=batch.items if whole else (), **spelling)
                for each in reading.attributes or ()
            ]
        report.restart()
        batch = add_attributes(batch, tables)
        batch = replace(batch.with_exclusive(reading.options["exclusive"]), notes=batch.notes)
        yield batch.named_by(reading.name_by) if reading.name_by else batch


def _json(slide: "Slide") -> str:
    from ufim.formats.writing import json_objects

    def listed(found: "Itemsets") -> str:
        return f"[{json_objects(found.to_polars()).str.join(', ').item()}]"

    parts = {
        "batch": str(slide.number),
        "name": json.dumps(slide.batch.name, ensure_ascii=False),
        "itemsets": listed(slide.found),
        "entered": listed(slide.entered),
        "left": listed(slide.left),
        "approximate": json.dumps(slide.found.approximate),
    }
    if slide.found.undecided is not None:
        parts["undecided"] = listed(slide.found.undecided)
    return "{" + ", ".join(f'"{key}": {value}' for key, value in parts.items()) + "}\n"


def _csv(slide: "Slide") -> bytes:
    import polars as pl

    from ufim.formats.writing import csv_bytes

    changes = pl.Series("change", ["stayed", "entered"]).gather(_is_new(slide))
    frames = [slide.found.to_polars().with_columns(changes), slide.left.to_polars().with_columns(change=pl.lit("left"))]
    if slide.found.undecided is not None:
        frames.append(slide.found.undecided.to_polars().with_columns(change=pl.lit("undecided")))
    frame = pl.concat(frames, how="diagonal_relaxed")
    frame = frame.select(pl.lit(slide.number).alias("batch"), pl.lit(slide.batch.name).alias("name"), pl.all())
    return csv_bytes(frame, header=slide.number == 1)


def _table(slide: "Slide", most: int | None) -> str:
    from ufim.cli.tables import itemset_text, table

    found, left, name = slide.found, slide.left, slide.batch.name
    title = f"Batch {slide.number}" + f" ({printable(name)})" * (name != str(slide.number))
    counts = f"{counted(len(found), 'itemset')}{' (approximate)' * found.approximate}"
    heading = (
        f"{title}: {counts} in a window of {counted(len(found.task.db), 'transaction')}; "
        f"{len(slide.entered):,} entered (+), {len(left):,} left (-)\n"
    )
    text = heading + table(found, most, [" +"[new] for new in _is_new(slide)[:most]])
    for mark, others in (("-", left), ("undecided:", found.undecided)):
        if others:
            named = others.take(slice(most))
            text += f"{mark} {' '.join(map(itemset_text, named))}{' …' * (len(named) < len(others))}\n"
    return text + "\n"


def _is_new(slide: "Slide") -> list[int]:
    return (slide.found.positions_in(slide.entered) >= 0).astype(int).tolist()
