"""Step through the construction of a UF-tree and the mining of its projected trees."""

from functools import partial

from ufim.lessons.apriori import apriori_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.what_if import what_if_lesson
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.example_picker import choose_data
from ufim.ui.widgets.lesson import show_lesson
from ufim.ui.widgets.lesson_data import errata, probability_picker, table_editor, taught
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import view_switch
from ufim.ui.widgets.threshold import minsup

EXAMPLES = [f"example-{number}" for number in ("3.1", "3.2", "2.1", "4.1", "4.3")]
LESSONS = {"UF-growth": growth_lesson, "U-Apriori": apriori_lesson, "What if": what_if_lesson}
MEANINGS = {
    "UF-growth": "build a tree of the transactions, and mine it.",
    "U-Apriori": "count candidates instead, level by level.",
    "What if": "change the probabilities, and see the tree and the answer change.",
}

top = header("Trees", "Step with → and ←, or play with Space.")
chosen = choose_data(EXAMPLES, "trees", top)
name, toolbar = view_switch("trees", MEANINGS)
data = taught(chosen, "trees", toolbar)
table_editor("trees", chosen, toolbar)
shown = data if name == "What if" else probability_picker(data, toolbar)
count = minsup(data, toolbar)
show_equivalent(top, shown, {"min_count": count, "algorithm": "u-apriori" if name == "U-Apriori" else "uf-growth"})
lesson = partial(LESSONS[name], shown.db, min_count=count, notes=errata(shown))
show_lesson("trees", data, (name, shown.db, count), lambda _: lesson(), toolbar)
