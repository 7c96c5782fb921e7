"""Load the pending upload, and show how an upload is read: the problem and its readings, the roles, the options."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from ufim.formats import Options, Recognised, workspace
from ufim.formats.archive import MOST_BYTES, is_archive
from ufim.formats.errors import NoTransactions
from ufim.formats.reading import load_all, read_contents, recognise_contents
from ufim.formats.sources import Content
from ufim.model.errors import Choice, UfimError, WithChoices
from ufim.model.progress import Progress, silent
from ufim.model.words import braces, number
from ufim.ui import state
from ufim.ui.jobs import run_job
from ufim.ui.server.browsers import HOLD_MEGABYTES
from ufim.ui.state.datasets import original
from ufim.ui.state.tab import this_tab
from ufim.ui.state.upload import Upload
from ufim.ui.state.workspaces import opened
from ufim.ui.views.data.options import option_controls
from ufim.ui.views.data.roles import cells_html, preview_with_roles
from ufim.ui.views.data.upload import PASTED, pending, set_pending
from ufim.ui.widgets.messages import with_labels
from ufim.ui.widgets.text import say, section

_TRANSACTIONS_SHOWN, _ITEMS_SHOWN, _READINGS_IN_A_ROW = 4, 6, 2


def load_pending() -> None:
    """Make it the loaded data, or else show why not."""
    if (upload := pending()) is None:
        return
    if any(map(is_archive, upload.files)):
        _open_workspace(upload)
        return
    try:
        data = run_job("upload", upload, lambda progress: _dataset(upload, progress))
    except UfimError as error:
        with st.container(border=True, key="not-loaded"):
            _show_problem(upload, error)
    else:
        set_pending(None)
        state.load(_with_earlier_choices(data))


def how_it_was_read(upload: Upload, detected: dict[str, Any]) -> None:
    seen = run_job("preview", upload, lambda _: _recognised(upload), keep=2)
    preview_with_roles(upload, seen, Options.of(detected))
    option_controls(upload, seen, Options.of(detected))


def _open_workspace(upload: Upload) -> None:
    def work(progress: Progress) -> Any:
        content, *others = upload.files.values()
        if others:
            raise UfimError("A workspace holds a whole database, so it is opened alone. Choose only that file.")
        most_bytes = min(MOST_BYTES, 1e6 * HOLD_MEGABYTES)
        return opened(workspace.load(content, most_bytes=most_bytes), upload.title, progress)

    try:
        data, saved, page, unusable = run_job("upload", upload, work)
    except UfimError:
        set_pending(None)
        raise
    set_pending(None)
    state.load(data)
    tab = this_tab()
    saved.datasets = tab.state.datasets | saved.datasets
    tab.state, tab.unusable, tab.attribute_tables = saved, unusable, {}
    st.switch_page(f"pages/{page}.py")


def _with_earlier_choices(data: state.Dataset) -> state.Dataset:
    """The same files keep their question, loaded again or read another way.

    A threshold that was only suggested is suggested anew.
    """
    before = state.loaded()
    if not data.has_files_of(before):
        return replace(data, choices=state.current().datasets.get(data.key, data.choices))
    choices, suggested = state.edited(before, data.db, data.title).choices, original(before.key)
    if suggested and suggested.min_count() == before.min_count():
        choices.question.min_count = data.min_count()
    return replace(data, choices=choices)


def _contents(upload: Upload, progress: Progress = silent) -> list[Content]:
    files = upload.files if len(upload.files) > 1 else {"": next(iter(upload.files.values()))}
    return load_all(files, Options.of(upload.given), progress)


def _recognised(upload: Upload) -> Recognised:
    return recognise_contents(_contents(upload), Options.of(upload.given))


def _dataset(upload: Upload, progress: Progress) -> state.Dataset:
    db = read_contents(_contents(upload, progress), Options.of(upload.given), progress)
    if not len(db):
        raise NoTransactions
    names = list(upload.files)
    source = None if names == [PASTED] else {"path": names if names[1:] else names[0], **upload.given}
    return replace(state.new_dataset(db, upload.title, progress, source), upload=upload)


def _show_problem(upload: Upload, error: UfimError) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            section("Not loaded yet")
            say(upload.title, "name")
        st.button("Discard", icon=":material/close:", on_click=set_pending, args=(None,))
    choices = error.choices if isinstance(error, WithChoices) else ()
    problem = error.problem if isinstance(error, WithChoices) else str(error)
    is_question = bool(choices) and not problem.startswith(("Line", "Row"))
    say(with_labels(problem), "warning" if is_question else "error")
    try:
        seen = run_job("preview", upload, lambda _: _recognised(upload), keep=2)
    except UfimError:  # it is no text yet, which another encoding or sheet may mend
        option_controls(upload, None, Options(), expanded=True)
        return
    _readings(upload, choices)
    preview_with_roles(upload, seen, seen.options)
    option_controls(upload, seen, seen.options)


def _readings(upload: Upload, choices: Sequence[Choice]) -> None:
    """Each reading with its first transactions, to be picked in one click."""
    if not choices:
        return
    previews = run_job("readings", upload, lambda _: [_first_transactions(upload, each) for each in choices])
    columns = [each for _ in choices[::_READINGS_IN_A_ROW] for each in st.columns(_READINGS_IN_A_ROW)]
    for at, (choice, preview) in enumerate(zip(choices, previews, strict=True)):
        with columns[at].container(border=True):
            st.html(cells_html(choice.meaning, preview))
            chosen = upload.with_options(**choice.options)
            st.button("Read it this way", key=f"reading-{upload.key}-{at}", on_click=set_pending, args=(chosen,))


def _first_transactions(upload: Upload, choice: Choice) -> list[str]:
    chosen = upload.with_options(**choice.options)
    try:
        db = read_contents([content.start() for content in _contents(chosen)], Options.of(chosen.given))
    except UfimError as error:
        return [
            "Another question follows." if isinstance(error, WithChoices) and error.choices else "This is refused too."
        ]
    lines = []
    for row in range(min(len(db), _TRANSACTIONS_SHOWN)):
        cells = [name if chance == 1 else f"{name}: {number(chance)}" for name, chance in db.transaction(row).items()]
        lines.append(f"{db.label(row)}  {braces(cells[:_ITEMS_SHOWN] + ['…'] * (len(cells) > _ITEMS_SHOWN))}")
    return lines
