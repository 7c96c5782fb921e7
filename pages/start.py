"""What uncertain data is, on a table small enough to list its possible worlds."""

import streamlit as st

from ufim.analysis.worlds import possible_worlds
from ufim.figures.worlds import worlds_figure
from ufim.model.database import Database
from ufim.model.words import braces, counted, number
from ufim.ui.state import bind, current
from ufim.ui.state.tab import Link
from ufim.ui.widgets.page import chart, header
from ufim.ui.widgets.probability_grid import probability_grid
from ufim.ui.widgets.share import go_to
from ufim.ui.widgets.text import say, section

CARS = ["Car 1", "Car 2", "Car 3"]
FAULTS = {"worn tyres": "tyres", "oil leak": "oil"}  # each with its field of the state
DOORS = {
    "course": "Learn it all in nine short chapters.",
    "trees": "Step through UF-growth, node by node.",
    "experiments": "Rerun the papers' experiments here.",
    "data": "Upload a file, paste, pick a sample or generate data.",
    "itemsets": "Find, inspect and export itemsets and rules.",
    "constraints": "Ask only for cheap, light or short itemsets.",
    "maximal": "Ask how likely an itemset is to be frequent.",
    "streams": "Watch a window slide over arriving data.",
}

top = header("Frequent itemsets in uncertain data", "Which things occur together, when you are not sure what occurred?")
if top.button("Begin with chapter 1", type="primary", icon=":material/school:"):
    go_to(Link("course", {"chapter": ["1"]}))
left, right = st.columns([1, 2.1], gap="medium")

with left:
    section("1 · Uncertain data")
    say(
        "A mechanic is not sure what is wrong with three cars. Each car is a transaction, each fault an item, and each "
        "cell the probability that the item is really there. Change any of them."
    )
    page = current().start
    rows = probability_grid(page, CARS, FAULTS)
    db = Database.from_transactions(rows)
    itemsets = {braces(names): names for names in (tuple(FAULTS), *((fault,) for fault in FAULTS))}
    itemset = itemsets[st.selectbox("Itemset: a set of items", itemsets, **bind(page, "itemset", among=itemsets))]
    _, chances, supports = possible_worlds(db, itemset)

with right:
    section(f"2 · {counted(len(chances), 'possible world')}")
    say(
        "Each column is one way that the truth may be: a dot for each fault that is really there, and that world's "
        f"probability on top. The support of {braces(itemset)} is the number of cars that have all of it. It differs "
        "from world to world."
    )
    chart(worlds_figure(db, itemset, CARS), "worlds")

section("3 · Expected support")
by_world, by_transaction = st.columns(2)
with by_world:
    terms = [f"{support} × {number(chances[supports == support].sum())}" for support in sorted(set(supports))]
    say(f"The mean support over all worlds:  {' + '.join(terms)} = {number((chances * supports).sum())}", "note")
with by_transaction:
    terms = [" × ".join(number(row[fault]) for fault in itemset) for row in rows]
    total = db.chances_of(db.ids_of(itemset))[1].sum()
    say(f"The same, car by car, with no worlds:  {' + '.join(terms)} = {number(total)}", "good")
say(
    "An itemset is frequent when its expected support reaches a threshold that you choose. Each uncertain cell doubles "
    "the worlds, so ufim works car by car, and is still exact.",
    "quiet",
)

doors = st.container(key="doors").columns(len(DOORS), border=True, gap="xsmall")
for column, (name, purpose) in zip(doors, DOORS.items(), strict=True):
    with column:
        st.page_link(f"pages/{name}.py", icon=":material/arrow_forward:", icon_position="right")
        say(purpose, "quiet")
