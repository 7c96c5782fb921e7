"""Run work for a page: once per visitor and question, with progress and Cancel when it takes long."""

from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from ufim.mining import answer
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.ui.server.background import run_in_background
from ufim.ui.server.sessions import visitor
from ufim.ui.widgets.messages import Cancelled
from ufim.ui.widgets.text import say

Result = TypeVar("Result")

ITEMSET_LIMIT = 1_000_000
_LARGE_CELLS = 1_000_000


def cached(slot: str, question: Hashable, work: Callable[[], Result], keep: int = 1) -> Result:
    """The result of quick work, computed once while `question` stays the same. A slot keeps its last `keep` answers.

    A `Database`, a `Query` and `Itemsets` can all be part of a question. A refusal is remembered like a result.
    """
    answers = _memo(slot)
    if question in answers:
        outcome = answers.pop(question)
    else:
        try:
            outcome = work()
        except UfimError as refusal:
            # A copy has no traceback, which would keep the abandoned work in memory.
            outcome = copy(refusal)
    answers[question] = outcome
    for oldest in list(answers)[:-keep]:
        del answers[oldest]
    if isinstance(outcome, UfimError):
        raise copy(outcome)
    return outcome


def run_job(slot: str, question: Hashable, work: Callable[[Progress], Result], keep: int = 1) -> Result:
    """`cached`, for work that may take long. It runs on another thread, so it must not call Streamlit.

    After Cancel, the enclosing `plain_errors` ends here, with an offer to start again. Call this in the page's body:
    inside a fragment or a cached function, Streamlit cannot interrupt it.
    """
    placeholder = st.empty()
    if _memo("cancelled").get(slot) == question:
        with placeholder.container(horizontal=True, vertical_alignment="center"):
            say("Cancelled. Change a setting, or start again.", "note")
            help = "Do the cancelled work, from its beginning."
            st.button("Start again", key=f"again-{slot}", on_click=_resume, args=(slot,), help=help)
        raise Cancelled
    _resume(slot)
    _memo("started")[slot] = question
    bar = _ProgressBar(placeholder, slot)
    try:
        return cached(slot, question, lambda: run_in_background(work, bar.show), keep)
    finally:
        if bar.row is not None:
            placeholder.empty()


def is_large(db: Database) -> bool:
    """Whether mining it, or writing it out, is more than a moment's work."""
    return len(db.item_ids) > _LARGE_CELLS


def confirmed(slot: str, db: Database, question: Hashable, cost: str) -> bool:
    """Whether a view may start its work. On large data that takes a click for each question, so tabs open at once."""
    return asked_for(slot, question, f"The data is large, so this waits until you ask. {cost}", wait=is_large(db))


def asked_for(slot: str, question: Hashable, note: str, *, wait: bool = True, keep: int = 1) -> bool:
    """Whether "Run it" has been pressed for this question, as one of the slot's last `keep`."""
    placeholder, asked = st.empty(), _memo("asked").setdefault(slot, [])
    if wait and question not in asked:
        with placeholder.container(horizontal=True, vertical_alignment="center"):
            say(note, "note")
            if not st.button("Run it", type="primary", key=f"ask-{slot}"):
                return False
        asked[:] = [*asked, question][-keep:]
        placeholder.empty()
    return True


def cached_mine(db: Database, keywords: Mapping[str, Any], slot: str = "mined") -> Itemsets:
    """`ufim.mine(db, **keywords)` for a page, within the explorer's limit. Two results on one page need two slots."""
    algorithm = keywords.get("algorithm", "auto")
    query = Query(**{name: value for name, value in keywords.items() if name != "algorithm"}, limit=ITEMSET_LIMIT)
    return run_job(slot, (db, query, algorithm), lambda progress: answer(Task(db, query), algorithm, progress), keep=2)


def with_progress(found: Itemsets, progress: Progress) -> Itemsets:
    """The same result, whose probabilities report to `progress` while they are computed, and so can be cancelled."""

    def measure(some: Itemsets) -> tuple[Floats, Ints]:
        from ufim.engine import probabilities

        return probabilities(some, progress)

    return replace(found, measure=measure)


def _memo(name: str) -> dict[Any, Any]:
    """One named part of the visitor's cache, which is cleared when they load other data."""
    return visitor().cache.setdefault(name, {})


def _cancel(slot: str) -> None:
    _memo("cancelled")[slot] = _memo("started").get(slot)


def _resume(slot: str) -> None:
    _memo("cancelled").pop(slot, None)


class _ProgressBar:
    """Progress, with Cancel. Streamlit can stop the script only while this draws."""

    def __init__(self, placeholder: Any, slot: str) -> None:
        self.placeholder, self.slot = placeholder, slot
        self.row: Any = None

    def show(self, share: float, doing: str) -> None:
        if self.row is None:
            self.row = self.placeholder.container(horizontal=True, vertical_alignment="center", wrap=False, border=True)
            report = self.row.container(gap="xxsmall")
            self.label, self.bar = report.empty(), report.empty()
            self.row.button(
                "Cancel",
                icon=":material/close:",
                key=f"cancel-{self.slot}",
                on_click=_cancel,
                args=(self.slot,),
                help="Stop this work. Your data and settings stay.",
            )
        self.label.text(doing)
        self.bar.progress(share)
