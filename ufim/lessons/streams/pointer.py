"""The lesson on SUF-growth's pointer: what a node really stores, and why a slide touches no node."""

from collections.abc import Iterator, Sequence
from typing import cast

from ufim.figures.style import ACCENT, MUTED, item_colour
from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.nodes import MARGIN, Boxes
from ufim.lessons.stage.shapes import Drawing, Path, Rect, Shape, Text, key
from ufim.lessons.wording import GAP, listing, node_text
from ufim.model.database import Database
from ufim.model.words import number
from ufim.textbook.sliding_tree import Slid, SlidingNode, Sweeping
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.tree import Cell

_COLUMN, _ROW, _TOP = 50, 54, 76


def pointer_lesson(batches: Sequence[Database], *, window: int) -> Lesson:
    """Follows the root's children through a short stream."""
    return Lesson("SUF-growth's pointer", _Pointers(batches, window).frames())


class _Pointers:
    def __init__(self, batches: Sequence[Database], window: int) -> None:
        self.batches, self.tree = batches, SufTree(window)
        self.rows: list[Cell] = sorted({min(row.items()) for batch in batches for row in batch if row})
        self.boxes = Boxes((item for item, _ in self.rows), (number(p) for _, p in self.rows))

    @property
    def nodes(self) -> list[SlidingNode]:
        return cast(list[SlidingNode], list(self.tree.root.children.values()))

    def frames(self) -> Iterator[Frame]:
        for newest, batch in enumerate(self.batches, 1):
            before = {node: node.pointer for node in self.nodes}
            for step in self.tree.arrive(batch):
                if isinstance(step, Slid) and newest > self.tree.size:
                    sentence = (
                        f"Batch {newest} arrives, and the window slides. No node is touched: a count that the "
                        "window has left is simply ignored."
                    )
                    yield self._frame(sentence)
                elif isinstance(step, Sweeping):
                    yield self._frame(self._told(before, [each for each in self.nodes if each in step.dead]))

    def _told(self, before: dict[SlidingNode, int], dead: Sequence[SlidingNode]) -> str:
        newest = self.tree.newest
        if not before:
            return (
                "Here are a few nodes after batch 1. Each has a count, and a pointer ▲ to the last batch that "
                "reached it."
            )
        reached = [node for node in self.nodes if node.pointer == newest]
        sentence = (
            f"Batch {newest} reaches {' and '.join(map(node_text, reached)) or 'none of these'}. Other nodes keep "
            "their pointers."
        )
        if late := [node for node in reached if before.get(node, newest) < newest - 1]:
            sentence += f" The pointer of {node_text(late[0])} shows that it missed a batch, so a 0 is filled in now."
        if dead:
            sentence += f" The pointer of {node_text(dead[0])} is behind the window, so that node is dead."
        return sentence

    def _frame(self, sentence: str) -> Frame:
        left, newest, held = 2 * MARGIN + self.boxes.width, self.tree.newest, self.tree.held
        height = _TOP + _ROW * (len(self.rows) - 0.3)

        def x(batch: float) -> float:
            return left + (batch - 0.5) * _COLUMN

        heads = [Text(x(at + 1), 0, str(at + 1), bold=True) for at in range(len(self.batches))]
        band = Rect(0, 0, _COLUMN, height - 26, ACCENT, 0.16)
        shapes = [
            Shape("pointer/window", x(newest - held + 0.5), 24, (band,), stretch=held),
            Shape(
                "pointer/name",
                x(newest + 1 - held) + (held - 1) * _COLUMN / 2,
                11,
                (Text(0, 0, "window", bold=True, colour=ACCENT),),
            ),
            Shape("pointer/heads", 0, 40, (Text(left - 8, 0, "batch", "end", colour=MUTED), *heads)),
        ]
        for node in self.nodes:
            name, y = (
                key("pointer", node.item, node.probability),
                _TOP + _ROW * self.rows.index((node.item, node.probability)),
            )
            state, at = "gone" * (node.pointer <= newest - self.tree.size), (MARGIN + self.boxes.width / 2, y)
            shapes.append(
                self.boxes.shape(
                    name, at, node.item, number(node.probability), colour=item_colour(node.item), state=state
                )
            )
            for batch, count in enumerate(node.values, node.pointer - len(node.values) + 1):
                marks = Rect(-19, -14, 38, 28, stroke=MUTED, radius=5), Text(0, 0, number(count))
                shapes.append(Shape(f"{name}/{batch}", x(batch), y, marks, "gone" * (batch <= newest - held)))
            shapes.append(Shape(f"{name}/pointer", x(node.pointer), y + 16, (Path("M0 0L8 13L-8 13Z", ACCENT),)))
        drawing = Drawing(left + len(self.batches) * _COLUMN + MARGIN, height, shapes)
        lists = GAP.join(f"{node_text(node)} {listing(self.tree.table(node))}" for node in self.nodes)
        return Frame(
            f"Batch {newest}",
            sentence,
            Picture("pointers", "What the nodes store", drawing),
            None,
            f"read as:  {lists}",
        )
