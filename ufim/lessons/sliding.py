"""What the two stream lessons share: a tree with a table in each node, drawn as it slides, and the stream beside it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from ufim.figures.style import item_colour
from ufim.lessons.drawing import Box, Layout
from ufim.lessons.frames import Markup, Panel
from ufim.lessons.limits import MAX_FRAMES, LessonTooLarge
from ufim.lessons.markup import Row, chip, table
from ufim.lessons.wording import listing, path_text
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.words import braces, number
from ufim.textbook.sliding_tree import Sweeping
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.tree import Cell, Node
from ufim.textbook.uf_streaming import UfStream

_MOST_IN_A_TABLE = 5
_SHIFTS_SHOWN = 3
_MOST_STEPS = 5 * MAX_FRAMES

Key = tuple[Cell, ...]
"""A node's path. A node that leaves and comes back has the same key, and so the same place."""


def check_stream(batches: Sequence[Database], window: int) -> None:
    if not len(batches):
        raise UfimError("The stream has no batch yet. Add one, or load other data.")
    if window > _MOST_IN_A_TABLE:
        raise UfimError(f"A node has room for the counts of {_MOST_IN_A_TABLE} batches. Make the window that short.")
    if len(batches) > MAX_FRAMES or sum(map(len, batches)) > MAX_FRAMES:
        raise LessonTooLarge


def key_of(node: Node) -> Key:
    return tuple((each.item, each.probability) for each in node.lineage())


def node_detail(tree: SufTree | UfStream, node: Node) -> str:
    return f"{number(node.probability)} " * isinstance(tree, SufTree) + listing(tree.table(node))


class SlidingPicture:
    """`tree` starts empty. A rehearsal on a second tree has found a place for every node that it will ever have."""

    def __init__(self, make: Callable[[], SufTree | UfStream], batches: Sequence[Database]) -> None:
        self.tree, rehearsal = make(), make()
        details: dict[Key, str] = {}
        for done, step in enumerate(step for batch in batches for step in rehearsal.arrive(batch)):
            if done > _MOST_STEPS:
                raise LessonTooLarge
            for node in rehearsal if isinstance(step, Sweeping) else ():
                key = key_of(node)
                details[key] = max(details.get(key, ""), node_detail(rehearsal, node), key=len)
        edges = [(key[:-1], key) for key in sorted(details)]
        self.layout = Layout((), edges, {key[-1][0] for key in details}, details.values(), may_turn=True)

    def draw(self, tags: Mapping[Node, str] | None = None, lit: Sequence[Node] = ()) -> Markup:
        """Nodes with a tag are in focus, and those with nothing left in the window are faded."""
        boxes = {}
        for node in self.tree:
            tag = (tags or {}).get(node, "")
            state = "gone" if not self.tree.count(node) else "focus" if tag else "lit" if node in lit else ""
            detail = node_detail(self.tree, node)
            boxes[key_of(node)] = Box(node.item, detail, item_colour(node.item), state, tag, self._hint(node))
        return self.layout.draw(boxes).markup

    def tables(self) -> dict[Node, list[float]]:
        return {node: self.tree.table(node) for node in self.tree}

    def shifts(self, before: Mapping[Node, list[float]]) -> dict[Node, str]:
        """The first few `tables` that have changed since, each as it was and as it is."""
        changed = [node for node, old in before.items() if old != self.tree.table(node)][:_SHIFTS_SHOWN]
        return {node: f"{listing(before[node])} → {listing(self.tree.table(node))}" for node in changed}

    def _hint(self, node: Node) -> str:
        values = listing(self.tree.table(node))
        if isinstance(self.tree, UfStream):
            return f"{braces(item for item, _ in key_of(node))}: its support in each batch is stored as {values}."
        path = path_text(key_of(node))
        return f"The transactions that begin with {path}, counted in each batch of the window: {values}."


def stream_panel(batches: Sequence[Database], newest: int, window: int, focus: int = -1) -> Panel:
    """The transactions up to batch `newest`, counted from 0, with that batch's row `focus` lit."""
    numbers = list(accumulate(batch.span for batch in batches[: newest + 1]))
    rows, count = [], 0
    for at, batch in enumerate(batches[: newest + 1]):
        state = "dim" if numbers[at] <= numbers[-1] - window else ""
        for row, transaction in enumerate(batch):
            count += 1
            cells = "".join(chip(*cell, "gone" if state else "") for cell in transaction.items())
            is_focus = (at, row) == (newest, focus)
            rows.append(Row([f"<b>{at + 1}</b>" * (not row), f"t{count}", cells], "focus" if is_focus else state))
        if not len(batch):
            rows.append(Row([f"<b>{at + 1}</b>", "", "empty"], state))
    most = 9 if all(len(name) <= 3 for name in batches[newest].items) else 5
    return Panel("The stream", table(["batch", "", "item:probability"], rows, most))


def first_row(batches: Sequence[Database], newest: int) -> int:
    """The number in the stream of a batch's first transaction."""
    return 1 + sum(map(len, batches[:newest]))
