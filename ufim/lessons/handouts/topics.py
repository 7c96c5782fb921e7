"""The topics of homework. Each draws small tables at random until one is as hard as everyone else's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from random import Random
from typing import NamedTuple, cast

import numpy as np

from ufim.analysis.constraint_classes import describe_class
from ufim.lessons.constrained import constraint_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.maximal.distribution import distribution_lesson
from ufim.lessons.maximal.level_wise import p_apriori_lesson
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.streams.suf_growth import suf_growth_lesson
from ufim.lessons.wording import written
from ufim.model.database import Database
from ufim.model.distribution import probabilistic_support, support_distribution
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import number
from ufim.textbook.acuf_growth import acuf_growth
from ufim.textbook.p_apriori import p_apriori
from ufim.textbook.probabilistic import Decided, FrequencyTester
from ufim.textbook.sliding_tree import Sweeping
from ufim.textbook.steps import Counted, Found, NodeReached, Step, TreeStarted, Verdict
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.uf_growth import uf_growth

MINSUP, LAMBDA, TAU, BATCH_SIZE, WINDOW = 1, 2, 0.5, 2, 2
_ITEMS = "abcde"
_NEAR_MISS = 0.85


class Assignment(NamedTuple):
    db: Database
    setting: str
    tasks: Mapping[str, int]
    """Each with the height of the space for its answer, in pixels."""
    answers: Mapping[str, str]
    lessons: tuple[Lesson, ...]
    """Their worked solutions make the rest of the key."""


def _tables(random: Random, size: int, items: int) -> Iterator[Database]:
    """Each item has a usual probability and a rarer one, so that some nodes are shared. The last item is unlikely."""
    names = tuple(_ITEMS[:items])
    while True:
        ranges = [range(5, 10)] * (items - 1) + [range(2, 6)]
        random.shuffle(ranges)
        tenths = [random.sample(each, 2) for each in ranges]
        cells = [
            (row, item, tenths[item][random.random() < 0.2])
            for row in range(size)
            for item in range(items)
            if random.random() < (0.7 if ranges[item].start == 5 else 0.35)
        ]
        rows, ids, tenths_drawn = np.array(cells, int).reshape(-1, 3).T
        if len(set(ids)) == items and np.bincount(rows, minlength=size).min() >= 2:
            yield Database.from_cells(size, names, rows, ids, tenths_drawn / 10)


def _is_clear(steps: list[Step]) -> bool:
    """No support is just on minsup, and no two items tie, so that no convention decides the answer."""
    counts = [step for step in steps if isinstance(step, Counted)]
    singles = [round(step.support, 6) for step in counts if len(step.itemset) == 1 and step.frequent]
    return len(set(singles)) == len(singles) and all(abs(step.support - MINSUP) > 0.005 for step in counts)


def _found(steps: list[Step]) -> list[Found]:
    return sorted(
        (step for step in steps if isinstance(step, Found)), key=lambda each: (len(each.itemset), sorted(each.itemset))
    )


def _listed(found: list[Found]) -> str:
    return "; ".join(f"{written(each.itemset)} {number(each.support)}" for each in found)


def _growth_runs(random: Random) -> Iterator[tuple[Database, list[Step]]]:
    """Tables with four frequent items of five, 10 or 11 nodes, and 9 or 10 frequent itemsets."""
    for db in _tables(random, 6, 5):
        if np.count_nonzero(db.item_supports >= MINSUP) != 4:
            continue
        steps, built = uf_growth(Task(db, Query(min_count=MINSUP))), []
        for step in steps:
            built.append(step)
            if isinstance(step, Found):
                break
        if sum(isinstance(step, NodeReached) and step.is_new for step in built) in (10, 11):
            built += steps
            if len(_found(built)) in (9, 10) and _is_clear(built):
                yield db, built


def uf_growth_assignment(random: Random) -> Assignment:
    for db, steps in _growth_runs(random):
        first, *projected = (step for step in steps if isinstance(step, TreeStarted))
        has_shared = any(node.count > 1 for node in first.tree)
        has_rivals = any(a.parent is b.parent for nodes in first.tree.links.values() for a, b in combinations(nodes, 2))
        has_near_miss = any(isinstance(step, Counted) and _NEAR_MISS <= step.support < MINSUP for step in steps)
        if has_shared and has_rivals and has_near_miss and any(len(each.tree.itemset) == 2 for each in projected):
            tasks = {
                "Give each item's expected support, and put the frequent items in order of falling support.": 110,
                "Draw the UF-tree with its header table. How many nodes has it, apart from the root?": 330,
                "Mine it from the bottom up. Show the prefix paths of each projection, and each projected tree.": 620,
                "List every frequent itemset with its expected support.": 140,
            }
            answers = {
                "Order": ", ".join(first.order),
                "Nodes": str(len(first.tree)),
                "Frequent itemsets": _listed(_found(steps)),
            }
            setting = f"Mine these transactions with UF-growth, at minsup = {MINSUP}."
            return Assignment(db, setting, tasks, answers, (growth_lesson(db, min_count=MINSUP),))
    raise AssertionError


def constraints_assignment(random: Random) -> Assignment:
    for plain, _ in _growth_runs(random):
        for _ in range(10):
            prices = np.array(random.sample(range(10, 100, 10), len(_ITEMS)), float)
            db, where = replace(plain, attributes={"price": prices}), f"avg(price) <= {random.randrange(32, 70, 5)}"
            task = Task(db, Query(min_count=MINSUP, where=where))
            steps = list(acuf_growth(task))
            first = next(step for step in steps if isinstance(step, TreeStarted))
            verdicts = [step for step in steps if isinstance(step, Verdict)]
            checks = sum(each.checked for each in verdicts)
            has_cut = any(
                len(each.itemset) == 1 and not each.extend and first.tree.has_prefix_paths(each.itemset[0])
                for each in verdicts
            )
            if (
                len(_found(steps)) in (4, 5)
                and checks in (6, 7)
                and len(first.tree) in (11, 12)
                and has_cut
                and _is_clear(steps)
            ):
                tasks = {
                    "Which class is the constraint in? Put the frequent items in the order R, from the leaves up.": 110,
                    "Draw the UF-tree in that order. How many nodes has it, apart from the root?": 310,
                    "Mine it. Mark each check that you make, and each branch that you cut.": 620,
                    "List every valid frequent itemset with its expected support.": 140,
                }
                answers = {
                    "Class": describe_class(task.constraints[0], db.attributes).name,
                    "Order R": ", ".join(reversed(first.order)),
                    "Nodes": str(len(first.tree)),
                    "Checks": str(checks),
                    "Valid frequent itemsets": _listed(_found(steps)),
                }
                setting = f"Mine these transactions with ACUF-growth, at minsup = {MINSUP}, under {where}."
                return Assignment(db, setting, tasks, answers, (constraint_lesson(db, min_count=MINSUP, where=where),))
    raise AssertionError


def probabilistic_assignment(random: Random) -> Assignment:
    for db in _tables(random, 4, 4):
        task = Task(db, Query(min_count=LAMBDA, min_probability=TAU))
        tester, steps = FrequencyTester(task), list(p_apriori(task))
        found = _found(steps)
        computed = [step.itemset for step in steps if isinstance(step, Decided) and step.support is not None]
        pairs = [each.itemset for each in found if len(each.itemset) == 2 and len(tester.chances(each.itemset)) == 3]
        tails = (support_distribution(tester.chances(each))[::-1].cumsum() for each in computed)
        if (
            len(found) in (4, 5)
            and len(computed) in (6, 7)
            and pairs
            and all(abs(each - TAU).min() > 0.01 for each in tails)
        ):
            name, chances = written(pairs[0]), tester.chances(pairs[0])
            tasks = {
                f"Compute the support distribution of {name} by dynamic programming. Show the table.": 260,
                f"Give P(support ≥ {LAMBDA}) for {name}, and its probabilistic support.": 110,
                "Find every probabilistic frequent itemset, level by level. Say what decides each candidate.": 620,
                "Which of them are maximal?": 100,
            }
            maximal = [each for each in found if not any(set(each.itemset) < set(other.itemset) for other in found)]
            answers = {
                f"Distribution of {name}": ", ".join(map(number, support_distribution(chances))),
                f"P(support ≥ {LAMBDA})": number(support_distribution(chances)[LAMBDA:].sum()),
                "Probabilistic support": str(probabilistic_support(chances, TAU)),
                "Probabilistic frequent": "; ".join(written(each.itemset) for each in found),
                "Maximal": "; ".join(written(each.itemset) for each in maximal),
            }
            setting = f"An itemset is probabilistic frequent when P(support ≥ λ) ≥ τ. Take λ = {LAMBDA} and τ = {TAU}."
            one = distribution_lesson(db, min_count=LAMBDA, min_probability=TAU, itemset=pairs[0]).part(until="Halving")
            return Assignment(
                db, setting, tasks, answers, (one, p_apriori_lesson(db, min_count=LAMBDA, min_probability=TAU))
            )
    raise AssertionError


def streams_assignment(random: Random) -> Assignment:
    for db in _tables(random, 3 * BATCH_SIZE, 4):
        batches, tree, sizes = (
            [db.take(range(at, at + BATCH_SIZE)) for at in range(0, len(db), BATCH_SIZE)],
            SufTree(WINDOW),
            [],
        )
        for batch in batches:
            *_, sweeping = tree.arrive(batch)
            sizes.append(len(tree))
        dead = len(cast(Sweeping, sweeping).dead)
        if sizes[1] not in (8, 9) or sizes[2] not in (7, 8) or dead not in (2, 3):
            continue
        steps = list(tree.mine(Task(db.take(range(BATCH_SIZE, len(db))), Query(min_count=MINSUP))))
        if len(_found(steps)) in (5, 6) and _is_clear(steps) and any(all(tree.table(node)) for node in tree):
            tasks = {
                "Draw the SUF-tree after batch 2, with the items in the order of their names.": 300,
                "Draw it again after batch 3. How many nodes have died?": 300,
                "Mine that tree. Show the prefix paths of each projection.": 420,
                "List every frequent itemset of the last window, with its expected support.": 130,
            }
            answers = {
                "Nodes after batch 2": str(sizes[1]),
                "Nodes after batch 3": str(sizes[2]),
                "Dead nodes": str(dead),
                "Frequent itemsets": _listed(_found(steps)),
            }
            setting = (
                f"These transactions arrive in batches of {BATCH_SIZE}, and the window holds {WINDOW} batches. Follow "
                f"SUF-growth, at minsup = {MINSUP}."
            )
            return Assignment(
                db, setting, tasks, answers, (suf_growth_lesson(batches, window=WINDOW, min_count=MINSUP),)
            )
    raise AssertionError


class Topic(NamedTuple):
    title: str
    assign: Callable[[Random], Assignment]


TOPICS = {
    "uf-growth": Topic("UF-growth", uf_growth_assignment),
    "constraints": Topic("Constraints", constraints_assignment),
    "probabilistic": Topic("Probabilistic support", probabilistic_assignment),
    "streams": Topic("Streams", streams_assignment),
}
