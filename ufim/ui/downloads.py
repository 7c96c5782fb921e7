"""Download buttons. A file is written only when it is asked for, and holds everything, not just what is on show."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from ufim.ui.state import Dataset
from ufim.ui.text import say

_FORMATS = {
    "csv": ("CSV", "For spreadsheets. An itemset is one cell, written as a JSON array."),
    "json": ("JSON", "A list of objects."),
    "parquet": ("Parquet", "Compact and typed, for Polars, pandas and R."),
    "spmf": ("SPMF text", "One line each, as the SPMF library writes them."),
}


def result_downloads(room: Any, result: Any, name: str, **options: Any) -> None:
    """A Download button in `room` for itemsets or rules. `name` is the file's stem; `options` go to `to_polars`."""
    from ufim.formats import FORMATS, to_bytes

    with room.popover("Download", icon=":material/download:", key=f"downloads-{name}"):
        say(f"All {len(result):,} rows, as:", "quiet")
        for format, (label, help) in _FORMATS.items():
            content = partial(to_bytes, result, format, **options)
            _button(label, content, name + FORMATS[format], f"{name}-{format}", help=help, width="stretch")


def data_downloads(data: Dataset, key: str) -> None:
    """The transactions as a long table, and the attributes if there are any."""

    def content(attributes: bool) -> bytes:
        # Imported on the click, so that a lesson's page opens without Polars.
        from ufim.formats.writing import attribute_table, to_bytes

        return attribute_table(data.db) if attributes else to_bytes(data.db, "csv")

    with st.container(horizontal=True, width="content"):
        for name in ["data.csv", "attributes.csv"] if data.db.attributes else ["data.csv"]:
            _button(name, partial(content, name != "data.csv"), name, f"{key}-{name}", icon=":material/download:")


def _button(label: str, content: Callable[[], bytes], file_name: str, key: str, **options: Any) -> None:
    st.download_button(label, content, file_name, key=f"download-{key}", on_click="ignore", **options)
