"""The lesson on possible worlds: they are drawn at random, and their mean support closes on the expected support."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ufim.figures.style import ACCENT, BAD, MUTED
from ufim.lessons.dials import cell_key
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.markup import Row, chip, mark, table
from ufim.lessons.stage.shapes import INK, Drawing, Mark, Path, Rect, Shape, Text
from ufim.lessons.wording import sum_of, written
from ufim.model.database import Database
from ufim.model.words import counted, number
from ufim.textbook.tree import transaction_paths

_ONE_BY_ONE, _STAGES = 5, (20, 100, 2000)
_LEFT, _LENGTH, _TOP, _HEIGHT = 30, 330, 34, 220


def worlds_lesson(db: Database, itemset: Sequence[str], seed: int = 0) -> Lesson:
    """For a handful of transactions."""
    return Lesson("Possible worlds", _Worlds(db, itemset, seed).frames())


class _Worlds:
    def __init__(self, db: Database, itemset: Sequence[str], seed: int) -> None:
        self.transactions, self.itemset, self.name = (
            Transactions(list(transaction_paths(db))),
            itemset,
            written(itemset),
        )
        random = np.random.default_rng(seed)
        self.present = [{item: random.random(_STAGES[-1]) < p for item, p in row.items()} for row in db]
        """For each transaction and item: whether it is there, in each world."""
        rows = self.transactions.holding(itemset)
        self.holds = {row: np.all([self.present[row][item] for item in itemset], axis=0) for row in rows}
        self.supports = sum(self.holds.values(), np.zeros(_STAGES[-1], int))
        self.means = self.supports.cumsum() / np.arange(1, _STAGES[-1] + 1)
        self.expected = float(db.chances_of(db.ids_of(itemset))[1].sum())

    def frames(self) -> Iterator[Frame]:
        sentence = (
            f"How many transactions really hold {self.name}? Nobody knows. So toss a weighted coin for every item."
        )
        yield Frame("Draw", sentence, self._world(0), self.transactions.picture())
        for drawn in range(1, _ONE_BY_ONE + 1):
            support, terms = int(self.supports[drawn - 1]), " + ".join(map(str, self.supports[:drawn]))
            sentence = f"Toss again. In world {drawn}, the support of {self.name} is {support}."
            arithmetic = f"mean support so far: ({terms}) / {drawn} = {number(self.means[drawn - 1])}"
            if drawn == 1:
                sentence = (
                    f"This is one possible world. In it, all is certain: {self.name} is in "
                    f"{counted(support, 'transaction')}."
                )
                arithmetic = f"support: {support}"
            yield Frame("Draw", sentence, self._world(drawn), self._chart(drawn), arithmetic)
        for drawn, remark in zip(
            _STAGES,
            (
                "keeps jumping, but the mean calms down",
                "hardly moves the mean now",
                "is as random as ever, but the mean has settled",
            ),
            strict=True,
        ):
            sentence = f"After {drawn:,} worlds, a single world's support {remark}."
            yield Frame(
                "Many", sentence, self._chart(drawn), self._world(drawn), f"mean: {number(self.means[drawn - 1])}"
            )
        sentence = "What the mean closes on is the expected support. It can be read off the table, with no coin tossed."
        rows, parts = self.transactions.picture(items=self.itemset), sum_of(self.transactions.products(self.itemset))
        yield Frame("Exact", sentence, self._chart(_STAGES[-1], True), rows, [*parts, f" = {number(self.expected)}"])

    def _world(self, drawn: int) -> Picture:
        def row(at: int, cells: dict[str, float]) -> Row:
            is_there = {item: not drawn or self.present[at][item][drawn - 1] for item in cells}
            chips = "".join(
                chip(
                    item,
                    p if drawn else None,
                    f"world/{cell_key(at, item)}",
                    "focus" * bool(drawn) if is_there[item] else "gone",
                )
                for item, p in cells.items()
            )
            holds = at in self.holds and bool(self.holds[at][drawn - 1])
            return Row([f"t{at + 1}", chips, mark(holds) if drawn else "?"])

        rows = (row(*each) for each in enumerate(self.transactions.cells))
        legend = f"✓ holds {self.name}. A struck item is not there." * bool(drawn)
        return Picture("world", f"World {drawn:,}" if drawn else "The truth", table([], rows), legend)

    def _at(self, drawn: float, support: float) -> tuple[float, float]:
        return _LEFT + 14 + _LENGTH * math.log(drawn, _STAGES[-1]), _TOP + _HEIGHT * (
            1 - support / max(len(self.holds), 1)
        )

    def _chart(self, drawn: int, with_expected: bool = False) -> Picture:
        right, bottom = self._at(_STAGES[-1], 0)
        axes: list[Mark] = [
            Text(4, 10, "support", "start", colour=MUTED),
            Text(right / 2 + 14, bottom + 44, "worlds drawn", colour=MUTED),
        ]
        for support in range(len(self.holds) + 1):
            y = self._at(1, support)[1]
            axes += [
                Path(f"M{_LEFT} {y:g}H{right:g}", stroke=MUTED, thickness=0.5),
                Text(_LEFT - 8, y, str(support), "end"),
            ]
        axes += [Text(self._at(each, 0)[0], bottom + 22, f"{each:,}") for each in (1, 10, 100, 1000)]
        shapes, ends = [Shape("chart/axes", 0, 0, tuple(axes))], [*range(_ONE_BY_ONE + 1), *_STAGES]
        for first, last in pairwise(each for each in ends if each <= drawn):
            # Where worlds crowd on the axis, only some get a dot.
            worlds = np.unique(np.geomspace(first + 1, last, 40).round().astype(int)).tolist()
            dots = tuple(
                Rect(x - 4, y - 4, 8, 8, MUTED, 0.6, radius=4)
                for x, y in (self._at(n, self.supports[n - 1]) for n in worlds)
            )
            points = (self._at(n, self.means[n - 1]) for n in [max(first, 1), *worlds])
            line = Path("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), stroke=ACCENT, thickness=3)
            shapes += [
                Shape(f"chart/dots/{last}", 0, 0, dots, "link"),
                Shape(f"chart/mean/{last}", 0, 0, (line,), "link"),
            ]
        mean = Text(10, -14, number(round(self.means[drawn - 1], 2)), "start", True, INK)
        shapes.append(
            Shape("chart/now", *self._at(drawn, self.means[drawn - 1]), (Rect(-6, -6, 12, 12, ACCENT, radius=6), mean))
        )
        if with_expected:
            line = Path(f"M0 0H{_LENGTH}", stroke=BAD, thickness=2, dashes="6 4")
            words = Text(_LENGTH, 20, f"expected support {number(self.expected)}", "end", True, BAD)
            shapes.append(Shape("chart/expected", *self._at(1, self.expected), (line, words), "link"))
        legend = "A dot is one world. The line is the mean so far."
        return Picture("chart", f"The support of {self.name}", Drawing(right + 52, bottom + 58, shapes), legend)
