"""Choose items by name, however many the data has."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from ufim.model.database import Database
from ufim.ui.jobs import cached

_MOST_LISTED = 1000


def item_picker(label: str, db: Database, *, help: str | None = None, **options: Any) -> Sequence[str]:
    """A multiselect of the commonest items. Where there are more, any other name can be typed."""
    listed = cached(
        "listed items", db, lambda: db.names_of(np.argsort(-db.item_supports, kind="stable")[:_MOST_LISTED]), keep=2
    )
    # A table's row may have put a rarer item in the box.
    listed = tuple(dict.fromkeys([*listed, *st.session_state.get(options["key"], ())]))
    options = {"placeholder": "Choose items", "wrap": True, **options}
    options["accept_new_options"] = len(db.items) > _MOST_LISTED
    return st.multiselect(label, listed, select_all=False, help=help, **options)
