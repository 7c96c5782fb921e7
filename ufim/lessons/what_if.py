"""The lesson on what the probabilities cost: round them, or set them all to 1, and compare trees and answers."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from ufim.lessons.dials import minsup_dial
from ufim.lessons.notation import FpNotation, UfNotation
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Frame, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.lessons.stage.markup import Row, mark, table
from ufim.lessons.trees import TreePicture
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import braces, counted, number
from ufim.textbook import trace
from ufim.textbook.projection import build_tree, whole_database
from ufim.textbook.steps import Found, Inserting, Itemset, NodeReached, TreeStarted
from ufim.textbook.tree import Tree, transaction_paths

AS_GIVEN, CERTAIN = "As given", "All 1 (FP-growth)"
_ROUNDINGS = {f"Rounded to {step:g}": step for step in (0.01, 0.1, 0.25, 0.5)}
CHANGES = (AS_GIVEN, *_ROUNDINGS, CERTAIN)


def changed(db: Database, change: str) -> Database:
    """The data with one of `CHANGES` made to its probabilities. An item that is rounded to 0 drops out."""
    if change == AS_GIVEN:
        return db
    if change == CERTAIN:
        return db.with_probabilities(np.ones_like(db.probabilities))
    step = _ROUNDINGS[change]
    # The nudge sends a half up, though 0.15 / 0.1 is a shade under 1.5 in binary.
    return db.with_probabilities(np.round(np.floor(db.probabilities / step + 0.5 + 1e-9) * step, 2))


class _Outcome(NamedTuple):
    nodes: int
    tree: Picture
    transactions: Picture
    found: dict[Itemset, float]


def what_if_lesson(db: Database, *, min_count: float, notes: Sequence[str] = ()) -> Lesson:
    """The UF-tree and the answer, as the probabilities get coarser and coarser.

    Every tree has the items and the order of the first, so that only the probabilities decide its size.
    """
    query, steps = Query(min_count=min_count), recorded(trace(db, min_count=min_count))
    order = next((step.order for step in steps if isinstance(step, TreeStarted)), ())
    variants = ((change, changed(db, change)) for change in CHANGES)
    outcomes = {
        change: _outcome(change, Task(variant, query), order)
        for change, variant in variants
        if change in (AS_GIVEN, CERTAIN) or not np.array_equal(variant.probabilities, db.probabilities)
    }
    return Lesson("What if the probabilities were coarser?", _frames(outcomes), notes, dials=[minsup_dial(query)])


def _outcome(change: str, task: Task, order: Sequence[str]) -> _Outcome:
    building = recorded(build_tree(whole_database(task), order))
    tree = next((step.tree for step in building if isinstance(step, TreeStarted)), Tree())
    notation = FpNotation if change == CERTAIN else UfNotation
    picture = TreePicture(tree, HeaderTable("tree", order, {item: tree.support(item) for item in tree.links}), notation)
    row = -1
    for step in building:
        row += isinstance(step, Inserting)
        if isinstance(step, NodeReached):
            picture.reach(step.node, step.count, row)
    rows = Transactions(list(transaction_paths(task.db)), order, draggable=change == AS_GIVEN)
    steps = recorded(trace(task.db, min_count=task.min_count))
    return _Outcome(
        len(tree),
        Picture("tree", f"{notation.tree}: {counted(len(tree), 'node')}", picture.draw(), notation.legend),
        rows.picture(title=change),
        {tuple(sorted(step.itemset)): step.support for step in steps if isinstance(step, Found)},
    )


def _frames(outcomes: dict[str, _Outcome]) -> Iterator[Frame]:
    truth = previous = outcomes[AS_GIVEN]
    sizes: list[Row] = []
    for change, outcome in outcomes.items():
        sizes.append(Row([change, str(outcome.nodes), str(len(outcome.found))]))
        aside = [Picture("sizes", "So far", table(["", "nodes", "itemsets"], sizes))]
        if change == AS_GIVEN:
            sentence = (
                "A node is shared only where probabilities are equal, so precise probabilities make a bushy tree. "
                "What if they were coarser? The tree keeps these items, so that nothing else changes."
            )
            yield Frame(change, sentence, outcome.tree, outcome.transactions, aside=aside, stop=change)
            continue
        saved = truth.nodes - outcome.nodes
        cause = (
            "Every probability is 1, as in FP-growth."
            if change == CERTAIN
            else f"Each probability is {change.lower()}."
        )
        effect = f"The tree is {counted(saved, 'node')} smaller than at first." if saved else "Here that saves no node."
        prompt = f"{cause} How many nodes will the tree of these transactions have?"
        question = Question(prompt, outcome.nodes, outcome.transactions) if outcome.nodes != previous.nodes else None
        sentence, arithmetic = f"{cause} {effect}", f"nodes: {truth.nodes} → {outcome.nodes}"
        yield Frame(change, sentence, outcome.tree, outcome.transactions, arithmetic, aside, change, question=question)
        invented, lost = outcome.found.keys() - truth.found.keys(), truth.found.keys() - outcome.found.keys()
        sentence = f"The answer is now wrong: it invents {counted(len(invented), 'itemset')}, and loses {len(lost)}."
        if not invented and not lost:
            sentence = "Mining this data happens to give the same itemsets, though their supports may be wrong."
        arithmetic = f"itemsets: {len(truth.found)} → {len(outcome.found)}"
        if truth.found or outcome.found:
            yield Frame(change, sentence, _answers(truth, outcome), outcome.tree, arithmetic, aside)
        previous = outcome


def _answers(truth: _Outcome, outcome: _Outcome) -> Picture:
    """Those that differ come first."""
    rows = []
    for name in sorted(truth.found | outcome.found, key=lambda name: (name in truth.found) == (name in outcome.found)):
        before, after = (number(each.found[name]) if name in each.found else "–" for each in (truth, outcome))
        note = (
            mark(False, "invented") if name not in truth.found else "" if name in outcome.found else mark(False, "lost")
        )
        rows.append(Row([escape(braces(name)), before, after, note]))
    return Picture("answers", "Frequent itemsets and their supports", table(["itemset", "given", "changed", ""], rows))
