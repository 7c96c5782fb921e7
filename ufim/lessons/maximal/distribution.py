"""The lesson on one itemset's support distribution: how it is computed, bounded and estimated."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from ufim.figures.style import ACCENT, MUTED, WARM
from ufim.lessons.dials import minsup_dial, tau_dial
from ufim.lessons.maximal.histogram import Histogram, rounded
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Factor, Frame, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import LessonTooLarge
from ufim.lessons.stage.markup import Row, mark, table
from ufim.lessons.stage.shapes import INK, Drawing, Rect, Shape, Text
from ufim.lessons.wording import GAP, Parts, first_few, joined, sum_of, written
from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.distribution import (
    chernoff_bounds,
    moments,
    normal_estimate,
    probabilistic_support,
    support_distribution,
    tail_probabilities,
)
from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.tree import transaction_paths

BUILD, READ, FASTER = "One transaction at a time", "Read it", "Faster"
_MOST_TRANSACTIONS, _MOST_STEPPED, _LIFT = 300, 8, 6


def distribution_lesson(
    db: Database, *, min_count: float, min_probability: float, itemset: Sequence[str] = ()
) -> Lesson:
    """The distribution of an itemset's support. Without an `itemset`, it is that of the two commonest items.

    >>> from ufim.samples import SAMPLES
    >>> lesson = distribution_lesson(SAMPLES["li-figure-1"].load(), min_count=1, min_probability=0.5, itemset=["A"])
    >>> next(frame.arithmetic_text for frame in lesson.frames if frame.stop == "The tail")
    'P(support ≥ 1) = 0.56 + 0.12 = 0.68 ≥ τ = 0.5'
    """
    task = Task(db, Query(min_count=min_count, min_probability=min_probability))
    if len(db) > _MOST_TRANSACTIONS:
        raise LessonTooLarge
    if not len(db.item_ids):
        raise UfimError("The data has no item, so there is no support to show.")
    frames = _Distribution(task, db.names_of(db.ids_of(itemset)) or commonest_pair(db)).frames()
    return Lesson("The support distribution", frames, dials=[minsup_dial(task.query), tau_dial(min_probability)])


def commonest_pair(db: Database) -> tuple[str, ...]:
    """The two commonest items, or only the first if they never meet."""
    ids = np.argsort(-db.item_supports, kind="stable")[:2].tolist()
    return db.names_of(ids if len(db.chances_of(ids)[0]) else ids[:1])


def estimate_picture(name: str, chances: Floats, threshold: int, histogram: Histogram) -> Picture:
    """The exact distribution, under the normal curve that has its mean and its variance."""
    shapes = histogram.bars(support_distribution(chances).tolist(), threshold)
    shapes += [histogram.bell(*moments(chances)), histogram.threshold(threshold)]
    return Picture(
        histogram.name, f"The support of {name}", histogram.draw(*shapes), "Exact bars, and the normal curve."
    )


def estimate_arithmetic(chances: Floats, tau: float) -> str:
    mean, deviation = moments(chances)
    z = -NormalDist().inv_cdf(tau) + 0.0
    formula = f"⌊{number(mean)} + 0.5 {'−' if z < 0 else '+'} {number(abs(z))} × {number(deviation)}⌋"
    return f"⌊μ + 0.5 + zσ⌋ = {formula} → {normal_estimate(chances, tau)}"


class _Distribution:
    def __init__(self, task: Task, itemset: Sequence[str]) -> None:
        self.task, self.itemset, self.name = task, sorted(itemset), written(itemset)
        self.threshold, self.tau = task.whole_count, float(task.query.min_probability or 0)
        self.rows, self.chances = task.db.chances_of(task.db.ids_of(itemset))
        self.stepped = min(len(self.chances), _MOST_STEPPED)
        self.table = [support_distribution(self.chances[:seen]).tolist() for seen in range(self.stepped + 1)]
        """Row j is the distribution over the first j transactions."""
        self.masses = support_distribution(self.chances)
        self.growing = Histogram("growing", self.stepped)
        self.whole = Histogram("whole", len(self.chances), float(self.masses.max()) * 1.15)

    def frames(self) -> Iterator[Frame]:
        yield self._opening()
        sentence = "With no transaction read, the support is 0 for certain. The table's first row says the same."
        start = self._growing(*self.growing.bars([1.0]), *self.growing.labels([1.0]))
        yield Frame(
            BUILD, sentence, start, self._table(0), "P(support = 0) = 1", stop="Build it", is_key=True, is_detail=True
        )
        for seen in range(1, self.stepped + 1):
            yield from self._add(seen)
        yield from self._read()
        if len(self.chances) > 1:
            yield self._halving()
        yield self._bounds()
        exact, estimate = probabilistic_support(self.chances, self.tau), normal_estimate(self.chances, self.tau)
        sentence = (
            "A sum of many chances is nearly normal, so its mean μ and standard deviation σ give an estimate. z "
            "is what "
            f"a standard normal passes with probability τ. The estimate is {estimate}, and the truth {exact}."
        )
        picture = estimate_picture(self.name, self.chances, self.threshold, self.whole)
        arithmetic = estimate_arithmetic(self.chances, self.tau)
        yield Frame(FASTER, sentence, picture, None, arithmetic, stop="The normal estimate", is_key=True)

    def _opening(self) -> Frame:
        rows = Transactions(list(transaction_paths(self.task.db)))
        products = (
            ["".join(p if isinstance(p, str) else p.text for p in each)] for each in rows.products(self.itemset)
        )
        chances = (
            Row([f"t{row + 1}", *[f"{text} ="] * (len(self.itemset) > 1), f"<b>{number(chance)}</b>"])
            for row, (text,), chance in zip(self.rows, products, self.chances, strict=False)
        )
        sentence = (
            f"{counted(len(self.chances), 'transaction')} may hold {self.name}, each with its own probability p. "
            "So its "
            f"support can be anything from 0 to {len(self.chances)}. How likely is each?"
        )
        main = Picture("chances", f"The probability p of {self.name}", table([], chances))
        return Frame(BUILD, sentence, main, rows.picture(items=self.itemset), stop="The probabilities", is_key=True)

    def _add(self, seen: int) -> Iterator[Frame]:
        """A transaction splits each bar in two, and then one of the parts moves right."""
        p, old, new, bars = float(self.chances[seen - 1]), self.table[seen - 1], self.table[seen], self.growing
        name, stays = f"t{self.rows[seen - 1] + 1}", [mass * (1 - p) for mass in old] + [0]
        staying = [bars.bar(f"stay/{seen}/{i}", i, mass) for i, mass in enumerate(stays[:-1])]
        split = [bars.bar(f"move/{seen}/{i}", i, mass * p, stays[i], WARM, _LIFT) for i, mass in enumerate(old)]
        moved = [bars.bar(f"move/{seen}/{i}", i + 1, mass * p, stays[i + 1], WARM) for i, mass in enumerate(old)]
        sentence = (
            f"{name} holds {self.name} with probability {number(p)}. So each bar splits: that share of it, on top, is "
            f"where {name} adds 1 to the support. In the rest, it adds nothing."
        )
        picture = self._growing(*staying, *split, *bars.labels(old, _LIFT))
        arithmetic = f"p = {number(p)}{GAP}1 − p = {number(1 - p)}"
        yield Frame(BUILD, sentence, picture, self._table(seen - 1), arithmetic, is_key=seen <= 3, is_detail=True)

        i = int(np.argmax(new[1:-1])) + 1 if seen > 1 else 1
        terms: list[Parts] = [
            [Factor(rounded(old[at]), (f"table/{seen - 1}/{at}/value",), tone), f" × {number(share)}"]
            for at, share, tone in ((i, 1 - p, 1), (i - 1, p, 0))
            if at < len(old)
        ]
        total = Factor(rounded(new[i]), (f"table/{seen}/{i}/value", bars.label_key(i)), 2)
        sentence = (
            "The upper parts move one place to the right. In the table, each new entry is the one above it times "
            "1 − p, "
            "plus the one above and to the left times p."
        )
        if seen > 2:
            sentence = (
                f"And so on, up to {name}. The support is i if it was i and {name} lacks {self.name}, or "
                f"was i − 1 and {name} holds it."
            )
        mistakes: dict[str | float, str] = {
            old[i - 1] * p: "That is only the part that moves in. Add the part that stays."
        }
        prompt = f"{name} has p = {number(p)}. What is P(support = {i}) after it?"
        question = Question(prompt, new[i], self._table(seen - 1), mistakes=mistakes) if seen in (2, 3) else None
        picture = self._growing(*staying, *moved, *bars.labels(new))
        parts = [f"after {name}, P(support = {i}) = ", *joined(" + ", terms), " = ", total]
        is_key = seen <= 3 or seen == self.stepped
        yield Frame(BUILD, sentence, picture, self._table(seen), parts, is_key=is_key, question=question)

    def _growing(self, *shapes: Shape) -> Picture:
        return Picture(
            "growing",
            f"The support of {self.name}, so far",
            self.growing.draw(*shapes),
            "A bar's height is its probability.",
        )

    def _table(self, seen: int) -> Picture:
        left, pitch, line = 122, 54, 30
        heads = [Text(left + i * pitch, 0, str(i), bold=True) for i in range(self.stepped + 1)]
        shapes = [Shape("table/heads", 0, 14, (Text(62, 0, "p", colour=MUTED), *heads))]
        width = left + (self.stepped + 0.55) * pitch
        for j, row in enumerate(self.table[: seen + 1]):
            y, name = 14 + (j + 1) * line, f"t{self.rows[j - 1] + 1}" if j else "start"
            band = Rect(0, -13, width, 26, ACCENT if j == seen else MUTED, 0.12, radius=6)
            chance = Text(62, 0, rounded(float(self.chances[j - 1])) * bool(j))
            shapes.append(Shape(f"table/{j}", 0, y, (band, Text(4, 0, name, "start", True), chance)))
            for i, mass in enumerate(row):
                origins = tuple(f"table/{j - 1}/{at}" for at in (i - 1, i) if 0 <= at < j)
                text = Text(0, 0, rounded(mass), key=f"table/{j}/{i}/value")
                shapes.append(Shape(f"table/{j}/{i}", left + i * pitch, y, (text,), origins=origins))
        drawing = Drawing(width, 30 + (self.stepped + 1) * line, shapes)
        return Picture("table", "Dynamic programming", drawing, "Column i is P(support = i), to three places.")

    def _whole(self, *shapes: Shape) -> Picture:
        masses, whole = self.masses.tolist(), self.whole
        bars = (*whole.bars(masses, self.threshold), *whole.labels(masses), whole.threshold(self.threshold))
        return Picture("whole", f"The support of {self.name}", whole.draw(*shapes, *bars))

    def _read(self) -> Iterator[Frame]:
        tails, support = tail_probabilities(self.masses), probabilistic_support(self.chances, self.tau)
        is_frequent, tail = support >= self.threshold, float(self.masses[self.threshold :].sum())
        terms: list[Parts] = [
            [Factor(rounded(mass), (self.whole.label_key(i),)) if self.whole.is_labelled else rounded(mass)]
            for i, mass in enumerate(self.masses.tolist())
            if i >= self.threshold
        ]
        sentence = (
            f"After all {len(self.chances)}, this is the support distribution. Its tail from λ on is the "
            "probability that "
            f"the support reaches λ. That {'reaches' if is_frequent else 'falls short of'} τ, so {self.name} is "
            f"{'' if is_frequent else 'not '}probabilistic frequent."
        )
        verdict = f" = {rounded(tail)} {'≥' if is_frequent else '<'} τ = {self.tau:g}"
        question = Question(f"What is P(support ≥ {self.threshold})?", tail, self._whole())
        parts = [f"P(support ≥ {self.threshold}) = ", *sum_of(terms), verdict]
        yield Frame(
            READ,
            sentence,
            self._whole(),
            None,
            parts,
            stop="The tail",
            is_key=True,
            question=question if self.whole.is_labelled else None,
        )
        rows = (
            Row([str(i), rounded(each), mark(i <= support)], "focus" * (i == support))
            for i, each in enumerate(tails.tolist())
        )
        sentence = (
            f"The highest number that the support reaches with probability τ or more is the probabilistic support: "
            f"here {support}. An itemset is probabilistic frequent just when that is at least λ."
        )
        beside = Picture("tails", "The tails", table(["i", "P(support ≥ i)", f"≥ {self.tau:g}?"], rows))
        main = self._whole(*self.whole.span(support - 0.5, support + 0.5, f"probabilistic support: {support}"))
        arithmetic = f"{support} {'≥' if is_frequent else '<'} λ = {self.threshold}"
        yield Frame(READ, sentence, main, beside, arithmetic, stop="Probabilistic support", is_key=True)

    def _halving(self) -> Frame:
        middle = len(self.chances) // 2
        halves = [support_distribution(each).tolist() for each in np.split(self.chances, [middle])]
        pictures = [Histogram(f"half{at}", len(self.chances) - middle, max(map(max, halves)), 70) for at in range(2)]
        shapes: list[Shape] = []
        for at, (histogram, masses, name) in enumerate(zip(pictures, halves, ("first", "second"), strict=True)):
            title = Shape(f"half{at}/title", histogram.width / 2, 20, (Text(0, 0, f"the {name} half", colour=INK),))
            shapes += [
                replace(each, y=each.y + 180 * at)
                for each in histogram.draw(title, *histogram.bars(masses), *histogram.labels(masses)).shapes
            ]
        i = min(self.threshold, len(self.chances))

        def mass(half: int, at: int) -> str | Factor:
            text = rounded(halves[half][at])
            return Factor(text, (pictures[half].label_key(at),), half) if pictures[half].is_labelled else text

        terms: list[Parts] = [
            [mass(0, j), " × ", mass(1, i - j)] for j in range(middle + 1) if 0 <= i - j < len(halves[1])
        ]
        sentence = (
            "Halving is another way. Find the distribution of each half of the transactions, and combine them: "
            f"the support is {i} when the halves' supports add up to {i}. This is a convolution."
        )
        parts = [f"P(support = {i}) = ", *sum_of(terms), f" = {rounded(float(self.masses[i]))}"]
        beside = Picture("halves", "Each half alone", Drawing(pictures[0].width, 360, shapes))
        return Frame(FASTER, sentence, self._whole(), beside, parts, stop="Halving", is_key=True)

    def _bounds(self) -> Frame:
        mean = moments(self.chances)[0]
        lower, upper = chernoff_bounds(mean, self.tau)
        outcome = "λ lies between them, so they do not decide this one."
        if lower >= self.threshold or upper <= self.threshold:
            outcome = f"λ lies outside them, so they alone show that it is {'in' * (lower < self.threshold)}frequent."
        sentence = (
            f"The Chernoff bounds enclose the probabilistic support, and need only the expected support μ. {outcome}"
        )
        main = self._whole(*self.whole.span(lower, upper, f"bounds: {number(lower)} to {number(upper)}"))
        terms = " + ".join(first_few([number(each) for each in self.chances[:7]], 6)) or "0"
        return Frame(FASTER, sentence, main, None, f"μ = {terms} = {number(mean)}", stop="Chernoff bounds", is_key=True)
