"""The loaded transactions and attributes, as tables that can be edited."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from ufim import formats
from ufim.formats.writing import attribute_column
from ufim.model.arrays import is_missing
from ufim.model.database import Database
from ufim.model.words import counted
from ufim.ui import state
from ufim.ui.jobs import cached
from ufim.ui.state import Dataset
from ufim.ui.views.data.item_roles import item_roles
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.text import say

_MOST_EDITED = 20_000
_SHOWN_TRANSACTIONS = 200
_ITEM = " item"  # with a space, as an attribute may be called item too
_APPLY_HELP = "Until then, every page uses the data as it was."
_TABLE: dict[str, Any] = {"hide_index": True, "height": 290, "row_height": 28}


def transaction_table(data: Dataset) -> None:
    db = data.db
    if len(db.item_ids) + len(db) > _MOST_EDITED:
        first = min(len(db), _SHOWN_TRANSACTIONS)
        say(
            f"The first {first:,} of {counted(len(db), 'transaction')}. Too much data to edit here.",
            "quiet",
        )
        st.dataframe(cached("cells", db, lambda: _cells(db.take(range(first))).head(_MOST_EDITED)), **_TABLE)
        return
    with st.form(f"cells-{data.key}", border=False):
        say(
            "Double-click a cell to change it. Add rows at the bottom; tick a row and press Delete to remove it.",
            "quiet",
        )
        edited = st.data_editor(
            cached("cells", db, lambda: _cells(db)),
            column_config={
                "probability": st.column_config.NumberColumn(min_value=0.0, max_value=1.0, default=1.0, format="plain")
            },
            num_rows="dynamic",
            **_TABLE,
        )
        applied = st.form_submit_button("Apply changes", type="primary", help=_APPLY_HELP)
    if applied:
        changed = Database.from_frame(edited, transaction="transaction", item="item", item_separator="")
        changed = _with_info_of(db, changed)
        _apply(
            data,
            changed.with_attributes(
                {name: dict(zip(db.items, values, strict=True)) for name, values in db.attributes.items()}
            ).with_exclusive(db.exclusive),
        )


def attribute_table(data: Dataset) -> None:
    db = data.db
    with plain_errors():
        item_roles(data)
    if db.attributes:
        lacking = int(np.any(list(map(is_missing, db.attributes.values())), axis=0).sum())
        say(
            f"Items with an empty cell: {lacking:,}. An aggregate leaves out the items that lack its attribute.",
            "quiet",
        )
    else:
        say(
            "An attribute gives each item a number, such as a price, for constraints to use. Upload a table "
            "of them, or name one here and type its values.",
            "note",
        )
    new = st.text_input(
        "New attribute",
        placeholder="Name a new attribute, such as price",
        help="It adds an empty column to the table below. Type its values there, and apply the changes.",
        key=f"new-{data.key}",
        width=300,
    ).strip()
    attributes = {
        **db.attributes,
        **({new: np.full(len(db.items), np.nan)} if new and new not in db.attributes else {}),
    }
    if not attributes:
        return
    with st.form(f"attributes-{data.key}", border=False):
        edited = st.data_editor(
            pl.DataFrame({_ITEM: db.items, **{name: attribute_column(each) for name, each in attributes.items()}}),
            column_config={
                name: st.column_config.NumberColumn(format="%.10g")
                for name, each in attributes.items()
                if each.dtype != object
            },
            disabled=[_ITEM],
            **_TABLE,
        )
        applied = st.form_submit_button("Apply changes", type="primary", help=_APPLY_HELP)
    if applied:
        _apply(
            data,
            replace(db, attributes={}).with_attributes(
                {name: dict(zip(db.items, edited[name], strict=True)) for name in attributes}
            ),
        )


def _cells(db: Database) -> pl.DataFrame:
    """The long table that an export holds, with transactions named by text so that any new name can be typed."""
    return pl.read_parquet(formats.to_bytes(db, "parquet")).cast({"transaction": pl.String})


def _with_info_of(db: Database, changed: Database) -> Database:
    """The transactions that were there before keep their rows of `info`."""
    row_of = {label: row for row, label in enumerate(_cells(db)["transaction"].unique(maintain_order=True))}
    rows = pl.Series([row_of.get(changed.label(row)) for row in range(len(changed))], dtype=pl.UInt32)
    return replace(
        changed, transaction_info=db.info.select(pl.all().gather(rows)) if db.info.width else None, options={}
    )


def _apply(data: Dataset, db: Database) -> None:
    state.load(state.edited(data, db, data.title.removesuffix(" (edited)") + " (edited)"))
    st.rerun()
