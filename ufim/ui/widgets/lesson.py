"""A lesson on a page: the player, its downloads, and the offer that stands in for a lesson too large to show."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from ufim.lessons.handouts.worked import worked_solution
from ufim.lessons.stage.lesson import PLAYER_CSS, PLAYER_HTML, PLAYER_JS, Lesson
from ufim.lessons.stage.limits import LessonTooLarge
from ufim.model.progress import Progress
from ufim.reports.recipe import file_stem
from ufim.textbook.registry import Algorithm
from ufim.ui.jobs import run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.state.address import write_address
from ufim.ui.state.fields import ExamplePage
from ufim.ui.widgets.downloads import save_button
from ufim.ui.widgets.lesson_data import apply_drag, offer_excerpt
from ufim.ui.widgets.text import say


def lesson_picker(titles: Sequence[str], page: ExamplePage, toolbar: Any, default: str) -> str:
    binding = bind(page, "lesson", default, among=titles)
    title: str = toolbar.selectbox("Lesson on", titles, label_visibility="collapsed", width=150, **binding)
    return title


def algorithm_picker(algorithms: Sequence[Algorithm], page: ExamplePage, toolbar: Any) -> Algorithm:
    """One of the algorithms that have a lesson on this page. It opens on the last, which the others lead up to."""
    by_title = {each.title: each for each in algorithms}
    return by_title[lesson_picker(list(by_title), page, toolbar, algorithms[-1].title)]


def show_lesson(
    page: str,
    data: Dataset,
    question: tuple[Hashable, ...],
    build: Callable[[Progress], Lesson],
    toolbar: Any,
    on_drag: Callable[[str, float], None] | None = None,
) -> None:
    """Play the lesson that `build` makes from `data`, once for each `question`. Its downloads go in `toolbar`.

    A value that is dragged in the player changes `data`, or goes to `on_drag`. The lesson stays at its place
    for as long as the first part of `question`, which names it, stays the same.
    If it is too large, offer to teach from an excerpt, which `lesson_data.taught` returns from then on.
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
        offer_excerpt(data)
        return
    _downloads(lesson, file_stem(data.name, lesson.title), page, toolbar)
    # Stepping happens in the browser, and never reruns the page.
    player = st.components.v2.component("ufim_player", html=PLAYER_HTML, css=PLAYER_CSS, js=PLAYER_JS)
    options = {"place": f"{page} {data.key} {question[0]}", "address": "step", "fill": True}
    write_address()  # A new address has no step, and must not come after the player has read or written one.
    events = player(key=f"{page}-player", data=lesson.payload | options, on_dragged_change=lambda: None)
    if events.dragged:
        (on_drag or partial(apply_drag, data))(events.dragged["name"], float(events.dragged["value"]))
        st.rerun()


def _downloads(lesson: Lesson, stem: str, page: str, toolbar: Any) -> None:
    files: dict[str, tuple[str, Callable[[], str], str]] = {
        "Lesson to play": ("", lesson.to_html, "It plays in any browser, without ufim and without a network."),
        "Worked solution": ("-solution", partial(worked_solution, lesson), "A page to print, or to save as a PDF."),
        "Blank worksheet": ("-worksheet", partial(worked_solution, lesson, blank=True), "The data, and room to write."),
    }
    with toolbar.popover("Download", icon=":material/download:", key=f"{page}-save"):
        for label, (ending, write, help) in files.items():
            save_button(label, write, f"{stem}{ending}.html", page, help, width="stretch")
