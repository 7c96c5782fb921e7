"""The Homework button: names in, a zip out."""

from typing import Any

import streamlit as st

from ufim.lessons.handouts.homework import homework, students_in, zipped
from ufim.lessons.handouts.topics import TOPICS
from ufim.model.words import counted
from ufim.ui.jobs import run_job
from ufim.ui.state import bind
from ufim.ui.state.fields import CoursePage
from ufim.ui.widgets.downloads import save_button
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.text import say


def homework_button(page: CoursePage, toolbar: Any) -> None:
    menu = toolbar.popover("Homework", icon=":material/assignment:", key="homework")
    with menu.container(width=340), plain_errors():
        topic = st.selectbox(
            "Topic", TOPICS, format_func=lambda name: TOPICS[name].title, **bind(page, "topic", among=TOPICS)
        )
        # The names and the seed stay out of the address, as a link goes to the students.
        with st.form("students", border=False):
            names = students_in(st.text_area("Students, one on each line", key="student-names"))
            seed = st.number_input("Seed: another gives other data", 0, 10**9, key="homework-seed")
            is_asked = st.form_submit_button("Set the homework", width="stretch")
        if names or is_asked:
            content = run_job(
                "homework", (*names, topic, seed), lambda progress: zipped(homework(names, topic, seed, progress))
            )
            say(f"A sheet, its data and a key for {counted(len(names), 'student')}.", "quiet")
            help = "The keys are in a folder of their own."
            save_button(
                "Save the zip",
                lambda: content,
                f"homework-{topic}.zip",
                "course",
                help,
                type="primary",
                width="stretch",
            )
