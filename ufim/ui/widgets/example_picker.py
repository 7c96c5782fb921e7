"""The choice between a worked example, the visitor's own data and a typed table."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from ufim.model.database import Database
from ufim.samples import SAMPLES
from ufim.ui.state import Dataset, bind, current, example, loaded
from ufim.ui.state.address import typed_key
from ufim.ui.state.datasets import original
from ufim.ui.state.fields import FIRST_SAMPLE, ExamplePage
from ufim.ui.state.tab import this_tab
from ufim.ui.widgets.switch import switch, with_help
from ufim.ui.widgets.text import say
from ufim.ui.widgets.typed_table import typed_table

EXAMPLE: Final = "Example"
MINE: Final = "My data"
TYPED: Final = "Typed table"


def has_own_data() -> bool:
    key = current().loaded
    return key != FIRST_SAMPLE and original(key) is not None


def choose_data(
    keys: Sequence[str],
    page: ExamplePage,
    toolbar: Any,
    unfit: Callable[[Database], str | None] = lambda db: None,
    *,
    analyses: bool = False,
) -> Dataset:
    """The switch and the example picker, drawn in `toolbar`. They never replace the loaded data.

    A view that `analyses` opens on the visitor's own data, and a lesson on an example.
    `unfit` says what the loaded data lacks for this view, if anything; the page then says so and shows the example.
    """
    tab, usual = this_tab(), MINE if analyses and has_own_data() else EXAMPLE
    if tab.opened_link and tab.page in tab.state.shown:
        _follow_link(tab.state.shown[tab.page], keys, page, usual)
    source = switch(toolbar, "Data", [EXAMPLE, MINE, *[TYPED] * bool(page.table)], page, "source", usual)
    data = typed_table(page) if source == TYPED else None
    if source == MINE:
        if lack := unfit(loaded().db):
            say(f"{lack} An example is shown instead.", "warning")
        else:
            data = loaded()
    data = data or _pick_example(keys, page, toolbar)
    current().shown[tab.page] = data.key
    return data


def _follow_link(key: str, examples: Sequence[str], page: ExamplePage, usual: str) -> None:
    """Set the switch so that it gives this data. It is left alone if it does already, as after a reload."""
    source = page.source or usual
    if key == typed_key(this_tab().page):
        page.source = TYPED
    elif key not in examples:
        current().loaded, page.source = key, page.source if source == MINE else MINE
    elif source != MINE or key != current().loaded:
        page.example, page.source = key, page.source if source == EXAMPLE else EXAMPLE


def _pick_example(keys: Sequence[str], page: ExamplePage, toolbar: Any) -> Dataset:
    key = page.example if page.example and page.example in keys else keys[0]
    with_help(toolbar, SAMPLES[key].story).selectbox(
        "Example",
        keys,
        format_func=lambda key: SAMPLES[key].title,
        label_visibility="collapsed",
        width=300,
        **bind(page, "example", shown=key),
    )
    return example(key)
