"""Download buttons. A file is written only when it is asked for, and holds everything, not just what is on show."""

import codecs
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from ufim.formats import FORMATS, to_bytes
from ufim.formats.writing import attribute_table
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.reports.recipe import Recipe, file_stem, without_folders
from ufim.ui.jobs import is_large, run_job, with_progress
from ufim.ui.server.downloads import MIME, keep_download
from ufim.ui.server.sessions import visitor
from ufim.ui.state import Dataset
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.text import say

_ICON = ":material/download:"
_MENU_PIXELS = 320  # fixed, or Cancel would move with each report
_RESULTS = {"mine": "itemsets", "rules": "rules", "compare": "groups", "summarise": "summary"}
_FORMATS = {
    "csv": ("CSV", "For spreadsheets. An itemset is one cell, written as a JSON array."),
    "json": ("JSON", "A list of objects."),
    "parquet": ("Parquet", "Compact and typed, for Polars, pandas and R."),
    "spmf": ("SPMF text", "One line each, as the SPMF library writes them."),
}


def result_downloads(toolbar: Any, data: Dataset, result: Any, flags: Mapping[str, Any], command: str = "mine") -> None:
    """A Download button in `toolbar` for itemsets or rules. `flags` and `command` are those of their `Recipe`.

    The columns that the flag `probabilities` adds are computed when the button is opened, with progress.
    """
    probabilities, what = flags.get("probabilities"), _RESULTS[command]
    on_change = "rerun" if probabilities else "ignore"
    menu = toolbar.popover("Download", icon=_ICON, key=f"downloads-{what}", on_change=on_change)
    if probabilities and not menu.open:
        return
    with menu.container(width=_MENU_PIXELS), plain_errors():
        options = {"probabilities": True} if probabilities else {}
        if probabilities:
            result = run_job(f"{what}-measured", result, partial(_measured, result))
        stem = file_stem(data.name, what, flags)
        say(f"All {len(result):,} rows, as:", "quiet")
        for format, (label, help) in _FORMATS.items():
            write = partial(to_bytes, result, format, **options)
            save_button(label, write, stem + FORMATS[format], what, help, width="stretch")
        help = "One HTML file that opens offline: the data's source, the question, the table, figures and code."
        save_button(
            "Report", partial(_report, data, result, flags, command), f"{stem}.html", what, help, width="stretch"
        )


def _report(data: Dataset, result: Any, flags: Mapping[str, Any], command: str) -> str:
    from ufim.reports.document import report_html

    remark = "" if data.source else f"“{data.title}” is no file. The explorer's Data page saves it under these names."
    return report_html(result, Recipe(without_folders(source_of(data)), flags, command), remark=remark)


def source_of(data: Dataset) -> Mapping[str, Any]:
    """The arguments of `ufim.read` that give the data: from the visitor's files, or else from `data_downloads`."""
    stem = file_stem(data.name)
    return data.source or {
        "path": f"{stem}.csv",
        "attributes": f"{stem}_attributes.csv" if data.db.attributes else None,
        "exclusive": [list(group) for group in data.db.exclusive if group[1:]] or None,
    }


def data_downloads(data: Dataset, key: str) -> None:
    """The transactions as a long table, and the attributes if there are any."""
    names, write = source_of(replace(data, source=None)), partial(_transactions, data.db)
    help = "The transactions, with a row for each item of each."
    with st.container(horizontal=True, width="content"):
        if is_large(data.db):
            slow_download("Save transactions", names["path"], data.db, write, key, help)
        else:
            save_button("Save transactions", write, names["path"], key, help, icon=_ICON)
        if data.db.attributes:
            help = "The attributes, with a row for each item."
            save_button(
                "Save attributes", partial(attribute_table, data.db), names["attributes"], key, help, icon=_ICON
            )


def slow_download(
    label: str, file_name: str, question: Hashable, write: Callable[[Progress], bytes], key: str, help: str
) -> None:
    """A button that writes a file once it is opened, with progress and Cancel, and then offers to save it."""
    menu = st.popover(label, icon=_ICON, key=f"downloads-{key}-{label}", on_change="rerun", help=help)
    if menu.open:
        with menu.container(width=_MENU_PIXELS), plain_errors():
            content = run_job(label, question, write)
            say(f"{file_name} is ready: {len(content):,} bytes.", "quiet")
            save_button("Save the file", lambda: content, file_name, key, help, type="primary", width="stretch")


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
