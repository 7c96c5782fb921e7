"""Download buttons. A file is written only when it is asked for, and holds everything, not just what is on show."""

import codecs
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st

from ufim.formats import FORMATS, to_bytes
from ufim.formats.writing import attribute_table
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.ui.jobs import is_large, run_job, with_progress
from ufim.ui.server.downloads import MIME, keep_download
from ufim.ui.server.sessions import visitor
from ufim.ui.state import Dataset
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.text import say

_ICON = ":material/download:"
_MENU_PIXELS = 320  # fixed, or Cancel would move with each report
_FORMATS = {
    "csv": ("CSV", "For spreadsheets. An itemset is one cell, written as a JSON array."),
    "json": ("JSON", "A list of objects."),
    "parquet": ("Parquet", "Compact and typed, for Polars, pandas and R."),
    "spmf": ("SPMF text", "One line each, as the SPMF library writes them."),
}


def result_downloads(toolbar: Any, result: Any, name: str, *, probabilities: bool = False) -> None:
    """A Download button in `toolbar` for itemsets or rules. `name` is the file's stem.

    The columns that `probabilities` adds are computed when the button is opened, with progress.
    """
    menu = toolbar.popover(
        "Download",
        icon=_ICON,
        key=f"downloads-{name}",
        on_change="rerun" if probabilities else "ignore",
        help="Save every row, not only those on show.",
    )
    if probabilities and not menu.open:
        return
    with menu.container(width=_MENU_PIXELS), plain_errors():
        write = partial(to_bytes, result)
        if probabilities:
            write = partial(
                to_bytes, run_job(f"{name}-measured", result, partial(_measured, result)), probabilities=True
            )
        say(f"All {len(result):,} rows, as:", "quiet")
        for format, (label, help) in _FORMATS.items():
            save_button(label, partial(write, format), name + FORMATS[format], name, help, width="stretch")


def data_downloads(data: Dataset, key: str) -> None:
    """The transactions as a long table, and the attributes if there are any."""
    help = "The transactions, with a row for each item of each."
    with st.container(horizontal=True, width="content"):
        if is_large(data.db):
            slow_download("data.csv", data.db, partial(_transactions, data.db), key, help)
        else:
            save_button("data.csv", partial(_transactions, data.db), "data.csv", key, help, icon=_ICON)
        if data.db.attributes:
            help = "The attributes, with a row for each item."
            save_button("attributes.csv", partial(attribute_table, data.db), "attributes.csv", key, help, icon=_ICON)


def slow_download(file_name: str, question: Hashable, write: Callable[[Progress], bytes], key: str, help: str) -> None:
    """A button that writes a file once it is opened, with progress and Cancel, and then offers to save it."""
    menu = st.popover(file_name, icon=_ICON, key=f"downloads-{key}-{file_name}", on_change="rerun", help=help)
    if menu.open:
        with menu.container(width=_MENU_PIXELS), plain_errors():
            content = run_job(file_name, question, write)
            say(f"{file_name} is ready: {len(content):,} bytes.", "quiet")
            save_button("Save", lambda: content, file_name, key, help, type="primary", width="stretch")


def save_button(label: str, content: Callable[[], Any], file_name: str, key: str, help: str, **look: Any) -> None:
    """A button that saves what `content` returns. That is called on another thread, once the button is pressed."""
    key, session = f"save-{key}-{label}", visitor().key

    def prepare() -> bytes:
        written = content()
        data: bytes = written.encode() if isinstance(written, str) else written
        if file_name.endswith(".csv"):  # Without the mark, Excel reads UTF-8 in the system's own code page.
            data = codecs.BOM_UTF8 + data
        keep_download(session, key, data, file_name)
        return data

    st.download_button(label, prepare, file_name, MIME, key=key, on_click="ignore", help=help, **look)


def _measured(found: Itemsets, progress: Progress) -> Itemsets:
    """The result, with its probabilities computed."""
    found = with_progress(found, progress)
    _ = found.frequent_probability
    return found


def _transactions(db: Database, progress: Progress = silent) -> bytes:
    progress(0, "Writing the file")
    return to_bytes(db, "csv")
