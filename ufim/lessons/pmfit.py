"""The lesson on PMFIM: the PMFIT grows, and each node is marked by what decided it."""

from collections.abc import Iterator, Sequence
from typing import Any

from ufim.lessons.frames import Column, Frame, Lesson, Markup, Panel, Question
from ufim.lessons.limits import recorded
from ufim.lessons.markup import Row, chip, mark, pseudocode, remark, table
from ufim.lessons.number_line import large_line
from ufim.lessons.panels import results_panel, transactions_panel
from ufim.lessons.pmfit_picture import MEANS, PmfitPicture
from ufim.lessons.reasoning import reasoning
from ufim.lessons.wording import written
from ufim.model.database import Database
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.pmfim import ItemsSorted, LeafCovered, LoopEnded, pmfim, pmfit
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester, Measured
from ufim.textbook.steps import Found, Itemset, Step
from ufim.textbook.tree import transaction_paths

ITEMS, SEARCH = "Single items", "Search the PMFIT"
_MOST_IN_THE_WHOLE_TREE = 64
_TRANSACTIONS_LISTED = 40

_CODE = pseudocode(
    sort="sort the frequent items by rising μ",
    child="grow(X): for each later item y:",
    COVERED="  X + y in a result? frequent",
    end="    with all later items too? stop",
    COUNT="  count < λ? infrequent",
    LOWER_BOUND="  lower bound ≥ λ? frequent",
    UPPER_BOUND="  upper bound ≤ λ? infrequent",
    EXACT="  else compute the distribution",
    grow="  if frequent: grow(X + y)",
    leaf="no frequent child, and in no result? X is maximal",
)


def pmfit_lesson(db: Database, *, min_count: float, min_probability: float, progress: Progress = silent) -> Lesson:
    """PMFIM step by step. The data may be long, as long as few of its itemsets are frequent.

    >>> from ufim.samples import SAMPLES
    >>> pmfit_lesson(SAMPLES["li-figure-3"].load(), min_count=3, min_probability=0.1).frames[-2].sentence[:24]
    'Done: 3 maximal itemsets'
    """
    task = Task(db, Query(min_count=min_count, min_probability=min_probability, maximal=True))
    return Lesson("PMFIM, step by step", _Search(task, recorded(pmfim(task), progress)).frames())


class _Search:
    def __init__(self, task: Task, steps: Sequence[Step]) -> None:
        self.task, self.steps, self.judge = task, steps, FrequencyTester(task)
        self.order = next(step.order for step in steps if isinstance(step, ItemsSorted))
        self.decided: dict[Itemset, Decided] = {}
        self.found: list[Found] = []
        self.measured = {step.itemset: step for step in steps if isinstance(step, Measured)}
        self.measured |= {node: self.judge.measure(node) for node in self._covered_nodes()}
        self.picture = PmfitPicture(self.measured.values(), self.order, self.judge.threshold)
        self.paths = list(transaction_paths(task.db.take(range(min(len(task.db), _TRANSACTIONS_LISTED)))))

    def frames(self) -> Iterator[Frame]:
        yield self._item_frame(
            "sort",
            f"How many transactions really hold an itemset is a matter of chance. It is frequent when that number "
            f"reaches λ = {self.judge.threshold:,} with probability τ = {self.judge.tau:g} or more, and maximal when "
            "no superset is frequent. First, the single items.",
            stop=ITEMS,
        )
        for step in self.steps:
            match step:
                case Decided():
                    yield from self._decide(step)
                case ItemsSorted(order) if order:
                    sentence = (
                        "The frequent items become the root's children, rarest first. A node's children each add one "
                        "item from its right, and the search goes depth first."
                    )
                    yield self._frame("sort", sentence, "By rising μ: " + ", ".join(order), stop="The root's children")
                case LoopEnded():
                    yield self._end(step)
                case LeafCovered(itemset, cover):
                    sentence = f"{written(itemset)} has no frequent child, but {written(cover)} holds it: not maximal."
                    yield self._frame("leaf", sentence, f"{written(itemset)} ⊂ {written(cover)}", itemset)
                case Found(itemset):
                    self.found.append(step)
                    sentence = (
                        f"{written(itemset)} has no frequent child, and no result so far holds it: it is maximal."
                    )
                    yield self._frame("leaf", sentence, "", itemset, fresh=True, stop=f"Maximal: {written(itemset)}")
        yield from self._ending()

    def _covered_nodes(self) -> Iterator[Itemset]:
        for step in self.steps:
            if isinstance(step, Decided) and step.method is DecisionMethod.COVERED:
                yield step.itemset
            elif isinstance(step, LoopEnded):
                yield (*step.prefix, step.remaining[0])

    def _decide(self, step: Decided) -> Iterator[Frame]:
        node, measured, name = step.itemset, self.measured[step.itemset], written(step.itemset)
        question = None
        if len(node) > 1 and step.method is not DecisionMethod.COVERED:
            sentence = (
                f"{written(node[:-1])} is frequent, so its child {name} is tried. One pass over the transactions gives "
                "its count and its expected support μ, and the bounds follow from μ."
            )
            yield self._frame("child", sentence, self._sum(node), node)
            choices = tuple(MEANS[means].capitalize() for means in list(MEANS)[1:])
            prompt = f"Look at the number line. What is the cheapest means that decides {name}?"
            question = Question(prompt, choices, MEANS[step.method].capitalize())
        self.decided[node] = step
        tell = self._frame if len(node) > 1 else self._item_frame
        yield tell(step.method.name, *reasoning(self.judge, measured, step), node, question=question)

    def _sum(self, node: Itemset) -> str:
        chances = self.judge.chances(node)
        terms = " + ".join([*map(number, chances[:6]), *["…"] * (len(chances) > 6)])
        return f"count {len(chances):,},  μ = {terms + ' = ' if len(chances) > 1 else ''}{number(chances.sum())}"

    def _end(self, step: LoopEnded) -> Frame:
        node, whole, cover = (*step.prefix, step.remaining[0]), written(step.prefix + step.remaining), step.cover
        self.decided.setdefault(node, Decided(node, True, DecisionMethod.COVERED, cover=cover))
        sentence = (
            f"Next is {written(node)}. All that it and the nodes to its right could grow into is {whole}, which is "
            f"part of the result {written(cover)}. Nothing new can come of them, so this loop ends."
        )
        return self._frame("end", sentence, f"{whole} ⊆ {written(cover)}", node)

    def _ending(self) -> Iterator[Frame]:
        if not self.order:
            yield self._item_frame("sort", "No item is frequent, so the tree stays empty. Try a lower λ or a lower τ.")
            return
        means = [step.method for step in self.decided.values()]
        tally = ",  ".join(f"{label}: {means.count(each)}" for each, label in MEANS.items())
        sentence = (
            f"Done: {counted(len(self.found), 'maximal itemset')}. Of the {counted(len(means), 'itemset')} decided, "
            f"{means.count(DecisionMethod.EXACT)} needed an exact distribution. In longer data, the bounds decide more."
        )
        yield self._frame("leaf", sentence, tally, stop="Result")
        if sum(2 ** len(each.itemset) for each in self.found) <= _MOST_IN_THE_WHOLE_TREE:
            yield self._whole_tree()

    def _whole_tree(self) -> Frame:
        nodes = pmfit(self.task)
        picture = PmfitPicture([measured for measured, _ in nodes], self.order, self.judge.threshold)
        drawing = picture.whole({measured.itemset: support for measured, support in nodes}, self._maximal())
        sentence = (
            f"The maximal itemsets stand for all {len(nodes)} frequent ones, their subsets. Here is the whole "
            "PMFIT, as the paper draws it, with each probabilistic support (◆). The search had no need of most of this."
        )
        panel = Panel("The whole PMFIT", drawing)
        return Frame(SEARCH, _CODE["leaf"], sentence, [Column(1, [panel])], aside=self._aside(), stop="The whole PMFIT")

    def _frame(
        self,
        line: str,
        sentence: str,
        arithmetic: str = "",
        focus: Itemset = (),
        *,
        fresh: bool = False,
        **details: Any,
    ) -> Frame:
        tree = Panel("PMFIT", self.picture.searched(self.decided, self._maximal(), focus))
        columns = [Column(1, [tree, self._line_panel(focus)])]
        return Frame(SEARCH, _CODE[line], sentence, columns, arithmetic, self._aside(fresh), **details)

    def _item_frame(self, line: str, sentence: str, arithmetic: str = "", focus: Itemset = (), **details: Any) -> Frame:
        rows = [self._item_row(node, focus) for node in self.measured if len(node) == 1]
        items = table(["item", "count", "μ", "bounds", "decided by"], rows, most=8, from_top=True)
        listed = transactions_panel(self.paths)
        if len(self.paths) < len(self.task.db):
            listed = Panel(f"The first {len(self.paths)} of {len(self.task.db):,} transactions", listed.markup)
        columns = [Column(1, [listed]), Column(2, [Panel("Items", items), self._line_panel(focus)])]
        return Frame(ITEMS, _CODE[line], sentence, columns, arithmetic, self._aside(), **details)

    def _item_row(self, node: Itemset, focus: Itemset) -> Row:
        measured, decided = self.measured[node], self.decided.get(node)
        bounds = f"{number(measured.lower)} to {number(measured.upper)}"
        verdict = mark(decided.frequent, MEANS[decided.method]) if decided else ""
        cells = [chip(node[0]), f"{measured.count:,}", number(measured.expected_support), bounds]
        return Row([*cells, f'<div style="width:7em">{verdict}</div>'], "focus" if node == focus else "")

    def _line_panel(self, focus: Itemset) -> Panel:
        if not focus:
            return Panel("Terms", _TERMS)
        line = large_line(self.measured[focus], self.decided.get(focus), self.judge.threshold)
        return Panel(f"{written(focus)} on the number line", line)

    def _maximal(self) -> set[Itemset]:
        return {each.itemset for each in self.found}

    def _aside(self, fresh: bool = False) -> list[Panel]:
        return [results_panel(self.found, fresh=fresh, title="Maximal itemsets")]


_TERMS: Markup = (
    '<div style="min-height:5.6em">',
    *remark("Count: the transactions that may hold the itemset. Expected support, μ: how many do on average."),
    *remark("Probabilistic support: the highest number that it reaches with probability τ or more."),
    *remark("Bounds: limits on the probabilistic support, which cost nothing once μ is known."),
    "</div>",
)
