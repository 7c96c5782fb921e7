"""The lesson on PMFIM: the PMFIT grows, and each node is decided by the cheapest method that is enough."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from ufim.lessons.maximal.number_line import COUNT_KEY, MEAN_KEY, NumberLine
from ufim.lessons.maximal.pmfit_picture import PmfitPicture, node_key
from ufim.lessons.maximal.reasoning import (
    METHODS,
    frequent_probability,
    listed_transactions,
    maximal_lesson,
    opening,
    reasoning,
    tally,
)
from ufim.lessons.pictures.ghost_branch import MOST_DRAWN, ghost_branch
from ufim.lessons.pictures.results import Results
from ufim.lessons.stage.frames import Arithmetic, Frame, KeySteps, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.wording import factor, first_few, written
from ufim.model.database import Database
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.pmfim import ItemsSorted, LeafCovered, LoopEnded, pmfit
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester, Measured
from ufim.textbook.steps import Found, Itemset, Step

ITEMS, SEARCH = "Single items", "Search the PMFIT"
_MOST_IN_THE_WHOLE_TREE = 64


def pmfit_lesson(db: Database, *, min_count: float, min_probability: float, progress: Progress = silent) -> Lesson:
    """PMFIM step by step. The data may be long, as long as few of its itemsets are frequent.

    >>> from ufim.samples import SAMPLES
    >>> pmfit_lesson(SAMPLES["li-figure-3"].load(), min_count=3, min_probability=0.1).frames[-1].sentence[:24]
    'Done: 3 maximal itemsets'
    """
    return maximal_lesson("pmfim", Search.frames_of, db, min_count, min_probability, progress)


class Search:
    code = pseudocode(
        sort="sort the frequent items by rising μ",
        child="grow(X): for each later item y:",
        COVERED="  X + y in a result? frequent",
        end="    with all later items too? stop",
        COUNT="  count < λ? infrequent",
        LOWER_BOUND="  lower bound ≥ λ? frequent",
        UPPER_BOUND="  upper bound ≤ λ? infrequent",
        EXACT="  else compute the distribution",
        grow="  if frequent: grow(X + y)",
        leaf="a leaf in no result is maximal",
    )
    sorted_by, follows = "μ", "and the bounds follow from μ"

    def __init__(self, task: Task, steps: Sequence[Step]) -> None:
        self.task, self.steps, self.tester = task, steps, FrequencyTester(task)
        self.order = next(step.order for step in steps if isinstance(step, ItemsSorted))
        self.decided: dict[Itemset, Decided] = {}
        self.chance = f"P(support ≥ {self.tester.threshold:,})"
        self.results = Results("Maximal itemsets", "Each with the probability that its support reaches λ.")
        self.measured = {step.itemset: step for step in steps if isinstance(step, Measured)}
        self.line = NumberLine(self.measured.values(), self.tester.threshold)
        self.picture = PmfitPicture({*self.measured, *self._covered_nodes()}, self.order)
        self.transactions, self.listed = listed_transactions(task.db)
        self.keys = KeySteps(*(each.name for each in METHODS), "child", "maximal", "cut", "end", "infrequent")

    @classmethod
    def frames_of(cls, task: Task, steps: Sequence[Step]) -> Iterator[Frame]:
        return cls(task, steps).frames()

    def frames(self) -> Iterator[Frame]:
        yield opening(self.task, ITEMS)
        for step in self.steps:
            match step:
                case Decided():
                    yield from self._decide(step)
                case ItemsSorted(order) if order:
                    sentence = (
                        "The search is depth first, in a tree of itemsets called the PMFIT. The frequent items are the "
                        "root's children, rarest first. A node's children each add one item from its right."
                    )
                    arithmetic = f"By rising {self.sorted_by}: " + ", ".join(first_few(order, 12))
                    yield self._frame("sort", sentence, arithmetic, stop="The root's children", is_key=True)
                case LoopEnded():
                    yield self._end(step)
                case LeafCovered(itemset, cover):
                    sentence = f"{written(itemset)} has no frequent child, but {written(cover)} holds it: not maximal."
                    yield self._frame("leaf", sentence, f"{written(itemset)} ⊂ {written(cover)}", itemset)
                case Found():
                    yield self._found(step)
        yield from self._ending()

    def _covered_nodes(self) -> Iterator[Itemset]:
        for step in self.steps:
            if isinstance(step, Decided) and step.method is DecisionMethod.COVERED:
                yield step.itemset
            elif isinstance(step, LoopEnded):
                yield (*step.prefix, step.remaining[0])

    def _decide(self, step: Decided) -> Iterator[Frame]:
        node, name, question = step.itemset, written(step.itemset), None
        measured = self.measured.get(node) or self.tester.measure(node)
        if step.method is not DecisionMethod.COVERED:
            question = self.ask(measured, step)
        if len(node) > 1 and question:
            sentence = (
                f"{written(node[:-1])} is frequent, so its child {name} is tried. One pass over the transactions gives "
                f"its count and its expected support μ, {self.follows}."
            )
            yield self._frame("child", sentence, self.sums(node), node, is_key=self.keys.first("child"), is_detail=True)
        self.decided[node] = step
        sentence, arithmetic = self.explain(measured, step)
        is_key = self.is_key(step)
        if len(node) == 1:
            main, rows = self.figures(measured, step), self.transactions.picture(items=node, title=self.listed)
            yield Frame(ITEMS, sentence, main, rows, arithmetic, [self.code[step.method.name]], "", is_key, question)
        else:
            yield self._frame(step.method.name, sentence, arithmetic, node, question=question, is_key=is_key)
            if not step.frequent:
                yield from self._prune(node)

    def figures(self, measured: Measured, decided: Decided | None = None) -> Picture:
        return self.line.picture(measured, decided)

    def ask(self, measured: Measured, step: Decided) -> Question:
        choices = tuple(METHODS[method].capitalize() for method in list(METHODS)[1:])
        prompt = f"What is the cheapest method that decides whether {written(step.itemset)} is frequent?"
        return Question(prompt, METHODS[step.method].capitalize(), self.figures(measured), choices=choices)

    def explain(self, measured: Measured, step: Decided) -> tuple[str, str]:
        return reasoning(self.tester, measured, step)

    def is_key(self, step: Decided) -> bool:
        is_cut = len(step.itemset) > 1 and not step.frequent
        return self.keys.first(step.method.name) | (is_cut and self.keys.first("infrequent"))

    def sums(self, node: Itemset) -> Arithmetic:
        chances = self.tester.chances(node)
        terms = " + ".join(first_few([number(each) for each in chances[:7]], 6)) + " = "
        total = factor(chances.sum(), 1, MEAN_KEY)
        return ["count ", factor(len(chances), 0, COUNT_KEY), ",  μ = " + terms * (len(chances) > 1), total]

    def _prune(self, node: Itemset) -> Iterator[Frame]:
        later = self.order[self.order.index(node[-1]) + 1 :]
        if not later:
            return
        supersets = ((*node, *more) for size in range(len(later)) for more in combinations(later, size + 1))
        below, total = list(islice(supersets, MOST_DRAWN)), 2 ** len(later) - 1
        spared, is_key = counted(total, "itemset"), self.keys.first("cut")
        sentences = (
            f"This branch lies below {written(node)}. But no superset of an infrequent itemset can be frequent.",
            f"So the branch is cut, which spares {spared}.",
        )
        for cut, sentence in enumerate(sentences):
            ghost = ghost_branch(node, below, total, f"{spared} spared", cut=bool(cut), label="".join)
            yield self._frame("grow", sentence, "", node, beside=ghost, is_key=is_key, is_detail=True)

    def _found(self, step: Found) -> Frame:
        name, chance = written(step.itemset), number(frequent_probability(self.tester, step.itemset))
        self.results.add(step, node_key(step.itemset), f"{self.chance} = {chance}")
        sentence = f"{name} has no frequent child, and no result so far holds it: it is maximal."
        details: dict[str, Any] = {"fresh": True, "stop": f"Maximal: {name}", "is_key": self.keys.first("maximal")}
        return self._frame("leaf", sentence, f"{name} is maximal", step.itemset, **details)

    def _end(self, step: LoopEnded) -> Frame:
        node, whole, cover = (*step.prefix, step.remaining[0]), written(step.prefix + step.remaining), step.cover
        self.decided.setdefault(node, Decided(node, True, DecisionMethod.COVERED, cover=cover))
        sentence = (
            f"Next is {written(node)}. All that it and the nodes to its right could grow into is {whole}, which is "
            f"part of the result {written(cover)}. Nothing new can come of them, so this loop ends."
        )
        return self._frame("end", sentence, f"{whole} ⊆ {written(cover)}", node, is_key=self.keys.first("end"))

    def _ending(self) -> Iterator[Frame]:
        if not self.order:
            sentence = "No item is frequent, so the tree stays empty. Try a lower λ or a lower τ."
            yield Frame(ITEMS, sentence, self.transactions.picture(title=self.listed), stop="Result", is_key=True)
        else:
            yield from self.result()

    def result(self) -> Iterator[Frame]:
        if sum(2 ** len(each.itemset) for each in self.results.found) <= _MOST_IN_THE_WHOLE_TREE:
            yield self._whole_tree()
        methods = Counter(step.method for step in self.decided.values())
        sentence = (
            f"Done: {counted(len(self.results), 'maximal itemset')}. Of the {counted(methods.total(), 'itemset')} "
            f"decided, {methods[DecisionMethod.EXACT]} needed an exact distribution. The bounds decide more "
            "often in longer data."
        )
        yield Frame(SEARCH, sentence, self.results.whole(), tally(methods), stop="Result", is_key=True)

    def _whole_tree(self) -> Frame:
        supports = {measured.itemset: support for measured, support in pmfit(self.task)}
        details = {node: "★ " * (node in self._maximal()) + f"{support:,}" for node, support in supports.items()}
        drawing = PmfitPicture(supports, self.order, details.values()).whole(details, self.decided)
        computed = sum(self.decided[node].support is not None for node in supports if node in self.decided)
        sentence = (
            f"The maximal itemsets stand for all {len(supports)} frequent ones, their subsets. Here is the whole "
            f"PMFIT. The search computed {computed} of these {len(supports)} probabilistic supports."
        )
        legend = "Each with its probabilistic support. ★ is maximal. A dashed node was never visited."
        main = Picture("pmfit", "The whole PMFIT", drawing, legend)
        return Frame(SEARCH, sentence, main, aside=self.results.so_far(), stop="The whole PMFIT", is_key=True)

    def _frame(
        self,
        line: str,
        sentence: str,
        arithmetic: Arithmetic = "",
        focus: Itemset = (),
        *,
        beside: Picture | None = None,
        fresh: bool = False,
        **details: Any,
    ) -> Frame:
        drawing = self.picture.searched(self.decided, self._maximal(), focus)
        tree = Picture("pmfit", "PMFIT, the search tree", drawing, "✓ is frequent, ✗ is infrequent, and ★ is maximal.")
        if not beside and focus in self.measured:
            beside = self.figures(self.measured[focus], self.decided.get(focus))
        return Frame(
            SEARCH, sentence, tree, beside, arithmetic, [self.code[line], *self.results.so_far(fresh)], **details
        )

    def _maximal(self) -> set[Itemset]:
        return {each.itemset for each in self.results.found}
