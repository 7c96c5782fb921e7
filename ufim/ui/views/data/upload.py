"""Take a visitor's own data: uploaded files, or pasted text.

Nothing replaces the loaded data until it has been read without error. Until then it is the pending upload.
"""

import streamlit as st

from ufim.ui.server.browsers import HOLD_MINUTES
from ufim.ui.server.sessions import release_uploaded_files
from ufim.ui.state.address import reading_options
from ufim.ui.state.tab import this_tab
from ufim.ui.state.upload import Upload
from ufim.ui.widgets.text import say

PASTED = "Pasted text"
_PASTE_EXAMPLE = "bread:0.9 milk:0.8\nbread:0.7 eggs:0.6 milk:1\neggs:0.5 milk:0.9"


def pending() -> Upload | None:
    return this_tab().pending_upload


def set_pending(upload: Upload | None) -> None:
    this_tab().pending_upload = upload


def files_in(widget_key: str) -> dict[str, bytes]:
    """What a file box holds, under names that differ."""
    files: dict[str, bytes] = {}
    for at, file in enumerate(st.session_state.get(widget_key) or (), 1):
        files[f"{file.name} ({at})" if file.name in files else file.name] = file.getvalue()
    return files


def upload() -> None:
    # The box is emptied once its files are taken, so that the next ones replace them and are not added.
    key = f"upload-{this_tab().uploads_taken}"

    def take() -> None:
        if files := files_in(key):
            set_pending(Upload(files, reading_options(this_tab().waiting_link)))
            this_tab().uploads_taken += 1
            release_uploaded_files(st.session_state[key])

    st.file_uploader("Transactions", accept_multiple_files=True, key=key, on_change=take)
    say(
        "Text, CSV, JSON, Excel or Parquet, gzipped or not: a long table, a wide table, or a transaction on each line. "
        "Files chosen together are one database. A workspace (.ufim) opens here too. Your data stays in the server's "
        f"memory, for this browser alone, until {HOLD_MINUTES:g} minutes after you leave.",
        "quiet",
    )


def paste() -> None:
    with st.form("paste", border=False):
        text = st.text_area("Transactions, as text", placeholder=_PASTE_EXAMPLE, height=170)
        say("A transaction on each line, or cells copied from a spreadsheet together with their header.", "quiet")
        if st.form_submit_button("Load text", type="primary") and text.strip():
            set_pending(Upload({PASTED: text.encode(errors="replace")}))
