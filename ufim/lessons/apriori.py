"""The lesson on U-Apriori, level by level, with its work beside UF-growth's on the same data."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, cast

from ufim.lessons.dials import cell_key, minsup_dial
from ufim.lessons.pictures.lattice import Lattice, itemset_key
from ufim.lessons.pictures.results import Results
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Arithmetic, Frame, KeySteps, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.lessons.stage.markup import Row, counter, pseudocode, table
from ufim.lessons.stage.shapes import key
from ufim.lessons.wording import GAP, Parts, factor, joined, product, support_sum, written
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted
from ufim.textbook import run
from ufim.textbook.steps import (
    CANDIDATES,
    SUPPORTS,
    TREES,
    Counted,
    Found,
    Itemset,
    Joined,
    LevelStarted,
    PathRead,
    Step,
)
from ufim.textbook.tree import Path, transaction_paths
from ufim.textbook.u_apriori import u_apriori

_SCANS, _PRUNED = "scans", "pruned"
_CODE = pseudocode(
    level="for k = 1, 2, 3, …:",
    join="  join into candidates of size k",
    prune="  prune by infrequent subsets",
    scan="  for each transaction:",
    add="    add to each candidate the product of its items",
    keep="  output those that reach minsup",
)


def apriori_lesson(db: Database, *, min_count: float, notes: Sequence[str] = ()) -> Lesson:
    """U-Apriori on a small database, step by step."""
    task = Task(db, Query(min_count=min_count))
    frames = _Levels(task, recorded(u_apriori(task))).frames()
    return Lesson("U-Apriori, level by level", frames, notes, dials=[minsup_dial(task.query)])


class _Levels:
    def __init__(self, task: Task, steps: Sequence[Step]) -> None:
        self.task, self.steps = task, steps
        self.transactions = Transactions(list(transaction_paths(task.db)))
        self.lattice = Lattice([step.itemset for step in steps if isinstance(step, Joined)])
        growth = run("uf-growth", task).work
        self.rival: dict[str, int] = {**growth, _SCANS: 1 + bool(growth[TREES]), _PRUNED: 0}
        self.work: Counter[str | None] = Counter()
        self.results, self.size = Results(), 0
        self.keys = KeySteps("pruned", "read 2", "False 1", "False 2", "True 2", "True 3", "False 3")
        self.terms: dict[Itemset, list[Parts]] = {}
        """For each candidate of this level, the product that each transaction has given it."""

    def frames(self) -> Iterator[Frame]:
        sentence = (
            "U-Apriori builds no tree. It guesses candidates of one size, scans the transactions to find those whose "
            "expected support reaches minsup, and goes on to the next size."
        )
        yield Frame("Level 1", sentence, self.transactions.picture(), aside=[_CODE["level"]], stop="Start", is_key=True)
        for step, following in zip_longest(self.steps, self.steps[1:]):
            self.work[step.work] += 1
            match step:
                case LevelStarted(size) if following is not None:
                    self.size, self.terms = size, {}
                    self.lattice.drop_infrequent()
                case Joined():
                    yield from self._join(step, is_last=not isinstance(following, Joined))
                case PathRead(path):
                    yield self._read(path)
                case Counted():
                    yield self._decide(step)
        yield self._ending()

    def _join(self, step: Joined, is_last: bool) -> Iterator[Frame]:
        itemset, name, missing = step.itemset, written(step.itemset), step.infrequent_subset
        stop = f"Level {self.size}" * (not any(len(each) == self.size for each in self.lattice.states))
        parents = [itemset[:-1], (*itemset[:-2], itemset[-1])] * (self.size > 1)
        union, question = f"{' ∪ '.join(map(written, parents))} = {name}", None
        if self.size > 2:
            choices = ("Candidate", "Pruned")
            prompt = f"The next join is {union}. Is that a candidate, or is it pruned?"
            question = Question(prompt, choices[bool(missing)], self._lattice(parents), choices=choices)
        self.lattice.add(itemset, "ghost" if missing else "", parents)
        if missing:
            self.work[_PRUNED] += 1
            sentence = f"{name} is pruned, which spares counting it: its subset {written(missing)} is not frequent."
            is_key = self.keys.first("pruned")
            yield self._frame("prune", sentence, union, [itemset], question=question, stop=stop, is_key=is_key)
        else:
            self.terms[itemset] = []
            if self.size > 1:
                sentence = f"Every subset of {name} is frequent, so it may be frequent too. It becomes a candidate."
                yield self._frame("join", sentence, union, [itemset], question=question, stop=stop, is_detail=True)
        if is_last:
            self.lattice.drop_infrequent()
            sentence = (
                f"Only the frequent itemsets of size {self.size - 1} are joined, two at a time, as no superset of an "
                f"infrequent one can be frequent. That gives {counted(len(self.terms), 'candidate')}."
            )
            if self.size == 1:
                sentence = "At the first level, every item that occurs is a candidate. Its support starts at 0."
            yield self._frame("join", sentence, is_key=self.size <= 3, stop="Level 1" * (self.size == 1))

    def _read(self, path: Path) -> Frame:
        row, cells = cast(int, path.source), dict(path.cells)
        self.work[_SCANS] += row == 0
        held = [each for each in self.terms if all(item in cells for item in each)]
        for itemset in held:
            factors = [factor(cells[item], at % 3, cell_key(row, item)) for at, item in enumerate(itemset)]
            self.terms[itemset].append(product(*factors, *[factor(path.count, 2)] * (path.count != 1)))
            share = path.count * math.prod(cells[item] for item in itemset)
            self.lattice.count(itemset, share, [cell_key(row, item) for item in itemset])
        # An item has one colour in a product, but not in all of them, so only the first is lit.
        shares = [
            [f"{written(each)} + ", *(p if isinstance(p, str) or not at else p.text for p in self.terms[each][-1])]
            for at, each in enumerate(held[:3])
        ]
        sentence = (
            f"Each level needs a scan of its own. Transaction t{row + 1} holds {counted(len(held), 'candidate')}, and "
            "adds to each the product of its items' probabilities."
        )
        if not held:
            sentence = f"Transaction t{row + 1} holds no candidate, but it has to be read to know that."
        arithmetic = joined(GAP, shares) + [f"{GAP}…"] * (len(held) > len(shares))
        is_key = bool(held) and self.keys.first(f"read {self.size}")
        return self._frame(
            "add" if held else "scan", sentence, arithmetic, held, row=row, is_key=is_key, is_detail=True
        )

    def _decide(self, step: Counted) -> Frame:
        itemset, name = step.itemset, written(step.itemset)
        self.lattice.states[itemset] = "frequent" if step.frequent else "gone"
        if step.frequent:
            self.results.add(Found(itemset, step.support), itemset_key(itemset))
        outcome = "reaches minsup, so it is a result" if step.frequent else "falls short, so it was counted in vain"
        arithmetic = support_sum(itemset, self.terms[itemset], step.support, self.task.min_count, step.frequent)
        is_key = self.keys.first(f"{step.frequent} {self.size}")
        question = self._ask_support(step) if is_key else None
        sentence = f"After the scan, the candidate {name} {outcome}."
        details: dict[str, Any] = {"items": itemset, "fresh": step.frequent, "question": question, "is_key": is_key}
        return self._frame("keep", sentence, arithmetic, [itemset], **details)

    def _ask_support(self, step: Counted) -> Question:
        rows = self.transactions.cells
        held = [[row[item] for item in step.itemset] for row in rows if all(item in row for item in step.itemset)]
        mistakes: dict[str | float, str] = {
            sum(map(min, held)): "You took each transaction's lowest probability. Multiply them.",
            sum(map(sum, held)): "You added the probabilities within a transaction. Multiply them.",
            len(held): "That counts the transactions, as if all were certain.",
        }
        prompt = f"What is the expected support of {written(step.itemset)}?"
        return Question(prompt, step.support, self.transactions.picture(items=step.itemset), mistakes=mistakes)

    def _ending(self) -> Frame:
        sentence = (
            f"No candidate is left. U-Apriori found {counted(len(self.results), 'frequent itemset')} with "
            f"{counted(self.work[CANDIDATES], 'candidate')} and {counted(self.work[_SCANS], 'scan')} of the data. "
            f"UF-growth needs {counted(self.rival[_SCANS], 'scan')} and {counted(self.rival[TREES], 'tree')}."
        )
        main = self.results.whole() if self.results else self.transactions.picture()
        sentence += " Try a lower minsup." * (not self.results)
        return Frame(f"Level {self.size}", sentence, main, self._work(), stop="Result", is_key=True)

    def _work(self) -> Picture:
        rows = (
            Row([label.split()[0], counter(key("work", label), self.work[label]), str(self.rival[label])])
            for label in (_SCANS, CANDIDATES, _PRUNED, SUPPORTS)
        )
        return Picture("work", "Work", table(["", "U-Apriori", "UF-growth"], rows))

    def _lattice(self, focus: Sequence[Itemset]) -> Picture:
        legend = "Each itemset with its expected support so far. ✓ is frequent."
        return Picture("lattice", "Candidates, level by level", self.lattice.draw(focus), legend)

    def _frame(
        self,
        line: str,
        sentence: str,
        arithmetic: Arithmetic = "",
        focus: Sequence[Itemset] = (),
        *,
        row: int | None = None,
        items: Itemset = (),
        fresh: bool = False,
        **details: Any,
    ) -> Frame:
        aside = [_CODE[line], self._work(), *self.results.so_far(fresh)]
        rows = self.transactions.picture(row, items)
        return Frame(f"Level {self.size}", sentence, self._lattice(focus), rows, arithmetic, aside, **details)
