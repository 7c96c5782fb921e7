"""Load a visitor's own data: an uploaded file, pasted text, and a table of attributes.

Nothing replaces the loaded data until it has been read without error.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import streamlit as st

from ufim import formats
from ufim.formats import SHAPES, Recognised
from ufim.model.errors import UfimError
from ufim.model.progress import Progress
from ufim.ui import state
from ufim.ui.jobs import cached, run_job
from ufim.ui.widgets.messages import plain_errors, with_labels
from ufim.ui.widgets.text import say

_ENCODINGS = {"": "UTF-8", "cp1252": "cp1252 (Western)", "utf-16": "UTF-16", "cp1250": "cp1250 (Central European)"}
_PASTE_EXAMPLE = "bread:0.9 milk:0.8\nbread:0.7 eggs:0.6 milk:1\neggs:0.5 milk:0.9"


def upload() -> None:
    file = st.file_uploader(
        "Transactions",
        help="Text, CSV, TSV, Excel or Parquet, gzipped or not: a long table, a wide table, or a transaction a line. "
        "It stays on the machine that runs ufim, and no other visitor can see it.",
    )
    st.session_state["upload-waiting"] = file is not None
    if file is None:
        say(
            "The shape is recognised, and you can correct it:\n" + "\n".join(f"· {each}" for each in SHAPES.values()),
            "quiet",
        )
        limit = st.get_option("server.maxUploadSize")
        say(f"A file over {limit:,} MB is refused. Gzip it, or use ufim mine in a shell.", "quiet")
    else:
        _read(file, file.file_id, file.name, "upload")


def paste() -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            "Transactions, as text",
            placeholder=_PASTE_EXAMPLE,
            height=170,
            help="A transaction a line, or cells copied from a spreadsheet together with their header.",
        )
        if st.form_submit_button(
            "Load text", type="primary", help="It replaces the loaded data, once it has been read."
        ):
            st.session_state.pop("paste-done", None)
            st.session_state["pasted"] = True
    if st.session_state.get("pasted") and text:
        _read(text.encode(), str(hash(text)), None, "paste")


def upload_attributes() -> None:
    file = st.file_uploader(
        "Item attributes (optional)",
        help="A table with a row for each item and numeric columns, such as price. Constraints use them.",
    )
    if file is None:
        return
    if st.session_state["upload-waiting"]:
        say("These attributes wait for the transactions above, and are added once those have loaded.", "note")
        return

    def attach() -> None:
        data = state.loaded()
        encoding = st.session_state.get("upload-encoding") or None
        db = cached(
            "attributes",
            (data.db, file.file_id, encoding),
            lambda: formats.add_attributes(data.db, file, encoding=encoding),
        )
        state.load(
            replace(state.edited(data, db, data.title), source=data.source and {**data.source, "attributes": file.name})
        )

    try:
        # The table is attached again when transactions are read anew.
        _once("attributes", (file.file_id, *map(st.session_state.get, ("upload-done", "paste-done"))), attach)
    except UfimError as error:
        if state.loaded().sample:
            say("These attributes do not fit the sample, so they wait for your transactions.", "note")
        say(with_labels(str(error)), "quiet" if state.loaded().sample else "error")


def _read(source: Any, identity: str, name: str | None, slot: str) -> None:
    """Show how the source is understood, let the visitor correct that, and load it."""
    outcome = st.container()
    with st.container(horizontal=True, wrap=False):
        shape = st.selectbox(
            "Shape",
            ["", *SHAPES],
            format_func=lambda shape: SHAPES.get(shape, "Recognise it"),
            help="How the transactions are written. Change it if the file was misunderstood.",
            key=f"shape-{identity}",
        )
        encoding = name and st.selectbox(
            "Encoding",
            _ENCODINGS,
            format_func=lambda name: _ENCODINGS.get(name, name),
            accept_new_options=True,
            help="Change it if accented letters cannot be read. Any other encoding's name can be typed.",
            key="upload-encoding",
            width=175,
        )
    options: dict[str, Any] = {"format": shape or None, "encoding": encoding or None}
    details = st.container()
    with outcome, plain_errors():
        seen = run_job(f"{slot}-shape", (identity, shape, encoding), lambda _: formats.recognise(source, **options))
        with details:
            options |= _column_pickers(seen, f"{identity}-{shape}-{encoding}")
            st.dataframe(seen.preview.head(4), hide_index=True, row_height=26)
        question = (identity, repr(options))

        def read(progress: Progress) -> state.Dataset:
            db = formats.read(source, progress=progress, **options)
            return state.new_dataset(db, name or "Pasted text", progress, {"path": name, **options} if name else None)

        try:
            _once(slot, question, lambda: state.load(run_job(slot, question, read)))
        except formats.UnclearColumns as doubt:
            say(f"Not loaded yet. {with_labels(doubt.problem)}", "warning")
        else:
            st.session_state[f"{slot}-waiting"] = False
            say(f"Read as: {SHAPES[seen.shape][0].lower()}{SHAPES[seen.shape][1:]}.", "good")


def _column_pickers(seen: Recognised, key: str) -> dict[str, Any]:
    """The keywords of `ufim.read` that name columns, starting from what was recognised."""
    if not seen.columns:
        return {}

    def pick(part: str, label: str, none: str | None, help: str) -> str | None:
        choices, guess = [*([""] if none else []), *seen.columns], getattr(seen.chosen, part)
        if guess is None and none and (part == "batch" or not seen.unclear):
            guess = ""
        at = choices.index(guess) if guess in choices else None
        return st.selectbox(label, choices, at, lambda name: name or none or "", key=f"{part}-{key}", help=help)

    chosen: dict[str, Any] = {
        "transaction": st.multiselect(
            "Transaction columns",
            seen.columns,
            seen.chosen.transaction,
            select_all=False,
            placeholder="Choose one column, or several",
            help="Rows that agree in all these columns are one transaction: one basket, image or recording.",
            key=f"transaction-{key}",
        )
    }
    with st.container(horizontal=True, wrap=False):
        if seen.shape == "long":
            chosen["item"] = pick("item", "Item", None, "The column that names the items.")
            chosen["probability"] = pick("probability", "Probability", "(none: certain)", "From 0 to 1, or like 85%.")
        chosen["batch"] = pick("batch", "Time", "(none)", "A time or a batch number, for the Streams page.")
    return chosen


def _once(slot: str, question: Hashable, action: Callable[[], None]) -> None:
    """Act when the question is new, so that a file left in its box does not replace what was loaded since."""
    if st.session_state.get(f"{slot}-done") != question:
        action()
        st.session_state[f"{slot}-done"] = question
