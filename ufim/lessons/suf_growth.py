"""The lesson on SUF-growth: the count lists shift, dead nodes leave, and the last window is mined."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from ufim.lessons.frames import Column, Frame, Lesson, Panel
from ufim.lessons.limits import recorded
from ufim.lessons.markup import against, pseudocode, remark
from ufim.lessons.projecting import Mining, split_at_mining
from ufim.lessons.questions import ask_frequent, ask_shared
from ufim.lessons.sliding import SlidingPicture, check_stream, first_row, node_detail, stream_panel
from ufim.lessons.trees import NEW, TreePicture
from ufim.lessons.wording import GAP, first_few, listing, node_text, written
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.sliding_tree import Slid, Sweeping
from ufim.textbook.steps import Counted, Inserting, NodeReached
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.tree import Node
from ufim.window import Window

_KEY = "A node shows its item, its probability, and its count in each batch of the window, oldest first."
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
    return Lesson("SUF-growth, step by step", _Stream(list(batches), window).frames(Query(**threshold)), notes)


class _ListPicture(TreePicture):
    tree: SufTree

    def detail(self, node: Node) -> str:
        return node_detail(self.tree, node)


class _WindowMining(Mining):
    def summary(self) -> str:
        return (
            f"Done: {counted(len(self.found), 'frequent itemset')}, exactly those of the window. Mining was delayed "
            "until it was asked for, so none was spent on the batches that have left."
        )


class _Stream:
    def __init__(self, batches: Sequence[Database], window: int) -> None:
        self.batches, self.window = batches, window
        self.picture = SlidingPicture(lambda: SufTree(window), batches)
        self.tree = self.picture.tree
        self.at = -1

    def frames(self, query: Query) -> Iterator[Frame]:
        held = Window(self.window)
        for batch in self.batches:
            self.at += 1
            held.add(batch)
            yield from self._arrive(batch)
        yield from self._mine(Task(held.database, query))

    def _arrive(self, batch: Database) -> Iterator[Frame]:
        before = self.picture.tables()
        reached: list[NodeReached] = []
        for step in self.tree.arrive(batch):
            match step:
                case Slid():
                    yield self._shift(before)
                case Inserting():
                    inserting, reached = step, []
                case NodeReached():
                    reached.append(step)
                    if len(reached) == len(inserting.kept):
                        yield self._insert(inserting, reached)
                case Sweeping(_, dead) if dead:
                    sentence = (
                        f"No transaction of the window passes through the faded nodes any more, {len(dead)} in all. "
                        "They are removed, or the tree would grow for as long as the stream runs."
                    )
                    yield self._frame("sweep", sentence, tags=dict.fromkeys(dead, "dead"))
        sentence = (
            f"Batch {self.at + 1} is in, and the tree holds exactly the window. Nothing is mined until someone asks."
        )
        yield self._frame("arrive", sentence)

    def _shift(self, before: Mapping[Node, list[float]]) -> Frame:
        name = f"Batch {self.at + 1}"
        sentence = f"{name} arrives. The window has room for it, so it gets the next entry of every count list."
        if not self.at:
            sentence = (
                f"A stream arrives in batches, and only the last {self.window} count: they are the window. One tree "
                "holds them all, with a count for each batch in every node. Batch 1 arrives."
            )
        elif self.tree.newest > self.window:
            sentence = (
                f"{name} arrives, and the window slides. Every list drops its oldest count and starts a new one at 0. "
                "A pointer in each node does this, with no walk through the tree."
            )
        shifted = self.picture.shifts(before)
        arithmetic = GAP.join(f"{node_text(node)} {shift}" for node, shift in shifted.items())
        return self._frame("shift" if shifted else "arrive", sentence, arithmetic, stop=name)

    def _insert(self, step: Inserting, reached: Sequence[NodeReached]) -> Frame:
        row = cast(int, step.path.source)
        name, new = f"t{first_row(self.batches, self.at) + row}", sum(each.is_new for each in reached)
        sentence = (
            f"{name} enters in the order of the names, rare items too: they may be frequent later. It shares "
            f"{counted(len(reached) - new, 'node')} and makes {new}, and counts in the entry of batch {self.at + 1}."
        )
        arithmetic = " → ".join(f"{node_text(each.node)} {listing(self.tree.table(each.node))}" for each in reached)
        tags = {each.node: NEW if each.is_new else "+1" for each in reached}
        prompt = f"{name} begins with {node_text(reached[0].node)}. Is that node shared or new?"
        question = ask_shared(prompt, reached[0].is_new)
        return self._frame("insert", sentence, arithmetic, tags=tags, row=row, question=question)

    def _mine(self, task: Task) -> Iterator[Frame]:
        assert isinstance(self.tree, SufTree)
        _, counts, mining = split_at_mining(recorded(self.tree.mine(task)))
        sentence = f"Now the frequent itemsets of the window are asked for, at minsup = {number(task.min_count)}."
        yield self._frame("ask", sentence, stop="Mine the window")
        for step in counts:
            yield self._count(step, task)
        if mining:
            yield from _WindowMining(task, _ListPicture(self.tree), counts).frames(mining)
        else:
            sentence = "No item is frequent in this window, so there is nothing to mine. Try a lower minsup."
            yield self._frame("mine", sentence)

    def _count(self, step: Counted, task: Task) -> Frame:
        (item,) = step.itemset
        nodes = self.tree.links[item]
        terms = [f"{number(n.probability)} × ({' + '.join(map(number, self.tree.table(n)))})" for n in nodes]
        total = " + ".join(first_few(terms, 5))
        outcome = "reaches minsup" if step.frequent else "falls short: it stays in the tree, but mining passes it over"
        sentence = f"Each node of {item} adds its probability times the sum of its counts. {item} {outcome}."
        arithmetic = f"{written([item])}: {total} = {against(step.support, task.min_count, step.frequent)}"
        prompt = f"Work it out from the tree: with minsup = {number(task.min_count)}, is the item {item} frequent?"
        question = ask_frequent(prompt, step.frequent)
        tags = {node: number(node.probability * self.tree.count(node)) for node in nodes}
        return self._frame("count", sentence, arithmetic, tags=tags, question=question)

    def _frame(
        self,
        line: str,
        sentence: str,
        arithmetic: str = "",
        *,
        tags: Mapping[Node, str] | None = None,
        row: int = -1,
        **details: Any,
    ) -> Frame:
        tree = Panel(f"SUF-tree: {counted(len(self.tree), 'node')}", (*self.picture.draw(tags), *remark(_KEY)))
        columns = [Column(1, [stream_panel(self.batches, self.at, self.window, row)]), Column(2.1, [tree])]
        return Frame(
            Mining.phase if line in ("ask", "count", "mine") else "Slide the window",
            _CODE[line],
            sentence,
            columns,
            arithmetic,
            **details,
        )
