"""One browser tab: its state, and what it has yet to tell its visitor."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ufim.ui.server.browsers import Browser, last_state
from ufim.ui.server.sessions import visitor
from ufim.ui.state.fields import State
from ufim.ui.state.upload import Upload

Parameters = dict[str, list[str]]


class Link(NamedTuple):
    page: str
    parameters: Parameters


@dataclass
class Tab:
    browser: Browser
    state: State
    page: str = ""
    is_new: bool = True
    opened_link: bool = False
    """Whether this run took its state from a link."""
    next_link: Link | None = None
    """One to open on the next run."""
    waiting_link: Link | None = None
    """One whose data this browser does not have."""
    loaded_before_link: str = ""
    unusable: list[str] = field(default_factory=list)
    """What a link or a workspace asked for in vain."""
    pending_upload: Upload | None = None
    """One that has not yet been read without error."""
    uploads_taken: int = 0
    attribute_tables: dict[str, Upload] = field(default_factory=dict)


def this_tab() -> Tab:
    """A new tab, or a reloaded one, starts from a copy of the state that its browser last used."""
    session = visitor()
    if session.tab is None:
        session.tab = Tab(session.browser, (last_state(session.browser) or State()).model_copy(deep=True))
    tab: Tab = session.tab
    tab.browser = session.browser  # It is a new one if this tab was cut off for longer than data is held.
    return tab


def current() -> State:
    return this_tab().state
