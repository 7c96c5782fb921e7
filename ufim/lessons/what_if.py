"""The lesson on what the probabilities cost: round them, or set them all to 1, and compare trees and answers."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from ufim.lessons.frames import Column, Frame, Lesson, Markup, Panel
from ufim.lessons.limits import recorded
from ufim.lessons.markup import Row, mark, pseudocode, remark, table
from ufim.lessons.trees import TREE_KEY, draw_tree
from ufim.lessons.wording import written
from ufim.model.database import Database
from ufim.model.words import counted, number
from ufim.textbook import trace
from ufim.textbook.steps import Found, Itemset, TreeStarted
from ufim.textbook.tree import Tree

AS_GIVEN, CERTAIN = "As given", "All 1 (FP-growth)"
_ROUNDINGS = {f"Rounded to {step:g}": step for step in (0.01, 0.1, 0.25, 0.5)}
CHANGES = (AS_GIVEN, *_ROUNDINGS, CERTAIN)

_CODE = pseudocode(
    keep="keep the probabilities,",
    round="or round each to a step,",
    certain="or set each to 1;",
    mine="then build the tree and mine it",
)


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
    tree: Tree
    found: dict[Itemset, float]


def what_if_lesson(db: Database, *, min_count: float, notes: Sequence[str] = ()) -> Lesson:
    """The UF-tree and its answer, beside those of the same data with coarser and coarser probabilities."""
    variants = ((change, changed(db, change)) for change in CHANGES)
    outcomes = {
        change: _outcome(variant, min_count)
        for change, variant in variants
        if change in (AS_GIVEN, CERTAIN) or not np.array_equal(variant.probabilities, db.probabilities)
    }
    return Lesson("What if the probabilities were coarser?", _frames(outcomes), notes)


def _outcome(db: Database, min_count: float) -> _Outcome:
    steps = recorded(trace(db, min_count=min_count))
    tree = next((step.tree for step in steps if isinstance(step, TreeStarted)), Tree())
    return _Outcome(tree, {tuple(sorted(step.itemset)): step.support for step in steps if isinstance(step, Found)})


def _frames(outcomes: dict[str, _Outcome]) -> Iterator[Frame]:
    truth = outcomes[AS_GIVEN]
    for change, outcome in outcomes.items():
        invented, lost = outcome.found.keys() - truth.found.keys(), truth.found.keys() - outcome.found.keys()
        effect = f"It invents {counted(len(invented), 'itemset')} and loses {len(lost)}."
        if not invented and not lost:
            effect = "The same itemsets are frequent here."
        if gained := outcome.tree.links.keys() - truth.tree.links.keys():
            effect += f" The tree has to take in {counted(len(gained), 'more item')}, now frequent."
        line, sentence = (
            "round",
            f"Coarser probabilities are more often equal, so nodes are shared more easily. {effect}",
        )
        if change == CERTAIN:
            line, sentence = (
                "certain",
                f"With every probability at 1, this is FP-growth, and doubt is ignored. {effect}",
            )
        arithmetic = (
            f"nodes: {len(truth.tree)} → {len(outcome.tree)}     itemsets: {len(truth.found)} → {len(outcome.found)}"
        )
        beside = Panel(f"{change}: {counted(len(outcome.tree), 'node')}", draw_tree(outcome.tree).markup)
        if change == AS_GIVEN:
            line, arithmetic = "keep", ""
            sentence = (
                "A node is shared only where probabilities are equal, so precise probabilities make a bushy tree. "
                "Step on to round them, and see what that saves and what it does to the answer."
            )
            beside = Panel("Changed tree", remark("The next steps show it here."))
        given = (*draw_tree(truth.tree).markup, *remark(TREE_KEY))
        columns = [
            Column(1.1, [Panel(f"{AS_GIVEN}: {counted(len(truth.tree), 'node')}", given)]),
            Column(1.1, [beside]),
            Column(1.25, [Panel("Frequent itemsets and their supports", _answers(truth, outcome))]),
        ]
        sizes = [
            Row([name, str(len(each.tree)), str(len(each.found))], "focus" if name == change else "")
            for name, each in outcomes.items()
        ]
        aside = [Panel("All the changes", table(["", "nodes", "itemsets"], sizes))]
        yield Frame(change, _CODE[line], sentence, columns, arithmetic, aside, stop=change)


def _answers(truth: _Outcome, outcome: _Outcome) -> Markup:
    """Those that differ come first."""
    rows = []
    for name in sorted(truth.found | outcome.found, key=lambda name: (name in truth.found) == (name in outcome.found)):
        before, after = (number(each.found[name]) if name in each.found else "–" for each in (truth, outcome))
        note = (
            mark(False, "invented") if name not in truth.found else "" if name in outcome.found else mark(False, "lost")
        )
        rows.append(Row([escape(written(name)), before, after, note]))
    return table(["itemset", "given", "changed", ""], rows, most=12, from_top=True)
