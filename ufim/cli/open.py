"""`ufim open`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ufim.cli.inout import load
from ufim.cli.messages import Reporter, clear_progress
from ufim.cli.options import NoBrowser, Port, Reading
from ufim.model.errors import UfimError

if TYPE_CHECKING:
    from ufim.formats.growing_file import Source
    from ufim.model.database import Database


def open_file(
    file: Annotated[str, Argument(metavar="FILE", help="A workspace (.ufim), or transactions as for ufim mine.")],
    *,
    follow: Annotated[bool, Option("--follow", help="Show the file as a stream, while it grows.")] = False,
    port: Port = None,
    no_browser: NoBrowser = False,
    reading: Reading,
) -> None:
    """Open the explorer on a data file or a workspace.

    It answers only on this machine. The file is not changed: save a workspace to keep what you do.
    """
    from dataclasses import replace

    from ufim.formats import workspace
    from ufim.formats.archive import is_archive
    from ufim.formats.growing_file import Source

    report = Reporter(quiet=False)
    source = Source(Path(file).expanduser(), reading.options, reading.attributes)
    if is_archive(file) and not follow:
        work = workspace.load(file)
        work = work if reading == Reading() else replace(work, db=load(file, reading, report))
    else:
        work = workspace.Workspace(_first_lines(source, reading, report) if follow else load(file, reading, report))

    from ufim.ui.server import followed
    from ufim.ui.server.browsers import open_for_all
    from ufim.ui.server.launch import launch
    from ufim.ui.state.workspaces import opened

    data, state, page, unusable = opened(work, "Standard input" if file == "-" else Path(file).name or file, report)
    report.tell([f"Left out: {each}" for each in unusable])
    clear_progress()
    open_for_all(data if is_archive(file) else replace(data, source=work.db.origin), state)
    if follow:
        followed.files[data.key] = source
    launch(port, browser=not no_browser, page="streams" if follow else page)


def _first_lines(source: "Source", reading: Reading, report: Reporter) -> "Database":
    """What a growing file holds now, or as soon as it holds anything."""
    from ufim.formats.growing_file import GrowingFile

    if not source.path.is_file():
        raise UfimError(f'--follow takes one file, and "{source.path}" is none.')
    if reading.name_by:
        raise UfimError("--name-by needs all the items at once, so it cannot go with --follow.")
    while (db := GrowingFile(source).whole_lines()) is None:
        report.tell(["Waiting for the first transaction."])
        time.sleep(0.5)
    report.tell(db.notes)
    return db
