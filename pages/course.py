"""The course, a chapter at a time, with its offline file and homework."""

from urllib.parse import parse_qs

import streamlit as st

from ufim.lessons.course import COURSE_CSS, COURSE_HTML, COURSE_JS, chapter_payload, course_html
from ufim.ui.state import current
from ufim.ui.state.tab import Link
from ufim.ui.views.course.homework import homework_button
from ufim.ui.widgets.downloads import save_button
from ufim.ui.widgets.page import header
from ufim.ui.widgets.share import go_to

top = header("Course", "Nine chapters of about ten minutes, for anyone who knows Apriori.")
page = current().course
homework_button(page, top)
with top:
    help = "All chapters in one HTML file, for a course site. It plays without ufim and without a network."
    save_button("Offline file", course_html, "course.html", "course", help, icon=":material/download:")

chapter = chapter_payload(page.chapter)
reader = st.components.v2.component("ufim_course", html=COURSE_HTML, css=COURSE_CSS, js=COURSE_JS)
events = reader(key="chapter", data=chapter, on_chapter_change=lambda: None, on_followed_change=lambda: None)
if events.chapter:
    page.chapter = events.chapter
    st.rerun()
if events.followed:
    name, _, query = chapter["link"].partition("?")
    go_to(Link(name, parse_qs(query)))
