"""What the two stream lessons share: a tree with a list in each node, drawn as it slides, and the stream beside it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate

from ufim.figures.style import MUTED, item_colour
from ufim.lessons.dials import cell_key
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.limits import MAX_FRAMES, LessonTooLarge
from ufim.lessons.stage.markup import chip
from ufim.lessons.stage.nodes import LINE_HEIGHT, TreeLayout, outline, shortened, tag
from ufim.lessons.stage.shapes import INK, Drawing, Shape, Text, key, text_width
from ufim.lessons.wording import listing, path_text
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.words import braces, number
from ufim.textbook.sliding_tree import Sweeping
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.tree import Cell, Node
from ufim.textbook.uf_streaming import UfStream

_MOST_IN_A_LIST = 5
_SHIFTS_SHOWN = 3
_MOST_STEPS = 5 * MAX_FRAMES

Cells = tuple[Cell, ...]
"""A node's path. A node that leaves and comes back has the same one, and so the same place."""


def check_stream(batches: Sequence[Database], window: int) -> None:
    if not len(batches):
        raise UfimError("The stream has no batch yet. Add one, or load other data.")
    if window > _MOST_IN_A_LIST:
        raise UfimError(f"A node has room for the counts of {_MOST_IN_A_LIST} batches. Make the window that short.")
    if len(batches) > MAX_FRAMES or sum(map(len, batches)) > MAX_FRAMES:
        raise LessonTooLarge


def cells_of(node: Node) -> Cells:
    return tuple((each.item, each.probability) for each in node.lineage())


def node_key(node: Node) -> str:
    return key("sliding", *(part for cell in cells_of(node) for part in cell))


class SlidingPicture:
    """`tree` starts empty. A rehearsal on a second tree has found a place for every node that it will ever have.

    Each entry of a list is a shape of its own, keyed by its batch, so that it shifts and drops out in a slide.
    """

    name = "sliding"

    def __init__(self, make: Callable[[], SufTree | UfStream], batches: Sequence[Database]) -> None:
        self.tree, rehearsal = make(), make()
        self.origins: dict[Node, str] = {}
        """For each node, the key of the thing that last added to it."""
        titles, entries = {}, {"0"}
        for done, step in enumerate(step for batch in batches for step in rehearsal.arrive(batch)):
            if done > _MOST_STEPS:
                raise LessonTooLarge
            for node in rehearsal if isinstance(step, Sweeping) else ():
                titles[cells_of(node)] = self._title(node)
                entries.update(map(number, rehearsal.table(node)))
        self._pitch = max(map(text_width, entries)) + 9
        width = max([self._pitch * self.tree.size + 8, *(text_width(title) + 14 for title in titles.values())])
        self.layout = TreeLayout(
            (), [(path[:-1], path) for path in sorted(titles)], (width, 2 * LINE_HEIGHT + 6), gap=16
        )

    def entry_keys(self, node: Node) -> list[str]:
        first = max(self.tree.newest - self.tree.size, 0) + 1
        return [f"{node_key(node)}/batch/{first + at}" for at in range(self.tree.size)]

    def draw(self, focus: Sequence[Node] = (), tags: Mapping[Node, str] | None = None) -> Drawing:
        """Nodes with nothing left in the window are dashed."""
        lit = {above for node in focus for above in node.lineage()}
        edges, shapes = [], [self.layout.root_shape(self.name)]
        for node in self.tree:
            state = "focus" if node in focus else "lit" * (node in lit)
            if not self.tree.count(node):
                state = "gone focus" if state == "focus" else "gone"
            box, *entries = self._shapes(node, state)
            edges.append(self.layout.edge_to(cells_of(node), box))
            shapes += [box, *entries, *([tag(box, *self.layout.size, tags[node])] if tags and node in tags else [])]
        return Drawing(self.layout.width, self.layout.height, [*edges, *shapes])

    def lists(self) -> dict[Node, list[float]]:
        return {node: self.tree.table(node) for node in self.tree}

    def shifts(self, before: Mapping[Node, list[float]]) -> dict[Node, str]:
        """The first few `lists` that have changed since, each as it was and as it is."""
        changed = [node for node, old in before.items() if old != self.tree.table(node)][:_SHIFTS_SHOWN]
        return {node: f"{listing(before[node])} → {listing(self.tree.table(node))}" for node in changed}

    def _title(self, node: Node) -> str:
        return shortened(node.item) + f":{number(node.probability)}" * isinstance(self.tree, SufTree)

    def _shapes(self, node: Node, state: str) -> Iterator[Shape]:
        name, (x, y), (*above, _) = node_key(node), self.layout.places[cells_of(node)], node.lineage()
        title = Text(0, -LINE_HEIGHT / 2, self._title(node), bold=True, key=f"{name}/value")
        marks = (*outline(*self.layout.size, item_colour(node.item), state), title)
        yield Shape(name, x, y, marks, state, turn=len(above), hint=self._hint(node))
        via = (self.name, *map(node_key, above)) * isinstance(self.tree, SufTree)
        for at, (entry, value) in enumerate(zip(self.entry_keys(node), self.tree.table(node), strict=True)):
            text = Text(0, 0, number(value), colour=INK if value else MUTED, key=f"{entry}/value")
            origins = (self.origins[node],) if value and at == self.tree.held - 1 and node in self.origins else ()
            place = x + (at - (self.tree.size - 1) / 2) * self._pitch, y + LINE_HEIGHT / 2
            yield Shape(entry, *place, (text,), "falls", origins, via * bool(origins), len(above))

    def _hint(self, node: Node) -> str:
        values, cells = listing(self.tree.table(node)), cells_of(node)
        if isinstance(self.tree, UfStream):
            return f"{braces(item for item, _ in cells)}: its support in each batch is stored as {values}."
        return f"The transactions that begin with {path_text(cells)}, counted in each batch of the window: {values}."


def stream_picture(batches: Sequence[Database], newest: int, window: int, focus: int | None = None) -> Picture:
    """The window around the batches up to `newest`, counted from 0, and the last batch that has left it.

    That batch's row `focus` is lit. A chip's key has its row in the whole stream.
    """
    numbers = list(accumulate(batch.span for batch in batches[: newest + 1]))
    oldest = next(at for at, last in enumerate(numbers) if last > numbers[-1] - window)
    first = max(oldest - 1, 0)
    pieces = ['<div class="batches">']
    for at in range(first, newest + 1):
        rows = []
        for row, transaction in enumerate(batches[at], first_row(batches, at)):
            cells = "".join(chip(item, chance, cell_key(row, item)) for item, chance in transaction.items())
            is_focus = at == newest and row - first_row(batches, at) == (
                focus if focus is not None else len(batches[at]) - 1
            )
            state = "dim" if at < oldest else ("focus" if focus is not None else "seen") * is_focus
            rows.append(f'<div class="row {state}"><i>t{row + 1}</i>{cells}</div>')
        title = f"<small>Batch {at + 1}{', empty' * (not rows)}{', has left' * (at < oldest)}</small>"
        pieces.append(f'<div class="batch" style="grid-row:{at - first + 1}">{title}{"".join(rows)}</div>')
    span = f"{oldest - first + 1} / {newest - first + 2}"
    pieces.append(f'<div class="window" data-key="window" style="grid-row:{span}"></div></div>')
    return Picture("stream", "The stream, and the window around it", tuple(pieces))


def first_row(batches: Sequence[Database], at: int) -> int:
    """The row in the whole stream of a batch's first transaction, counted from 0."""
    return sum(map(len, batches[:at]))
