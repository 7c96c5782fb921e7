"""The lessons on pApriori and TODIS-MAX, which go through the lattice level by level."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from ufim.lessons.maximal.border import MOST_ITEMS, border_picture
from ufim.lessons.maximal.number_line import NumberLine
from ufim.lessons.maximal.reasoning import METHODS, frequent_probability, maximal_lesson, opening, reasoning, tally
from ufim.lessons.pictures.lattice import Lattice, itemset_key
from ufim.lessons.pictures.results import Results
from ufim.lessons.stage.frames import Arithmetic, Frame, KeySteps, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.wording import written
from ufim.model.database import Database
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester, Measured
from ufim.textbook.steps import Found, Itemset, Joined, LevelStarted, Step

_LEVELS = {
    "join": "for k = 1, 2, …: join into size k",
    "prune": "  prune by infrequent subsets",
    "COUNT": "  count < λ? infrequent",
    "UPPER_BOUND": "  upper bound ≤ λ? infrequent",
}


def p_apriori_lesson(db: Database, *, min_count: float, min_probability: float, progress: Progress = silent) -> Lesson:
    """pApriori step by step, and then the border that its frequent itemsets make."""
    return maximal_lesson("p-apriori", _PApriori.frames_of, db, min_count, min_probability, progress)


def todis_lesson(db: Database, *, min_count: float, min_probability: float, progress: Progress = silent) -> Lesson:
    return maximal_lesson("todis-max", _Todis.frames_of, db, min_count, min_probability, progress)


class _PApriori:
    code = pseudocode(
        **_LEVELS, EXACT="  else compute the distribution", maximal="keep those with no frequent superset"
    )
    key_steps: tuple[str, ...] = (
        "level 1",
        "level 2",
        "level 3",
        "pruned",
        "COUNT",
        "UPPER_BOUND",
        "EXACT",
        "EXACT 2",
        "EXACT 3",
        "EXACT False",
    )
    first_level = "pApriori is Apriori with a costlier test. It starts with every item as a candidate."
    survivors = "frequent itemsets"
    lesson_learnt = "Every frequent itemset needed one, maximal or not."

    def __init__(self, task: Task, steps: Sequence[Step]) -> None:
        self.task, self.steps, self.tester = task, steps, FrequencyTester(task)
        self.measured = {step.itemset: step for step in steps if isinstance(step, Measured)}
        self.line = NumberLine(self.measured.values(), self.tester.threshold)
        self.lattice = Lattice([step.itemset for step in steps if isinstance(step, Joined)], compact=True)
        self.keys, self.phase = KeySteps(*self.key_steps), "Level 1"
        self.methods = Counter[DecisionMethod]()
        self.found: list[Found] = []

    @classmethod
    def frames_of(cls, task: Task, steps: Sequence[Step]) -> Iterator[Frame]:
        return cls(task, steps).frames()

    def frames(self) -> Iterator[Frame]:
        yield opening(self.task, self.phase)
        for step, following in zip_longest(self.steps, self.steps[1:]):
            yield from self.tell(step, following)
        yield from self._ending()

    def tell(self, step: Step, following: Step | None) -> Iterator[Frame]:
        match step:
            case LevelStarted() if isinstance(following, Joined):
                self.phase = f"Level {step.size}"
                self.lattice.drop_infrequent()
            case Joined(itemset, missing):
                parents = [itemset[:-1], (*itemset[:-2], itemset[-1])] * (len(itemset) > 1)
                self.lattice.add(itemset, "ghost" if missing else "", parents, "?")
                if missing:
                    sentence = f"{written(itemset)} is pruned at no cost: its subset {written(missing)} is infrequent."
                    yield self.frame("prune", sentence, "", itemset, is_key=self.keys.first("pruned"), is_detail=True)
                if not isinstance(following, Joined):
                    yield self._level(len(itemset))
            case Decided():
                yield self.decide(step)
            case Found():
                self.found.append(step)

    def decide(self, step: Decided) -> Frame:
        itemset, measured, method = step.itemset, self.measured[step.itemset], step.method
        question = None
        if method is not DecisionMethod.COVERED and not self.methods[method]:
            choices = tuple(METHODS[DecisionMethod[name]].capitalize() for name in ("COUNT", "UPPER_BOUND", "EXACT"))
            prompt = f"What is the cheapest method that decides whether {written(itemset)} is frequent?"
            question = Question(prompt, METHODS[method].capitalize(), self.line.picture(measured), choices=choices)
        self.methods[method] += 1
        self.lattice.decide(itemset, step.frequent, "" if step.support is None else f"{step.support:,}")
        sentence, arithmetic = reasoning(self.tester, measured, step, has_lower_bound=False)
        kinds = (method.name, f"{method.name} {len(itemset)}", f"{method.name} {step.frequent}")
        is_key = any([self.keys.first(kind) for kind in kinds])  # noqa: C419 (each kind must be ticked off)
        beside = self.line.picture(measured, step)
        return self.frame(method.name, sentence, arithmetic, itemset, beside, is_key=is_key, question=question)

    def frame(
        self,
        line: str,
        sentence: str,
        arithmetic: Arithmetic = "",
        focus: Itemset = (),
        beside: Picture | None = None,
        **details: Any,
    ) -> Frame:
        legend = "✓ is frequent, ✗ is not. A number is a probabilistic support that was computed."
        main = Picture("lattice", "Candidates, level by level", self.lattice.draw([focus] * bool(focus)), legend)
        return Frame(self.phase, sentence, main, beside, arithmetic, [self.code[line], tally(self.methods)], **details)

    def _level(self, size: int) -> Frame:
        count = sum(len(each) == size and not state for each, state in self.lattice.states.items())
        sentence = (
            f"The {self.survivors} of size {size - 1} are joined, as in Apriori. That gives "
            f"{counted(count, 'candidate')}."
        )
        is_key = self.keys.first(f"level {size}")
        return self.frame("join", sentence if size > 1 else self.first_level, stop=self.phase, is_key=is_key)

    def _ending(self) -> Iterator[Frame]:
        maximal = [
            each for each in self.found if not any(set(each.itemset) < set(other.itemset) for other in self.found)
        ]
        results = Results("Maximal itemsets", "Each with the probability that its support reaches λ.")
        for each in maximal:
            chance = (
                f"P(support ≥ {self.tester.threshold:,}) = {number(frequent_probability(self.tester, each.itemset))}"
            )
            results.add(each, itemset_key(each.itemset), chance)
        if not maximal:
            sentence = "No itemset is frequent. Try a lower λ or a lower τ."
            yield Frame(
                self.phase, sentence, opening(self.task, "").beside or results.whole(), stop="Result", is_key=True
            )
            return
        if len(self.tester.columns) <= MOST_ITEMS:
            yield from self._border([each.itemset for each in maximal])
        sentence = (
            f"Done: {counted(len(results), 'maximal itemset')}, at the cost of "
            f"{counted(self.methods[DecisionMethod.EXACT], 'exact distribution')}. {self.lesson_learnt}"
        )
        yield Frame("Result", sentence, results.whole(), tally(self.methods), stop="Result", is_key=True)

    def _border(self, maximal: Sequence[Itemset]) -> Iterator[Frame]:
        items = list(self.tester.columns)
        sentence = (
            "Every subset of a frequent itemset is frequent, so one border divides the lattice. A maximal itemset is "
            "one that any further item takes across it."
        )
        yield Frame("Result", sentence, border_picture(items, maximal), stop="The border", is_key=True)
        for at, each in enumerate(maximal):
            sentence = (
                f"{written(each)} is maximal. With its subsets, it stands for "
                f"{counted(2 ** len(each) - 1, 'frequent itemset')}."
            )
            yield Frame("Result", sentence, border_picture(items, maximal, each), is_key=at < 3, is_detail=True)


class _Todis(_PApriori):
    code = pseudocode(
        **_LEVELS,
        keep="  else keep it, undecided",
        top="from the longest down:",
        COVERED="  in a result? skip it",
        EXACT="  else compute the distribution",
    )
    key_steps = ("level 1", "keep", "COUNT", "UPPER_BOUND", "level 3", "EXACT True", "EXACT False", "COVERED")
    first_level = "TODIS-MAX first goes level by level with only the cheap tests. It starts with every item."
    survivors = "undecided candidates"
    lesson_learnt = "No subset of a maximal itemset needed one."

    def tell(self, step: Step, following: Step | None) -> Iterator[Frame]:
        if isinstance(step, Measured) and not self.tester.ruled_out(step):
            sentence = (
                f"Neither its count nor the upper bound rules out {written(step.itemset)}. It stays undecided: its "
                "distribution may never be needed."
            )
            arithmetic = f"{written(step.itemset)}: count {step.count:,} ≥ λ, and upper bound {number(step.upper)} > λ"
            yield self.frame(
                "keep", sentence, arithmetic, step.itemset, self.line.picture(step), is_key=self.keys.first("keep")
            )
        if isinstance(step, Decided) and step.method is DecisionMethod.EXACT and not self.methods[step.method]:
            self.phase = "Confirm"
            self.lattice.drop_infrequent()
            sentence = (
                "Every frequent itemset is among these candidates. They are now confirmed from the longest down, since "
                "one that is frequent settles all its subsets."
            )
            yield self.frame("top", sentence, stop="From the longest down", is_key=True, is_detail=True)
        yield from super().tell(step, following)
