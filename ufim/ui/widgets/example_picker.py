"""The choice between a worked example and the visitor's own data."""

from collections.abc import Callable, Sequence
from typing import Any

from ufim.model.database import Database
from ufim.samples import SAMPLES
from ufim.ui.state import Dataset, example, loaded
from ufim.ui.widgets.switch import switch, with_help
from ufim.ui.widgets.text import say

_SOURCES = {
    "Example": "a worked example with its own settings. Your data stays loaded.",
    "My data": "what is loaded on the Data page.",
}


def choose_data(
    keys: Sequence[str], page: str, toolbar: Any, unfit: Callable[[Database], str | None] = lambda db: None
) -> Dataset:
    """A lesson's "Example / My data" switch and example picker, drawn in `toolbar`. It never replaces the loaded data.

    `unfit` says what the loaded data lacks for this lesson, if anything; the page then says so and shows the example.
    """
    if switch(toolbar, "Data to teach from", _SOURCES, f"{page}-source") == "My data":
        lack = unfit(loaded().db)
        if lack is None:
            return loaded()
        say(f"{lack} An example is shown instead.", "warning")
    stories = "\n".join(f"- **{SAMPLES[key].title}.** {SAMPLES[key].story}" for key in keys)
    key = with_help(toolbar, stories).selectbox(
        "Example",
        keys,
        format_func=lambda key: SAMPLES[key].title,
        key=f"{page}-example",
        persist_state="session",
        label_visibility="collapsed",
        width=300,
    )
    return example(key)
