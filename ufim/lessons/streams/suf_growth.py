"""The lesson on SUF-growth: the count lists shift, dead nodes leave, and the last window is mined."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from ufim.lessons.dials import cell_key, minsup_dial
from ufim.lessons.growth.mining import Mining, split_at_mining
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.stage.frames import Arithmetic, Frame, KeySteps, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.streams.sliding import SlidingPicture, check_stream, first_row, node_key, stream_picture
from ufim.lessons.trees import NEW, TreePicture
from ufim.lessons.wording import GAP, factor, listing, node_text, product, support_sum
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.sliding_tree import Slid, Sweeping
from ufim.textbook.steps import Counted, Inserting, NodeReached
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.tree import Node
from ufim.window import Window

_LEGEND = "A node shows item:probability, and its count in each batch of the window, oldest first."
_CODE = pseudocode(
    arrive="for each batch that arrives:",
    shift="  shift every count list",
    insert="  insert each transaction by name, counting in the newest entry",
    sweep="  remove the nodes whose counts are all 0",
    ask="when an answer is asked for:",
    count="  sum up each item over its lists",
    mine="  mine the tree as UF-growth does",
)


def suf_growth_lesson(
    batches: Sequence[Database], *, window: int, notes: Sequence[str] = (), **threshold: Any
) -> Lesson:
    """SUF-growth on a short stream, at `min_count` or `min_support`.

    >>> from ufim.samples import SAMPLES
    >>> batches = SAMPLES["example-5.2"].load().batches(size=3)
    >>> suf_growth_lesson(batches, window=2, min_count=0.9).frames[-1].sentence[:25]
    'Done: 7 frequent itemsets'
    """
    check_stream(batches, window)
    query = Query(**threshold)
    frames = _Stream(list(batches), window).frames(query)
    return Lesson("SUF-growth, step by step", frames, notes, dials=[minsup_dial(query)])


class _WindowMining(Mining):
    key_steps = ("paths", "result")
    tree_title = "SUF-tree, with each list added up"

    def summary(self) -> str:
        return (
            f"Done: {counted(len(self.results), 'frequent itemset')}, exactly those of the window. Mining was delayed "
            "until it was asked for, so none was spent on the batches that have left."
        )


class _Stream:
    def __init__(self, batches: Sequence[Database], window: int) -> None:
        self.batches, self.window = batches, window
        self.picture = SlidingPicture(lambda: SufTree(window), batches)
        self.tree = cast(SufTree, self.picture.tree)
        self.keys = KeySteps("insert 0", "insert 1", "insert slid", "full", "slide", "dead", "swept", "count")
        self.at = -1

    def frames(self, query: Query) -> Iterator[Frame]:
        held = Window(self.window)
        for batch in self.batches:
            self.at += 1
            held.add(batch)
            yield from self._arrive(batch)
        yield from self._mine(Task(held.database, query))

    def _arrive(self, batch: Database) -> Iterator[Frame]:
        before, removed = self.picture.lists(), 0
        tree = self._tree()
        reached: list[NodeReached] = []
        for step in self.tree.arrive(batch):
            match step:
                case Slid():
                    yield self._shift(before, tree)
                case Inserting():
                    inserting, reached, tree = step, [], self._tree()
                case NodeReached():
                    reached.append(step)
                    if len(reached) == len(inserting.kept):
                        yield self._insert(cast(int, inserting.path.source), reached, tree)
                case Sweeping(_, dead) if dead:
                    removed = len(dead)
                    yield self._sweep(dead)
        sentence = f"The dead nodes fall away, {removed} in all. " * bool(removed) + (
            f"Batch {self.at + 1} is in, and the tree holds exactly the window. Nothing is mined until someone asks."
        )
        is_key = self.keys.first("swept") if removed else self.tree.newest >= self.window and self.keys.first("full")
        yield self._frame("arrive", sentence, is_key=is_key)

    def _shift(self, before: Mapping[Node, list[float]], tree: Picture) -> Frame:
        name, is_key, question = f"Batch {self.at + 1}", not self.at, None
        shifted = self.picture.shifts(before)
        sentence = f"{name} arrives. The window has room for it, so it gets the next entry of every count list."
        if not self.at:
            sentence = (
                f"A stream arrives in batches, and only the last {self.window} count: they are the window. One tree "
                "holds them all, with a count for each batch in every node. Batch 1 arrives."
            )
        elif self.tree.newest > self.window:
            is_key = self.keys.first("slide")
            sentence = (
                f"{name} arrives, and the window slides. Every list drops its oldest count and starts a new one at 0. "
                "A pointer in each node does this, with no walk through the tree."
            )
            if emptied := tuple(node_key(node) for node in before if not self.tree.count(node)):
                prompt = f"{name} arrives, and the window slides. Select every node whose counts are then all 0."
                question = Question(prompt, emptied, tree, pickable=tuple(map(node_key, before)), several=True)
        arithmetic = GAP.join(f"{node_text(node)} {shift}" for node, shift in shifted.items())
        line = "shift" if shifted else "arrive"
        return self._frame(line, sentence, arithmetic, stop=name, is_key=is_key, question=question)

    def _insert(self, place: int, reached: Sequence[NodeReached], tree: Picture) -> Frame:
        row, first = first_row(self.batches, self.at) + place, reached[0]
        name, new = f"t{row + 1}", sum(each.is_new for each in reached)
        self.picture.origins |= {each.node: cell_key(row, each.node.item) for each in reached}
        sentence = (
            f"{name} enters in the order of the names, rare items too: they may be frequent later. It shares "
            f"{counted(len(reached) - new, 'node')} and makes {new}, and counts in the entry of batch {self.at + 1}."
        )
        arithmetic = " → ".join(f"{node_text(each.node)} {listing(self.tree.table(each.node))}" for each in reached)
        question = None
        if len(self.tree) > new:
            prompt = f"{name} begins with {node_text(first.node)}. Does that share a node, or get a new one?"
            question = Question(prompt, "New" if first.is_new else "Shared", tree, choices=("Shared", "New"))
        kind = "slid" if self.tree.newest > self.window else self.at
        is_key = (not self.at or new < len(reached)) and self.keys.first(f"insert {kind}")
        tags = {each.node: NEW if each.is_new else "+1" for each in reached}
        return self._frame(
            "insert", sentence, arithmetic, list(tags), tags, row=place, question=question, is_key=is_key
        )

    def _sweep(self, dead: Sequence[Node]) -> Frame:
        sentence = (
            "No transaction of the window passes through the dashed nodes any more: they are dead. They must go, or "
            "the tree would grow for as long as the stream runs."
        )
        return self._frame("sweep", sentence, focus=dead, is_key=self.keys.first("dead"))

    def _mine(self, task: Task) -> Iterator[Frame]:
        _, counts, mining = split_at_mining(recorded(self.tree.mine(task)))
        sentence = f"Now the frequent itemsets of the window are asked for, at minsup = {number(task.min_count)}."
        yield self._frame("ask", sentence, stop="Mine the window")
        for step in counts:
            yield self._count(step, task)
        if not mining:
            sentence = "No item is frequent in this window, so there is nothing to mine. Try a lower minsup."
            yield self._frame("mine", sentence, stop="Result", is_key=True)
            return
        supports = {step.itemset[0]: step.support for step in counts if step.frequent}
        picture = TreePicture(self.tree, HeaderTable(self.picture.name, list(supports), supports))
        for node in self.tree:
            picture.show(node, node_key(node))
        yield from _WindowMining(task, picture).frames(mining)

    def _count(self, step: Counted, task: Task) -> Frame:
        (item,) = step.itemset
        nodes, lists = self.tree.links[item], self.picture.lists()
        terms = [
            product(
                factor(node.probability, 1, f"{node_key(node)}/value"),
                [factor(n, 2, f"{at}/value") for n, at in zip(lists[node], self.picture.entry_keys(node), strict=True)],
            )
            for node in nodes
        ]
        outcome = "reaches minsup" if step.frequent else "falls short: it stays in the tree, but mining passes it over"
        sentence = f"To answer, each node of {item} adds its probability times the sum of its counts. {item} {outcome}."
        arithmetic = support_sum([item], terms, step.support, task.min_count, step.frequent)
        mistakes: dict[str | float, str] = {
            sum(n.probability * lists[n][self.tree.held - 1] for n in nodes): "You took only the newest batch.",
            sum(map(self.tree.count, nodes)): "You left out the probabilities.",
        }
        prompt = f"From the tree, work out the expected support of {item} in the window."
        question = Question(prompt, step.support, self._tree(nodes), mistakes=mistakes)
        return self._frame("count", sentence, arithmetic, nodes, question=question, is_key=self.keys.first("count"))

    def _tree(self, focus: Sequence[Node] = (), tags: Mapping[Node, str] | None = None) -> Picture:
        title = f"SUF-tree: {counted(len(self.tree), 'node')}"
        return Picture(self.picture.name, title, self.picture.draw(focus, tags), _LEGEND)

    def _frame(
        self,
        line: str,
        sentence: str,
        arithmetic: Arithmetic = "",
        focus: Sequence[Node] = (),
        tags: Mapping[Node, str] | None = None,
        *,
        row: int | None = None,
        **details: Any,
    ) -> Frame:
        phase = Mining.phase if line in ("ask", "count", "mine") else "Slide the window"
        stream = stream_picture(self.batches, self.at, self.window, row)
        main, beside = (self._tree(focus, tags), stream) if len(self.tree) else (stream, None)
        return Frame(phase, sentence, main, beside, arithmetic, [_CODE[line]], **details)
