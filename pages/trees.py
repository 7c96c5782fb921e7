"""Step through the construction of a UF-tree and the mining of its projected trees."""

from functools import partial
from pkgutil import resolve_name

from ufim.lessons.what_if import what_if_lesson
from ufim.textbook.registry import Family, with_lessons
from ufim.ui.state import current
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.example_picker import choose_data
from ufim.ui.widgets.lesson import show_lesson
from ufim.ui.widgets.lesson_data import errata, probability_picker, taught
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import view_switch
from ufim.ui.widgets.threshold import minsup, reset_button
from ufim.ui.widgets.typed_table import table_editor

EXAMPLES = [f"example-{number}" for number in ("3.1", "3.2", "2.1", "4.1", "4.3")]
ALGORITHMS = {each.title: each for each in with_lessons(Family.EXPECTED_SUPPORT)}
WHAT_IF = "What if"
MEANINGS = {title: each.summary for title, each in ALGORITHMS.items()}
MEANINGS[WHAT_IF] = "Rounds the probabilities, and shows how the tree and the answer change."

top = header("Trees", "Step with → and ←. Drag any number with a dotted line.")
page = current().trees
chosen = choose_data(EXAMPLES, page, top)
name, toolbar = view_switch(page, MEANINGS)
algorithm = ALGORITHMS.get(name)
data = taught(chosen, toolbar)
table_editor(page, data, toolbar)
shown = probability_picker(data, toolbar) if algorithm else data
count = minsup(data, toolbar)
reset_button(data, top)
show_equivalent(top, shown, {"min_count": count, "algorithm": algorithm.name if algorithm else "uf-growth"})
teach = resolve_name(str(algorithm.lesson)) if algorithm else what_if_lesson
lesson = partial(teach, shown.db, min_count=count, notes=errata(shown))
show_lesson("trees", data, (name, shown.db, count), lambda _: lesson(), toolbar)
