"""Take a visitor's own data: uploaded files, or pasted text.

Nothing replaces the loaded data until it has been read without error. Until then it is the pending upload.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from ufim.ui.server.sessions import session_store
from ufim.ui.state import Dataset
from ufim.ui.widgets.text import say

PASTED = "Pasted text"
_PASTE_EXAMPLE = "bread:0.9 milk:0.8\nbread:0.7 eggs:0.6 milk:1\neggs:0.5 milk:0.9"


@dataclass(frozen=True, eq=False)
class Upload:
    files: Mapping[str, bytes]
    given: Mapping[str, Any] = field(default_factory=dict)
    """The reading options that the visitor has set."""
    key: str = field(default_factory=lambda: uuid4().hex[:8])

    @property
    def title(self) -> str:
        first, *others = self.files
        return f"{first} and {len(others):,} more" if others else first

    def with_options(self, **changes: Any) -> "Upload":
        """None leaves an option to detection again."""
        return Upload(self.files, {name: each for name, each in {**self.given, **changes}.items() if each is not None})


def pending() -> Upload | None:
    return session_store().get("pending upload")


def set_pending(upload: Upload | None) -> None:
    session_store()["pending upload"] = upload


def upload_of(data: Dataset) -> Upload | None:
    """What the data was read from, while its transactions are unchanged."""
    return data.page_state.get("upload")


def files_in(widget_key: str) -> dict[str, bytes]:
    """What a file box holds, under names that differ."""
    files: dict[str, bytes] = {}
    for at, file in enumerate(st.session_state.get(widget_key) or (), 1):
        files[f"{file.name} ({at})" if file.name in files else file.name] = file.getvalue()
    return files


def upload() -> None:
    # The box is emptied once its files are taken, so that the next ones replace them and are not added.
    key = f"upload-{session_store().get('uploads', 0)}"

    def take() -> None:
        if files := files_in(key):
            set_pending(Upload(files))
            session_store()["uploads"] = session_store().get("uploads", 0) + 1

    st.file_uploader("Transactions", accept_multiple_files=True, key=key, on_change=take)
    say(
        "Text, CSV, JSON, Excel or Parquet, gzipped or not: a long table, a wide table, or a transaction on each line. "
        "Files chosen together are one database. They stay on the machine that runs ufim, hidden from other visitors.",
        "quiet",
    )


def paste() -> None:
    with st.form("paste", border=False):
        text = st.text_area("Transactions, as text", placeholder=_PASTE_EXAMPLE, height=170)
        say("A transaction on each line, or cells copied from a spreadsheet together with their header.", "quiet")
        if st.form_submit_button("Load text", type="primary") and text.strip():
            set_pending(Upload({PASTED: text.encode(errors="replace")}))
