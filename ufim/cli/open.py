"""`ufim open`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ufim.cli.inout import load
from ufim.cli.messages import Reporter, clear_progress
from ufim.cli.options import NoBrowser, Port, Reading


def open_file(
    file: Annotated[str, Argument(metavar="FILE", help="A workspace (.ufim), or transactions as for ufim mine.")],
    *,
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

    report = Reporter(quiet=False)
    db = load(file, reading, report)
    work = replace(workspace.load(file), db=db) if is_archive(file) else workspace.Workspace(db)

    from ufim.ui.server.browsers import open_for_all
    from ufim.ui.server.launch import launch
    from ufim.ui.state.workspaces import opened

    data, state, page, unusable = opened(work, "Standard input" if file == "-" else Path(file).name or file, report)
    report.tell([f"Left out: {each}" for each in unusable])
    clear_progress()
    open_for_all(data if is_archive(file) else replace(data, source=db.origin), state)
    launch(port, browser=not no_browser, page=page)
