"""A preview of an upload. Above each column of a table stands its role, which can be changed there."""

from html import escape
from typing import Any

import streamlit as st

from ufim.formats import Options, Recognised
from ufim.formats.options import LINE_FORMATS, WIDE_FORMATS
from ufim.formats.values import texts
from ufim.ui.state.upload import Upload
from ufim.ui.views.data.upload import set_pending
from ufim.ui.widgets.text import say

_COLUMNS_SHOWN, _ROWS_SHOWN = 24, 5
_SEVERAL = ("transaction", "batch", "item_columns", "info_columns")
_SHARED = {"Transaction": ("transaction",), "Time": ("batch",), "Id and time": ("transaction", "batch")}
_LONG = _SHARED | {
    "Item": ("item",),
    "Probability": ("probability",),
    "Items, with probabilities": ("item", "probability"),
    "Quantity": ("quantity",),
    "Attribute": ("item_columns",),
    "Other": (),
}
_WIDE = _SHARED | {"Item": (), "Other": ("info_columns",)}


def preview_with_roles(upload: Upload, seen: Recognised, options: Options) -> None:
    if not seen.is_table or options.format in LINE_FORMATS:
        lines = seen.preview.head(_ROWS_SHOWN).iter_rows()
        st.html(cells_html("The first lines", [" | ".join(str(each or "") for each in line) for line in lines]))
        return
    labels = _WIDE if options.format in WIDE_FORMATS else _LONG
    names = seen.preview.columns
    shown = [name for at, name in enumerate(names) if at < _COLUMNS_SHOWN or not options.without_role([name])]
    with st.container(horizontal=True, wrap=False, gap="xxsmall", key="roles"):
        for name in shown:
            own = tuple(role for role, columns in options.roles.items() if name in columns)
            label = next((label for label, roles in labels.items() if roles == own), "Other")
            with st.container(width=142, gap="xxsmall"):
                key = f"role-{upload.key}-{names.index(name)}"
                st.selectbox(
                    f"Role of column {names.index(name) + 1}",
                    list(labels),
                    list(labels).index(label),
                    key=key,
                    label_visibility="collapsed",
                    on_change=_change_role,
                    args=(upload, options, name, key, labels),
                )
                st.html(cells_html(name, texts(seen.preview[name].head(_ROWS_SHOWN)).fill_null("").to_list()))
    if len(shown) < len(names):
        others = "items" if labels is _WIDE else "other columns"
        say(f"The {len(names) - len(shown):,} columns that follow are {others}.", "quiet")


def cells_html(heading: str, cells: list[str]) -> str:
    rows = "".join(f'<div title="{escape(cell[:300])}">{escape(cell[:300]) or "&nbsp;"}</div>' for cell in cells)
    return f'<div class="ufim-column"><b title="{escape(heading)}">{escape(heading)}</b>{rows}</div>'


def _change_role(upload: Upload, options: Options, name: str, key: str, labels: dict[str, tuple[str, ...]]) -> None:
    """The column gives up its roles and takes the new ones. A role for one column leaves its former holder."""
    new, changes = labels[st.session_state[key]], dict[str, Any]()
    for role in dict.fromkeys([*options.roles, *new]):
        others = [each for each in options.roles.get(role, ()) if each != name]
        if role in _SEVERAL:
            columns = others + [name] * (role in new)
            changes[role] = columns or (None if role == "transaction" and labels is _LONG else "")
        else:
            changes[role] = name if role in new else others[0] if others else None if role == "item" else ""
    set_pending(upload.with_options(format=options.format or "long", **changes))
