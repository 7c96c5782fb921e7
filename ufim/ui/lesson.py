"""A lesson on a page: the player, its download, and the offer that stands in for a lesson too large to show."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from ufim.lessons.frames import PLAYER_CSS, PLAYER_HTML, PLAYER_JS, Lesson
from ufim.lessons.limits import LessonTooLarge, excerpt
from ufim.model.database import Database
from ufim.ui.lesson_data import offer_excerpt
from ufim.ui.running import remember
from ufim.ui.state import Dataset
from ufim.ui.text import say


def show_lesson(
    page: str,
    data: Dataset,
    question: Hashable,
    build: Callable[[], Lesson],
    room: Any,
    cut: Callable[[Database], Database] = excerpt,
) -> None:
    """Play the lesson that `build` makes from `data`, once for each `question`. Its download button goes in `room`.

    If it is too large, offer to teach from `cut(data.db)`, which `lesson_data.taught` returns from then on.
    """

    def attempt() -> Lesson | None:
        try:
            return build()
        except LessonTooLarge:
            return None

    lesson = remember(f"{page}-lesson", (data.db, question), attempt, keep=3)
    if lesson is None:
        say(str(LessonTooLarge()), "note")
        offer_excerpt(page, data, cut)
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
