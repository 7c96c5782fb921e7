"""What an attribute can do beyond constraints: name the items, group exclusive ones, or stand in for them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from ufim.model.database import ORIGINAL_NAME, Database
from ufim.model.words import counted
from ufim.ui import state
from ufim.ui.widgets.text import say


def item_roles(data: state.Dataset) -> None:
    db, source = data.db, data.source
    names = [name for name in db.attributes if name != ORIGINAL_NAME]
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        shown_by = _choice(data, "Show items by", ["item"] * (ORIGINAL_NAME in db.attributes) + names, "Its own name")
        exclusive = _choice(
            data, "Never together if equal in", names + [""] * bool(db.exclusive), "Nothing: all are independent"
        )
        category = _choice(data, "Replace items by", names)
        if db.exclusive:
            say(f"{counted(len(db.exclusive), 'group')} of items that never occur together.", "quiet")
    if shown_by is not None:
        _load(data, db.named_by(shown_by), source and {**source, "name_by": shown_by})
    if exclusive is not None:
        _load(data, db.with_exclusive(exclusive), source and {**source, "exclusive": exclusive or False})
    if category is not None:
        whole = replace(data, title=f"{data.title} by {category}", upload=None, attribute_tables=())
        _load(whole, db.rollup(category), None)


def _choice(data: state.Dataset, label: str, names: list[str], without: str = "") -> str | None:
    """A choice gives other data, for which the box is empty again."""
    return st.selectbox(
        label,
        names,
        None,
        lambda name: without if name in ("", "item") else name,
        placeholder="Choose an attribute",
        key=f"role-{label}-{data.key}",
        width=200,
    )


def _load(data: state.Dataset, db: Database, source: Mapping[str, Any] | None) -> None:
    changed = state.edited(data, db, data.title)
    if changed.key != data.key:
        state.load(replace(changed, source=source, upload=data.upload, attribute_tables=data.attribute_tables))
        st.rerun()
