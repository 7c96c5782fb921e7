"""A lesson on a page: the player, its download, and the offer that stands in for a lesson too large to show."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from ufim.figures.style import counted
from ufim.lessons.frames import PLAYER_CSS, PLAYER_HTML, PLAYER_JS, Lesson
from ufim.lessons.limits import LessonTooLarge, excerpt
from ufim.mining import mine
from ufim.model.database import Database
from ufim.ui.running import remember
from ufim.ui.state import Dataset
from ufim.ui.text import say

_ITEMSETS_IN_AN_EXCERPT = 10


def taught(data: Dataset, page: str, room: Any) -> Dataset:
    """The data, or the part of it that the visitor accepted to teach from. A button in `room` leads back."""
    key, part = st.session_state.get(f"{page}-excerpt", (None, None))
    if key != data.key:
        return data
    room.button(
        "Excerpt",
        icon=":material/close:",
        key=f"{page}-whole",
        on_click=st.session_state.pop,
        args=(f"{page}-excerpt",),
        help=f"The lesson shows {counted(len(part.db), 'early transaction')} and the "
        f"{counted(len(part.db.items), 'commonest item')}, at their own threshold. Click to go back to all the data.",
    )
    return part


def show_lesson(
    page: str,
    data: Dataset,
    question: Hashable,
    build: Callable[[], Lesson],
    room: Any,
    cut: Callable[[Database], Database] = excerpt,
) -> None:
    """Play the lesson that `build` makes from `data`, once for each `question`. Its download button goes in `room`.

    If it is too large, offer to teach from `cut(data.db)`, which `taught` returns from then on.
    """

    def attempt() -> Lesson | None:
        try:
            return build()
        except LessonTooLarge:
            return None

    lesson = remember(f"{page}-lesson", (data.db, question), attempt, keep=3)
    if lesson is None:
        _offer(page, data, cut)
        return
    room.download_button(
        "Lesson",
        lesson.to_html,
        f"ufim-{page}-lesson.html",
        "text/html",
        icon=":material/download:",
        key=f"{page}-download",
        on_click="ignore",
        help="Download this lesson as one HTML file. It plays in any browser, without ufim and without a network.",
    )
    play(lesson, page)


def play(lesson: Lesson, key: str) -> None:
    """The bare player. Stepping happens in the browser, and never reruns the page."""
    player = st.components.v2.component("ufim_player", html=PLAYER_HTML, css=PLAYER_CSS, js=PLAYER_JS)
    player(key=f"{key}-player", data=lesson.payload)


def _offer(page: str, data: Dataset, cut: Callable[[Database], Database]) -> None:
    say(str(LessonTooLarge()), "note")
    if st.session_state.get(f"{page}-excerpt", (None, None))[1] is not data:
        st.button(
            "Teach from the first transactions and the commonest items",
            type="primary",
            key=f"{page}-offer",
            on_click=lambda: st.session_state.update({f"{page}-excerpt": (data.key, _part(data, cut(data.db)))}),
            help="Only the lesson uses this excerpt. Your loaded data stays as it is.",
        )


def _part(data: Dataset, db: Database) -> Dataset:
    """The whole's threshold means nothing for a few transactions, so the part gets one that leaves some itemsets."""
    supports = mine(db, min_count=1e-9, max_len=3, algorithm="uf-growth").expected_support[:_ITEMSETS_IN_AN_EXCERPT]
    settings = {name: value for name, value in data.settings.items() if name not in ("min_support", "top")}
    return Dataset(
        db, f"{data.title} (excerpt)", settings | {"min_count": float(f"{0.9 * min(supports, default=1):.1g}")}
    )
