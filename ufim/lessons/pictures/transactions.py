"""The transactions, as rows of chips."""

from collections.abc import Collection, Sequence

from ufim.lessons.dials import cell_key
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.markup import Row, chip
from ufim.lessons.wording import Parts, factor, product
from ufim.model.words import number
from ufim.textbook.tree import Path


class Transactions:
    """With an `order`, a row shows only those items, in that order. If `bare`, it shows no probabilities."""

    def __init__(
        self, paths: Sequence[Path], order: Sequence[str] | None = None, *, draggable: bool = True, bare: bool = False
    ) -> None:
        self.paths, self.draggable, self.bare = paths, draggable, bare
        self.cells = [dict(path.cells) for path in paths]
        if order is not None:
            self.cells = [{item: cells[item] for item in order if item in cells} for cells in self.cells]
        self._rows: dict[tuple[int, bool, tuple[str, ...]], str] = {}

    def picture(
        self,
        row: int | None = None,
        items: Collection[str] = (),
        gone: Collection[str] = (),
        title: str = "Transactions",
    ) -> Picture:
        """`row` is in focus. `items` are outlined: in that row, or else in each that has them all."""
        rows = []
        for at, cells in enumerate(self.cells):
            outlined = items if row in (at, None) and all(item in cells for item in items) else ()
            states = tuple("gone" if item in gone else "focus" if item in outlined else "" for item in cells)
            rows.append(self._row(at, at == row, states))
        return Picture("transactions", title, ("<table>", *rows, "</table>"))

    def holding(self, itemset: Collection[str]) -> list[int]:
        return [at for at, cells in enumerate(self.cells) if all(item in cells for item in itemset)]

    def products(self, itemset: Sequence[str]) -> list[Parts]:
        """For each transaction that may hold the itemset, the factors of its share of the expected support."""
        return [
            [
                *product(
                    *(factor(self.cells[at][item], n % 3, cell_key(at, item)) for n, item in enumerate(sorted(itemset)))
                ),
                f" × {number(self.paths[at].count)}" * (self.paths[at].count != 1),
            ]
            for at in self.holding(itemset)
        ]

    def _row(self, at: int, is_focus: bool, states: tuple[str, ...]) -> str:
        if (at, is_focus, states) not in self._rows:
            chips = "".join(
                chip(item, None if self.bare else probability, cell_key(at, item), state, draggable=self.draggable)
                for (item, probability), state in zip(self.cells[at].items(), states, strict=True)
            )
            self._rows[at, is_focus, states] = Row([f"t{at + 1}", chips or "–"], "focus" * is_focus).markup
        return self._rows[at, is_focus, states]
