"""Run work for a page: once per visitor and question, with progress and Cancel when it takes long."""

import time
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
from ufim.model.progress import REPORT_SECONDS, Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.ui.text import say
from ufim.ui.visitors import belongings

Result = TypeVar("Result")

ITEMSET_LIMIT = 1_000_000
_QUIET_SECONDS = 0.4


def remember(slot: str, question: Hashable, work: Callable[[], Result], keep: int = 1) -> Result:
    """The result of quick work, computed once while `question` stays the same. A slot keeps its last `keep` answers.

    A `Database`, a `Query` and `Itemsets` can all be part of a question. A refusal is remembered like a result.
    """
    answers = belongings().setdefault("memo", {}).setdefault(slot, {})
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


def run(slot: str, question: Hashable, work: Callable[[Progress], Result], keep: int = 1) -> Result:
    """`remember`, for work that reports progress. After Cancel, the page ends here with an offer to start again.

    Call it in the page's body: inside a fragment or a cached function, Streamlit cannot interrupt it.
    """
    cancelled = belongings().setdefault("memo", {}).setdefault("cancelled", {})
    place = st.empty()
    if slot in cancelled and cancelled[slot] == question:
        with place.container(horizontal=True, vertical_alignment="center"):
            say("Cancelled. Change a setting, or start again.", "note")
            st.button("Start again", key=f"again-{slot}", on_click=cancelled.pop, args=(slot, None))
        st.stop()
    cancelled.pop(slot, None)
    bar = _Bar(place, slot, lambda: cancelled.update({slot: question}))
    try:
        return remember(slot, question, lambda: work(bar.report), keep)
    finally:
        if bar.row is not None:
            place.empty()


def mined(db: Database, keywords: Mapping[str, Any], slot: str = "mined") -> Itemsets:
    """`ufim.mine(db, **keywords)` for a page, within the explorer's limit. Two results on one page need two slots."""
    algorithm = keywords.get("algorithm", "auto")
    query = Query(**{name: value for name, value in keywords.items() if name != "algorithm"}, limit=ITEMSET_LIMIT)
    return run(slot, (db, query, algorithm), lambda progress: answer(Task(db, query), algorithm, progress), keep=2)


def reporting(found: Itemsets, progress: Progress) -> Itemsets:
    """The same result, whose probabilities report to `progress` while they are computed, and so can be cancelled."""

    def measure(some: Itemsets) -> tuple[Floats, Ints]:
        from ufim.engine import probabilities

        return probabilities(some, progress)

    return replace(found, measure=measure)


class _Bar:
    """Progress that appears only once the work has proved slow. Each drawing lets Streamlit stop the run."""

    def __init__(self, place: Any, slot: str, cancel: Callable[[], None]) -> None:
        self.place, self.slot, self.cancel = place, slot, cancel
        self.due = time.monotonic() + _QUIET_SECONDS
        self.row: Any = None

    def report(self, share: float, doing: str) -> None:
        if time.monotonic() < self.due:
            return
        if self.row is None:
            self.row = self.place.container(horizontal=True, vertical_alignment="center", border=True)
            self.words, self.bar = self.row.container(width=420).empty(), self.row.container().empty()
            self.row.button("Cancel", key=f"cancel-{self.slot}", on_click=self.cancel, icon=":material/close:")
        self.words.text(doing)
        self.bar.progress(min(max(float(share), 0.0), 1.0))
        self.due = time.monotonic() + REPORT_SECONDS
