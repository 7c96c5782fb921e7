"""The lesson on APMFIM: PMFIM's search, with each node decided by the normal estimate."""

from collections.abc import Iterator, Sequence
from html import escape

from ufim.lessons.maximal.distribution import estimate_arithmetic, estimate_picture
from ufim.lessons.maximal.histogram import Histogram
from ufim.lessons.maximal.pmfim import SEARCH, Search
from ufim.lessons.maximal.reasoning import maximal_lesson, reasoning
from ufim.lessons.stage.frames import Frame, KeySteps, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import LessonTooLarge
from ufim.lessons.stage.markup import Row, mark, pseudocode, table
from ufim.lessons.wording import written
from ufim.model.database import Database
from ufim.model.distribution import moments, support_distribution
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook import run
from ufim.textbook.probabilistic import Decided, DecisionMethod, Measured
from ufim.textbook.steps import Itemset, Step

_MOST_BARS = 300


def apmfim_lesson(db: Database, *, min_count: float, min_probability: float, progress: Progress = silent) -> Lesson:
    """APMFIM step by step, and then its answer beside the exact one."""
    return maximal_lesson("apmfim", _Estimates.frames_of, db, min_count, min_probability, progress)


class _Estimates(Search):
    code = pseudocode(
        sort="sort the frequent items by estimate",
        child="grow(X): for each later item y:",
        COVERED="  X + y in a result? frequent",
        end="    with all later items too? stop",
        ESTIMATE="  else: is the estimate ≥ λ?",
        grow="  if frequent: grow(X + y)",
        leaf="a leaf in no result is maximal",
    )
    sorted_by, follows = "estimate", "along with the standard deviation σ"

    def __init__(self, task: Task, steps: Sequence[Step]) -> None:
        super().__init__(task, steps)
        self.keys = KeySteps("ESTIMATE", "COVERED", "child", "maximal", "cut", "end", "infrequent", "wrong")
        most = max((each.count for each in self.measured.values()), default=0)
        if most > _MOST_BARS:
            raise LessonTooLarge
        highest = max((support_distribution(self.tester.chances(each)).max() for each in self.measured), default=1)
        self.histogram = Histogram("estimate", most, float(highest), 190)

    def figures(self, measured: Measured, decided: Decided | None = None) -> Picture:
        chances = self.tester.chances(measured.itemset)
        return estimate_picture(written(measured.itemset), chances, self.tester.threshold, self.histogram)

    def ask(self, measured: Measured, step: Decided) -> Question:
        formula, _, _ = estimate_arithmetic(self.tester.chances(step.itemset), self.tester.tau).partition(" →")
        prompt = f"The estimate is {formula}. What does APMFIM call {written(step.itemset)}?"
        choices = ("Frequent", "Infrequent")
        return Question(prompt, choices[not step.frequent], self.figures(measured), choices=choices)

    def explain(self, measured: Measured, step: Decided) -> tuple[str, str]:
        if step.method is DecisionMethod.COVERED:
            return reasoning(self.tester, measured, step)
        exact, name = self.tester.exactly(step.itemset), written(step.itemset)
        sentence = (
            f"The normal curve puts the probabilistic support of {name} at {step.support:,}, so APMFIM calls it "
            f"{'frequent' if step.frequent else 'infrequent'}. "
        ) + (
            "It never computes the bars."
            if exact.frequent == step.frequent
            else f"That is wrong: it is {exact.support:,}."
        )
        verdict = f" {'≥' if step.frequent else '<'} λ = {self.tester.threshold:,}"
        return sentence, f"{name}: {estimate_arithmetic(self.tester.chances(step.itemset), self.tester.tau)}{verdict}"

    def is_key(self, step: Decided) -> bool:
        is_wrong = step.frequent != self.tester.exactly(step.itemset).frequent
        return super().is_key(step) | (is_wrong and self.keys.first("wrong"))

    def sums(self, node: Itemset) -> str:
        return "μ = {},  σ = {}".format(*map(number, moments(self.tester.chances(node))))

    def result(self) -> Iterator[Frame]:
        ours = {written(each.itemset) for each in self.results.found}
        exact = {written(each) for each in run("pmfim", self.task)}
        rows = (Row([escape(name), mark(name in ours), mark(name in exact)]) for name in sorted(ours | exact))
        sentence = f"Done: {counted(len(ours), 'maximal itemset')}, with no exact distribution. " + (
            "Here that is the exact answer, but nothing guarantees it."
            if ours == exact
            else "The exact answer differs. The estimate gets better as the data gets longer."
        )
        beside = Picture("exact", "Maximal, by each", table(["", "APMFIM", "exact"], rows))
        yield Frame(SEARCH, sentence, self.results.whole(), beside, stop="Result", is_key=True)
