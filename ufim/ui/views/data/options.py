"""The controls for the reading options that name no column."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from ufim.formats import Options, Recognised
from ufim.formats.options import LINE_FORMATS, ROLES, WIDE_FORMATS
from ufim.ui.state.upload import Upload
from ufim.ui.views.data.upload import set_pending
from ufim.ui.widgets.messages import LABELS

ENCODINGS = {"utf-8": "UTF-8", "cp1252": "cp1252 (Western)", "utf-16": "UTF-16", "cp1250": "cp1250 (Central European)"}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Space", "|": "Bar"}
_COUNTS = {count: str(count) for count in range(10)}
_VALUES: dict[str, Mapping[Any, str]] = {
    "format": {
        "long": "Long table",
        "wide": "Wide table",
        "counts": "Table of counts",
        "categories": "Table of categories",
        "baskets": "Certain baskets",
        "pairs": "a:0.9 b:0.8",
        "split": "a b:0.9 0.8",
    },
    "every": {"10min": "10 minutes", "1h": "Hour", "1d": "Day", "1w": "Week", "1mo": "Month"},
    "repeats": {"max": "Highest", "noisy-or": "Noisy-or"},
    "ids": {"shared": "One transaction", "per-file": "Two transactions"},
    "percent": {False: "From 0 to 1", True: "Percentages"},
    "exclusive": {"all": "One classifier's classes", False: "Independent"},
    "empty_rows": {"keep": "Are transactions", "skip": "Mean nothing"},
    "day_first": {True: "Day first", False: "Month first"},
    "decimal": {".": "Point", ",": "Comma"},
    "separator": _SEPARATORS,
    "item_separator": {"": "One item in each"} | _SEPARATORS,
    "skip": _COUNTS,
    "header": {True: "Yes", False: "No"},
    "comment": {"": "None", "#": "#", "%": "%", "//": "//"},
    "id_columns": _COUNTS,
    "encoding": ENCODINGS,
}
_CAN_BE_TYPED = ("every", "separator", "item_separator", "skip", "comment", "encoding")
_DEFAULTS = {"every": "None", "repeats": "Highest", "percent": "From 0 to 1", "encoding": "UTF-8"}
_HELP = {
    "every": "Rows in one such period, and with the same Transaction columns, are one transaction. Type any, like 6h.",
    "repeats": "For an item that a transaction has twice. Noisy-or is 1 − (1 − p)(1 − q).",
}


def option_controls(upload: Upload, seen: Recognised | None, options: Options, expanded: bool = False) -> None:
    """An empty box shows what was detected."""
    values: dict[str, Mapping[Any, str]] = _VALUES | {"sheet": {name: name for name in seen.sheets} if seen else {}}
    with st.expander("Reading options", expanded, key=f"reading-options-{expanded}"):
        with st.container(horizontal=True, gap="xsmall"):
            for name in _applicable(upload, seen, options):
                detected = options.keywords().get(name)
                shown = ", ".join(detected) if isinstance(detected, list) else values[name].get(detected, detected)
                given = upload.given.get(name)
                choices = list(dict.fromkeys([*values[name], *[given] * (given is not None)]))
                st.selectbox(
                    LABELS[name],
                    choices,
                    None if given is None else choices.index(given),
                    lambda each, name=name: values[name].get(each, str(each)),
                    placeholder=_DEFAULTS.get(name, "Detect") if shown is None else str(shown),
                    accept_new_options=name in _CAN_BE_TYPED,
                    help=_HELP.get(name),
                    width=165,
                    **_binding(upload, name),
                )
        example = "confidence >= 0.3 and species not in ('Engine', 'Gun')"
        st.text_input(LABELS["rows"], upload.given.get("rows", ""), placeholder=example, **_binding(upload, "rows"))


def _applicable(upload: Upload, seen: Recognised | None, options: Options) -> list[str]:
    is_text = seen is None or not seen.is_table or options.separator is not None
    is_table = options.format not in LINE_FORMATS
    applies = {
        "format": True,
        "every": True,
        "repeats": True,
        "ids": len(upload.files) > 1,
        "percent": is_table,
        "exclusive": options.format == "wide",
        "empty_rows": options.format in WIDE_FORMATS,
        "day_first": True,
        "decimal": bool(options.item_columns),
        "item_separator": options.format == "long",
        "sheet": bool(seen and seen.sheets),
        **dict.fromkeys(("separator", "skip", "header", "comment", "encoding"), is_text),
        "id_columns": not is_table,
    }
    return [name for name, is_on in applies.items() if is_on or name in upload.given]


def _binding(upload: Upload, name: str) -> dict[str, Any]:
    key = f"{name}-{upload.key}"

    def change() -> None:
        value = st.session_state[key]
        if name == "skip" and str(value).isdecimal():
            value = int(value)
        # Another format or layout has other columns.
        dropped = dict.fromkeys(ROLES) if name in ("format", "separator", "skip", "header", "sheet") else {}
        set_pending(upload.with_options(**dropped, **{name: None if (name, value) == ("rows", "") else value}))

    return {"key": key, "on_change": change}
