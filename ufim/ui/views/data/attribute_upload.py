"""Uploaded tables of item attributes. They join the loaded data, and any that is read later."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ufim.formats import add_attributes
from ufim.model.errors import UfimError, WithChoices
from ufim.ui import state
from ufim.ui.jobs import cached
from ufim.ui.state.tab import this_tab
from ufim.ui.state.upload import Upload
from ufim.ui.views.data.options import ENCODINGS
from ufim.ui.views.data.upload import files_in
from ufim.ui.widgets.messages import with_labels
from ufim.ui.widgets.text import say

_KEY = "attribute-files"


def upload_attributes() -> None:
    st.file_uploader(
        "Item attributes (optional)",
        accept_multiple_files=True,
        key=_KEY,
        on_change=_take,
        help="Tables with a row for each item, and columns such as its price or its family. Constraints use them.",
    )


def attach() -> None:
    """Each table is added once to each upload, and says why if it does not fit."""
    for table in list(_tables().values()):
        data = state.loaded()
        if table in data.attribute_tables:
            continue
        try:
            _attach(data, table)
        except UfimError as error:
            _show_problem(table, error, waits=bool(data.sample))


def _tables() -> dict[str, Upload]:
    return this_tab().attribute_tables


def _take() -> None:
    known = dict(_tables())
    this_tab().attribute_tables = {
        name: known[name] if name in known and known[name].files[name] == content else Upload({name: content})
        for name, content in files_in(_KEY).items()
    }


def _attach(data: state.Dataset, table: Upload) -> None:
    content = table.files[table.title]
    db = cached("attributes", (data.db, table), lambda: add_attributes(data.db, content, **table.given), keep=4)
    tables = (*data.attribute_tables, table)
    names = [each.title for each in tables]
    source = data.source and {**data.source, "attributes": names if names[1:] else names[0], **table.given}
    joined = replace(state.edited(data, db, data.title), source=source, upload=data.upload, attribute_tables=tables)
    state.load(replace(joined, calibration=data.calibration))


def _show_problem(table: Upload, error: UfimError, waits: bool) -> None:
    def set_options(**options: Any) -> None:
        _tables()[table.title] = table.with_options(**options)

    problem = with_labels(error.problem if isinstance(error, WithChoices) else str(error))
    if waits and "names none" in problem:
        say(f"The attributes in {table.title} do not fit the sample, so they wait for your transactions.", "note")
        return
    say(f"{table.title}: {problem}", "error")
    for at, choice in enumerate(error.choices if isinstance(error, WithChoices) else ()):
        st.button(choice.meaning, key=f"attribute-{table.key}-{at}", on_click=set_options, kwargs=dict(choice.options))
    if not table.files[table.title].isascii():
        key = f"encoding-{table.key}"
        st.selectbox(
            "Encoding",
            ENCODINGS,
            None,
            ENCODINGS.__getitem__,
            key=key,
            on_change=lambda: set_options(encoding=st.session_state[key]),
        )
