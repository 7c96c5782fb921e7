"""Where a command's data comes from, and where its result goes."""

import contextlib
import os
import sys
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ufim.cli.messages import Reporter, clear_progress
from ufim.cli.options import Output, Reading
from ufim.model.errors import UfimError
from ufim.model.words import counted

if TYPE_CHECKING:
    from ufim.model.database import Database

ROWS_ON_A_TERMINAL = 50


def source_of(files: list[str]) -> str | list[str]:
    """Several files are one database."""
    return files if files[1:] else files[0]


def load(file: str | list[str], reading: Reading, report: Reporter, calibrate: str | None = None) -> "Database":
    from ufim.formats import read

    db = read(
        sys.stdin.buffer.read() if file == "-" else file,
        progress=report,
        **reading.keywords,
    )
    db = db.calibrate(calibrate) if calibrate else db
    report.tell([f"{counted(len(db), 'transaction')}, {counted(len(db.items), 'item')}.", *db.notes])
    return db


def chosen_format(
    output: Output, inputs: Collection[str | None], allowed: Collection[str] = (), *, reports: bool = False
) -> str:
    """The output format. What is wrong with the destination is said now, before any long work."""
    from ufim.formats import FORMATS, format_of

    if output.output not in (None, "-"):
        check_destination(path := str(output.output), inputs)
        format = output.to or ("html" if path.lower().endswith((".html", ".htm")) else format_of(path))
    else:
        format = output.to or ("table" if sys.stdout.isatty() else "csv")
        if format.lower() == "html" and sys.stdout.isatty():
            raise UfimError("A report is for a browser. Write it to a file with -o.")
        if format.lower() == "parquet" and sys.stdout.isatty():
            raise UfimError("Parquet is not text. Write it to a file with -o.")
    allowed = allowed or ["table", *FORMATS, *["html"] * reports]
    if format.lower() not in allowed:
        raise UfimError(f'This command cannot write "{format}". --to takes {", ".join(allowed)}.')
    return format.lower()


def check_destination(destination: str, inputs: Collection[str | None]) -> None:
    """Refuse a file that cannot be written, that would replace an input, or that the next run would take for one."""
    path = Path(destination).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise UfimError(f'Cannot write "{path}": {"it is a folder" if path.is_dir() else "there is no such folder"}.')
    for name in filter(None, inputs):
        source = Path(name).expanduser()
        matches_glob = not source.exists() and fnmatch(str(path.resolve()), str(source.resolve()))
        if matches_glob or (source.is_dir() and path.resolve().is_relative_to(source.resolve())):
            raise UfimError(f'"{path}" lies in the folder that is mined, and would count as data. Write it elsewhere.')
        with contextlib.suppress(OSError):  # an input that is missing is told when it is read
            if path.is_file() and os.path.samestat(path.stat(), os.fstat(0) if name == "-" else source.stat()):
                raise UfimError(f'"{path}" is an input of this command. Write to another file.')


def deliver(result: Any, format: str, output: Output, **options: Any) -> None:
    """Write itemsets, rules or a database."""
    from ufim.cli.tables import table
    from ufim.formats import to_bytes

    if format != "table":
        emit(to_bytes(result, format, **options), output)
    else:
        emit(table(result, None if output.to else ROWS_ON_A_TERMINAL, **options).encode(), output)


def deliver_report(
    result: Any,
    command: str,
    file: str | list[str],
    reading: Reading,
    flags: dict[str, Any],
    output: Output,
    calibrate: str | None,
) -> None:
    from ufim.reports.document import report_html
    from ufim.reports.recipe import Recipe, without_folders

    source = None if file == "-" else without_folders({"path": file, **reading.keywords, "calibrate": calibrate})
    emit(report_html(result, Recipe(source, flags, command)).encode(), output)


def emit(data: bytes, output: Output) -> None:
    from ufim.formats.writing import save

    clear_progress()
    if output.output in (None, "-"):
        write_all(sys.stdout.buffer, data)
    else:
        save(data, str(output.output))


def write_all(file: BinaryIO, data: bytes) -> None:
    """Under PYTHONUNBUFFERED a write to a full disk stops short in silence. Only the next one raises."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    file.flush()
