"""The Python and the shell command that give what a page shows."""

import shlex
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import streamlit as st

from ufim.model.query import Query
from ufim.ui.state import Dataset
from ufim.ui.widgets.downloads import data_downloads

_DEFAULTS = {each.name: each.default for each in fields(Query)} | {"algorithm": "auto", "where": ""}


def show_equivalent(
    toolbar: Any, data: Dataset, keywords: Mapping[str, Any], command: str = "mine", python: str | None = None
) -> None:
    """A "Python and shell" button in `toolbar`. `keywords` become the flags of `ufim COMMAND`.

    `python` is the code that follows `db = ufim.read(...)`; by default, a call of `ufim.mine` with the keywords.
    """
    help = "The code and the command that give what is shown here."
    with toolbar.popover("Python and shell", icon=":material/code:", key=f"equivalent-{command}", help=help):
        python = python or f"found = ufim.mine(db, {arguments(keywords)})\nprint(found)"
        st.code(f"import ufim\n\n{reading_code(data)}\n{python}", wrap_lines=True, width=620)
        st.code(shell_command(data, keywords, command), "bash", wrap_lines=True, width=620)
        if data.source is None:
            st.caption("This data is not a file of yours, so save it first:")
            data_downloads(data, f"equivalent-{command}")


def arguments(keywords: Mapping[str, Any]) -> str:
    """
    >>> arguments({"min_count": 1.5, "maximal": False, "include": ["a"]})
    "min_count=1.5, include=['a']"
    """
    return ", ".join(f"{name}={value!r}" for name, value in _given(keywords).items())


def reading_code(data: Dataset) -> str:
    path, options = _reading(data)
    return f"db = ufim.read({', '.join(filter(None, [repr(path), arguments(options)]))})"


def shell_command(data: Dataset, keywords: Mapping[str, Any], command: str) -> str:
    path, options = _reading(data)
    words = ["ufim", command, f"./{path}" if path.startswith("-") else path]
    for name, value in _given({**options, **keywords}).items():
        flag = "--" + name.replace("_", "-")
        for each in value if isinstance(value, list | tuple) else [value]:
            words += [flag] if each is True else [flag, str(each)]
    return shlex.join(words)


def _reading(data: Dataset) -> tuple[str, dict[str, Any]]:
    saved = {"path": "data.csv", "attributes": "attributes.csv" if data.db.attributes else None}
    options: dict[str, Any] = dict(data.source or saved)
    return options.pop("path"), options


def _given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value not in (None, [], (), _DEFAULTS.get(name))}
