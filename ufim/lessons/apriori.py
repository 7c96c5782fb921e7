"""The lesson on U-Apriori, level by level, with its work beside UF-growth's on the same data."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest

from ufim.lessons.frames import Column, Frame, Lesson, Panel, Question
from ufim.lessons.limits import recorded
from ufim.lessons.markup import Row, against, mark, pseudocode, remark, table
from ufim.lessons.panels import results_panel, transactions_panel
from ufim.lessons.questions import FREQUENT, ask_frequent
from ufim.lessons.wording import GAP, first_few, sum_of_products, written
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook import run
from ufim.textbook.steps import (
    CANDIDATES,
    NODES,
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

_SCANS = "scans"
_CODE = pseudocode(
    level="for k = 1, 2, 3, …:",
    join="  join frequent itemsets into candidates of size k",
    prune="  prune any with an infrequent subset",
    scan="  for each transaction:",
    add="    add to each candidate the product of its items",
    keep="  output those that reach minsup",
    stop="until no candidate is left",
)


def apriori_lesson(db: Database, *, min_count: float, notes: Sequence[str] = ()) -> Lesson:
    """U-Apriori on a small database, step by step."""
    task = Task(db, Query(min_count=min_count))
    steps = recorded(u_apriori(task))
    return Lesson("U-Apriori, level by level", _Levels(task).frames(steps), notes)


class _Levels:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.paths = list(transaction_paths(task.db))
        growth = run("uf-growth", task).work
        self.rival = {**growth, _SCANS: 1 + bool(growth[TREES])}
        self.work: Counter[str | None] = Counter()
        self.found: list[Found] = []
        self.size = 0
        self.terms: dict[Itemset, list[list[float]]] = {}
        """For each candidate of this level, the factors that each transaction has given it."""
        self.verdicts: dict[Itemset, str] = {}

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        for step, following in zip_longest(steps, steps[1:]):
            self.work[step.work] += 1
            match step:
                case LevelStarted(size) if following is not None:
                    self.size, self.terms, self.verdicts = size, {}, {}
                    yield self._frame("level", self._opening(), stop=f"Level {size}")
                case Joined(itemset):
                    self.terms[itemset] = []
                    if self.size > 1:
                        yield self._join(step)
                    elif not isinstance(following, Joined):
                        yield self._frame("join", "At the first level, every item that occurs is a candidate.")
                case PathRead(path):
                    yield self._read(path)
                case Counted():
                    if isinstance(following, Found):
                        self.found.append(following)
                    yield self._decide(step)
        sentence = (
            f"No candidate is left. U-Apriori found {counted(len(self.found), 'frequent itemset')} with "
            f"{counted(self.work[CANDIDATES], 'candidate')} and {counted(self.work[_SCANS], 'scan')} of the data. "
            f"UF-growth needs {counted(self.rival[_SCANS], 'scan')} and {counted(self.rival[TREES], 'tree')}."
        )
        yield self._frame("stop", sentence + " Try a lower minsup." * (not self.found), stop="Result")

    def _opening(self) -> str:
        if self.size == 1:
            return (
                "U-Apriori builds no tree. It guesses candidates of one size, scans the transactions to find those "
                f"whose expected support reaches minsup = {number(self.task.min_count)}, and goes on to the next size."
            )
        return f"Level {self.size}: the frequent itemsets of size {self.size - 1} are joined, two at a time."

    def _join(self, step: Joined) -> Frame:
        itemset, name, missing = step.itemset, written(step.itemset), step.infrequent_subset
        union = f"{written(itemset[:-1])} ∪ {written([*itemset[:-2], itemset[-1]])} = {name}"
        sentence = f"Every subset of {name} is frequent, so it may be frequent too. It becomes a candidate."
        if missing:
            self.verdicts[itemset] = mark(False, "pruned")
            sentence = f"{name} is pruned without being counted: its subset {written(missing)} is not frequent."
        choices = ("Candidate", "Pruned")
        question = Question(f"The next join is {union}. Candidate, or pruned?", choices, choices[bool(missing)])
        line = "prune" if missing else "join"
        return self._frame(line, sentence, union, focus=[itemset], question=question if self.size > 2 else None)

    def _read(self, path: Path) -> Frame:
        row, cells = self.paths.index(path), dict(path.cells)
        self.work[_SCANS] += row == 0
        held = [each for each in self.terms if each not in self.verdicts and all(item in cells for item in each)]
        for itemset in held:
            self.terms[itemset].append([cells[item] for item in itemset] + [path.count] * (path.count != 1))
        shares = [f"{written(each)} + {sum_of_products(self.terms[each][-1:])}" for each in held]
        sentence = (
            f"Transaction t{row + 1} holds {counted(len(held), 'candidate')}, and adds to each the product of its "
            "items' probabilities."
        )
        if not held:
            sentence = f"Transaction t{row + 1} holds no candidate, but it has to be read to know that."
        arithmetic = GAP.join(first_few(shares, 6))
        return self._frame("add" if held else "scan", sentence, arithmetic, focus=held, row=row)

    def _decide(self, step: Counted) -> Frame:
        name, minsup = written(step.itemset), self.task.min_count
        self.verdicts[step.itemset] = mark(step.frequent, FREQUENT[not step.frequent].lower())
        outcome = "reaches minsup, so it is a result" if step.frequent else "falls short, so it was counted in vain"
        terms = sum_of_products(self.terms[step.itemset])
        arithmetic = f"{name}: {terms}{' = ' * bool(terms)}{against(step.support, minsup, step.frequent)}"
        question = ask_frequent(f"With minsup = {number(minsup)}, is {name} frequent?", step.frequent)
        sentence = f"The candidate {name} {outcome}."
        return self._frame("keep", sentence, arithmetic, focus=[step.itemset], fresh=step.frequent, question=question)

    def _frame(
        self,
        line: str,
        sentence: str,
        arithmetic: str = "",
        *,
        focus: Sequence[Itemset] = (),
        row: int | None = None,
        fresh: bool = False,
        stop: str = "",
        question: Question | None = None,
    ) -> Frame:
        rows = [
            Row(
                [escape(written(each)), number(sum(map(math.prod, terms))), self.verdicts.get(each, "")],
                "focus" if each in focus else "",
            )
            for each, terms in self.terms.items()
        ]
        candidates = table(["itemset", "support", ""], rows) if rows else remark("None yet.")
        work = [
            Row([label.capitalize(), str(self.work[label]), str(self.rival[label])])
            for label in (CANDIDATES, _SCANS, SUPPORTS, TREES, NODES)
        ]
        columns = [
            Column(1.25, [transactions_panel(self.paths, row)]),
            Column(0.95, [Panel(f"Candidates of size {self.size}", candidates)]),
            Column(
                1.05, [Panel("Work so far, beside all of UF-growth's", table(["", "U-Apriori", "UF-growth"], work))]
            ),
        ]
        aside = [results_panel(self.found, fresh=fresh)]
        return Frame(f"Level {self.size}", _CODE[line], sentence, columns, arithmetic, aside, stop, question=question)
