"""The Python and the shell command that give what a page shows."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from ufim.reports.recipe import Recipe
from ufim.ui.state import Dataset
from ufim.ui.widgets.downloads import data_downloads, source_of


def show_equivalent(
    toolbar: Any, data: Dataset, flags: Mapping[str, Any], command: str | None = "mine", python: str | None = None
) -> None:
    """A "Python and shell" button in `toolbar`. The arguments after `data` are those of `Recipe`."""
    recipe = Recipe(source_of(data), flags, command, python)
    with toolbar.popover("Python and shell" if command else "Python", icon=":material/code:", key=f"code-{command}"):
        st.code(recipe.python(), wrap_lines=True, width=620)
        if shell := recipe.shell():
            st.code(shell, "bash", wrap_lines=True, width=620)
        if data.source is None:
            st.caption("This data is not a file of yours, so save it first:")
            data_downloads(data, f"code-{command}")
