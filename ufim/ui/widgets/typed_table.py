"""Transactions that are typed on a page. The state keeps their text."""

from typing import Any

import streamlit as st

from ufim.lessons.stage.limits import excerpt
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.ui.jobs import cached
from ufim.ui.state import Dataset, current
from ufim.ui.state.address import typed_key
from ufim.ui.state.fields import THRESHOLDS, DataChoices, ExamplePage, Question
from ufim.ui.state.tab import this_tab
from ufim.ui.widgets.messages import plain_errors, with_labels

HOW_TO_TYPE = "Write one transaction on each line, as in a:0.9, b:0.8. If every item is certain, a, b will do."
_MOST_CELLS_TO_EDIT = 150
_MOST_CHARACTERS = 200_000


def read_typed(text: str) -> Database:
    """Typed text has one format and no reading options, so no message may send its reader to those."""
    from ufim.formats import read

    if len(text) > _MOST_CHARACTERS:
        raise UfimError(f"This box takes up to {_MOST_CHARACTERS:,} characters. Load longer text on the Data page.")
    try:
        return read(text.encode()) if text.strip() else Database.from_transactions([])
    except UfimError as error:
        problem = str(error).partition("\n")[0].partition(" The shapes that can be read")[0]
        names_an_option = with_labels(problem) != problem
        raise UfimError(f"{'This could not be read.' if names_an_option else problem} {HOW_TO_TYPE}") from None


def typed_code(text: str) -> str:
    """The Python that does what `read_typed` does."""
    return f"ufim.read({text.encode()!r})" if text.strip() else "ufim.Database.from_transactions([])"


def typed_table(page: ExamplePage) -> Dataset | None:
    """The page's table, or None, with a message, if a link has brought one that cannot be read."""
    key = typed_key(this_tab().page)
    with plain_errors():
        db = cached(key, page.table, lambda: read_typed(page.table))
        choices = current().datasets.setdefault(key, DataChoices(question=Question(min_count=1)))
        return Dataset(db, "Typed table", key, choices)
    return None


def table_editor(page: ExamplePage, shown: Dataset, toolbar: Any) -> None:
    """A box for typing transactions, which start as those on show."""
    key = typed_key(this_tab().page)
    fits = shown.key == key or len(shown.db.item_ids) <= _MOST_CELLS_TO_EDIT
    db = shown.db if fits else cached("excerpt", shown.db, lambda: excerpt(shown.db))
    lines = [", ".join(f"{item}:{probability:g}" for item, probability in row.items()) for row in db]
    popover = toolbar.popover("Type a table", icon=":material/edit:", key="table-editor")
    with popover, st.form(f"typed-{shown.key}", border=False, width=420), plain_errors():
        text = st.text_area("Transactions", "\n".join(lines), height=220)
        st.caption(HOW_TO_TYPE)
        if st.form_submit_button("Use this table", type="primary"):
            if not len(read_typed(text)):
                raise UfimError(f"The table is empty. {HOW_TO_TYPE}")
            asked = shown.question.keywords(*THRESHOLDS, "min_probability") if fits else {"min_count": 1}
            choices = current().datasets[key] = DataChoices(question=Question(**asked))
            choices.maximal.tau = shown.choices.maximal.tau
            page.table_is_private = page.table_is_private if shown.key.startswith(key) else "~" in shown.key
            page.table, page.source = text, "Typed table"
            st.rerun()
