"""Step through the construction of a UF-tree and the mining of its projected trees."""

from ufim.lessons.apriori import apriori_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.what_if import AS_GIVEN, CHANGES, changed, what_if_lesson
from ufim.ui.equivalent import show_equivalent
from ufim.ui.frame import header
from ufim.ui.lesson import show_lesson
from ufim.ui.lesson_data import errata, minsup, table_editor, taught
from ufim.ui.state import Dataset, example_or_mine
from ufim.ui.switch import hinted, view_switch

EXAMPLES = [f"example-{number}" for number in ("3.1", "3.2", "2.1", "4.1", "4.3")]
LESSONS = {"UF-growth": growth_lesson, "U-Apriori": apriori_lesson, "What if": what_if_lesson}
MEANINGS = {
    "UF-growth": "build a tree of the transactions, and mine it.",
    "U-Apriori": "count candidates instead, level by level.",
    "What if": "change the probabilities, and see the tree and the answer change.",
}

top = header("Trees", "Step with → and ←, or play with Space.")
chosen = example_or_mine(EXAMPLES, "trees", top)
name, room = view_switch("trees", MEANINGS)
data = taught(chosen, "trees", room)
table_editor("trees", chosen, room)
change = AS_GIVEN
if name != "What if":
    help = "Step through the same transactions with rounded probabilities, or with none."
    change = hinted(room, help).selectbox(
        "Probabilities",
        CHANGES,
        format_func=lambda change: f"Probabilities: {change[0].lower()}{change[1:]}",
        key="trees-change",
        persist_state="session",
        label_visibility="collapsed",
        width=250,
    )
count = minsup(data, room)
shown = data if change == AS_GIVEN else Dataset(changed(data.db, change), data.title, {})
show_equivalent(top, shown, {"min_count": count, "algorithm": "u-apriori" if name == "U-Apriori" else "uf-growth"})
notes = errata(data) if change == AS_GIVEN else []
show_lesson(
    "trees",
    data,
    (name, change, count),
    lambda: LESSONS[name](shown.db, min_count=count, notes=notes),
    room,
)
