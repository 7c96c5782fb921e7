"""A lesson on a page: the player, its download, and the offer that stands in for a lesson too large to show."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from ufim.lessons.frames import PLAYER_CSS, PLAYER_HTML, PLAYER_JS, Lesson
from ufim.lessons.limits import LessonTooLarge, excerpt
from ufim.model.database import Database
from ufim.model.progress import Progress
from ufim.ui.jobs import run_job
from ufim.ui.state import Dataset
from ufim.ui.widgets.downloads import save_button
from ufim.ui.widgets.lesson_data import offer_excerpt
from ufim.ui.widgets.text import say


def show_lesson(
    page: str,
    data: Dataset,
    question: Hashable,
    build: Callable[[Progress], Lesson],
    toolbar: Any,
    cut: Callable[[Database], Database] = excerpt,
) -> None:
    """Play the lesson that `build` makes from `data`, once for each `question`. Its download button goes in `toolbar`.

    If it is too large, offer to teach from `cut(data.db)`, which `lesson_data.taught` returns from then on.
    """

    def attempt(progress: Progress) -> Lesson | None:
        progress(0, "Preparing the lesson")
        try:
            return build(progress)
        except LessonTooLarge:
            return None

    lesson = run_job(f"{page}-lesson", (data.db, question), attempt, keep=3)
    if lesson is None:
        say(str(LessonTooLarge()), "note")
        offer_excerpt(page, data, cut)
        return
    with toolbar:
        help = "Download this lesson as one HTML file. It plays in any browser, without ufim and without a network."
        save_button("Lesson", lesson.to_html, f"ufim-{page}-lesson.html", page, help, icon=":material/download:")
    # Stepping happens in the browser, and never reruns the page.
    player = st.components.v2.component("ufim_player", html=PLAYER_HTML, css=PLAYER_CSS, js=PLAYER_JS)
    player(key=f"{page}-player", data=lesson.payload)
