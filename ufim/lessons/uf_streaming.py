"""The lesson on UF-streaming: the supports found in each batch go into the UF-stream, which then gives the answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from ufim.lessons.batch_mining import CODE, batch_frames
from ufim.lessons.frames import Column, Frame, Lesson, Panel, Question
from ufim.lessons.markup import Row, against, mark, remark, table
from ufim.lessons.panels import results_panel
from ufim.lessons.sliding import SlidingPicture, check_stream
from ufim.lessons.trees import NEW
from ufim.lessons.wording import GAP, listing, written
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.sliding_tree import Slid, Sweeping
from ufim.textbook.steps import Found, Step
from ufim.textbook.tree import Node
from ufim.textbook.uf_streaming import Stored, Summed, UfStream
from ufim.window import Window

_KEY = "The path to a node spells an itemset. Its table has that itemset's support in each batch, oldest first."
_VERDICTS = ("Frequent", "Undecided", "Infrequent")


def uf_streaming_lesson(
    batches: Sequence[Database], *, window: int, notes: Sequence[str] = (), **thresholds: Any
) -> Lesson:
    """UF-streaming on a short stream, at `min_count` or `min_support`, and `pre_min_count` or `pre_min_support`.

    >>> from ufim.samples import SAMPLES
    >>> batches = SAMPLES["example-5.1"].load().batches(size=3)
    >>> uf_streaming_lesson(batches, window=2, min_count=0.9, pre_min_count=0.8).frames[-1].sentence[:24]
    'UF-streaming reports 6 o'
    """
    check_stream(batches, window)
    early = {name: thresholds.pop(name, None) for name in ("pre_min_count", "pre_min_support")}
    query = Query(**thresholds)

    def make() -> UfStream:
        tree = Window.for_query(query, window, algorithm="uf-streaming", **early).tree
        assert isinstance(tree, UfStream)
        return tree

    stream = _Stream(list(batches), SlidingPicture(make, batches), query)
    return Lesson("UF-streaming, step by step", stream.frames(), notes)


class _Stream:
    def __init__(self, batches: Sequence[Database], picture: SlidingPicture, query: Query) -> None:
        assert isinstance(picture.tree, UfStream)
        self.batches, self.picture, self.tree, self.query = batches, picture, picture.tree, query
        self.exact = Window(self.tree.size, algorithm="suf-growth")
        self.at = -1
        self.found: list[Found] = []
        """In the newest batch."""

    def frames(self) -> Iterator[Frame]:
        for batch in self.batches:
            self.at += 1
            self.exact.add(batch)
            for frame in self._arrive(batch):
                yield replace(frame, phase=f"Batch {self.at + 1}")
            yield from self._answer(one_by_one=self.at + 1 == len(self.batches))

    def _arrive(self, batch: Database) -> Iterator[Frame]:
        before = self.picture.tables()
        growth: list[Step] = []
        for step in self.tree.arrive(batch):
            match step:
                case Slid():
                    self.found = sorted((e for e in growth if isinstance(e, Found)), key=lambda e: sorted(e.itemset))
                    yield from batch_frames(self.batches, self.at, self.tree, growth)
                    yield self._shift(before)
                case Stored():
                    yield self._store(step)
                case Sweeping(_, dead) if dead:
                    names = ", ".join(written([each.item for each in node.lineage()]) for node in dead[:4])
                    sentence = "A table of zeros says nothing about the window, so its node is removed."
                    arithmetic = names + ", …" * (len(dead) > 4)
                    yield self._stream_frame("sweep", sentence, arithmetic, dict.fromkeys(dead, "dead"))
                case _:
                    growth.append(step)

    def _shift(self, before: Mapping[Node, list[float]]) -> Frame:
        sentence = "The supports go into the UF-stream, a tree of itemsets whose tables have an entry for each batch."
        if self.tree.newest > self.tree.size:
            sentence = (
                "The window slides: every table in the UF-stream drops its oldest entry and starts a new one at 0."
            )
        arithmetic = GAP.join(self.picture.shifts(before).values())
        return self._stream_frame("shift", sentence, arithmetic, stop=f"UF-stream, batch {self.at + 1}")

    def _store(self, step: Stored) -> Frame:
        name = written(step.itemset)
        sentence = f"{name} has a node already, and its support in this batch fills the newest entry."
        if step.is_new:
            earlier = " Its earlier entries stay 0: whatever it had there was below preMinsup." * (self.tree.held > 1)
            sentence = f"{name} gets a node, with its support in this batch.{earlier}"
        tags = {step.node: NEW if step.is_new else "stored"}
        arithmetic = f"{name}: {listing(self.tree.table(step.node))}"
        return self._stream_frame("store", sentence, arithmetic, tags, focus=step.itemset)

    def _answer(self, one_by_one: bool) -> Iterator[Frame]:
        truth = self.exact.mine(**self.query.keywords())
        sums = [step for step in self.tree.mine(truth.task) if isinstance(step, Summed)]
        phase = f"Batch {self.at + 1}"
        for done, step in enumerate(sums * one_by_one, 1):
            yield replace(self._sum(step, truth.task, _sums_panel(sums[:done], step)), phase=phase)
        reported = {step.itemset for step in sums if step.frequent}
        missed = [Found(x, s) for x, s in zip(truth, truth.expected_support, strict=True) if x not in reported]
        sentence = (
            f"UF-streaming reports {len(reported)} of this window's {counted(len(truth), 'frequent itemset')}, at "
            f"minsup = {number(truth.task.min_count)}. "
        )
        sentence += "The rest lost support in batches where they were below preMinsup." if missed else "None is missed."
        sentence += " Try a lower minsup." * (not len(truth))
        frame = self._stream_frame("answer", sentence, left=_sums_panel(sums), stop=f"Answer {self.at + 1}")
        yield replace(frame, phase=phase, aside=[results_panel(missed, title="Missed")] * bool(missed))

    def _sum(self, step: Summed, task: Task, left: Panel) -> Frame:
        name, table_sum = written(step.itemset), " + ".join(map(number, self.tree.table(step.node)))
        arithmetic = f"{name}: {table_sum} = {against(step.stored, task.min_count, step.frequent)}"
        sentence = f"The table of {name} adds up to minsup, so it is reported."
        if step.undecided:
            sentence = f"The table of {name} falls short, yet with what a 0 may hide it could reach minsup: undecided."
        elif not step.frequent:
            sentence = f"The table of {name} falls short of minsup, even with all that a 0 may hide."
        if step.missing:
            sentence += f" A 0 means only “below preMinsup”, so its true support is below {number(step.upper)}."
            arithmetic += f",     {' + '.join(map(number, [step.stored, *step.missing]))} = {number(step.upper)}"
        prompt = f"With minsup = {number(task.min_count)}, what does its table say of {name}?"
        question = Question(prompt, _VERDICTS, _verdict(step))
        return self._stream_frame("answer", sentence, arithmetic, {step.node: "sum"}, left=left, question=question)

    def _stream_frame(
        self,
        line: str,
        sentence: str,
        arithmetic: str = "",
        tags: Mapping[Node, str] | None = None,
        *,
        focus: Sequence[str] = (),
        left: Panel | None = None,
        **details: Any,
    ) -> Frame:
        rows = [
            Row([escape(written(e.itemset)), number(e.support)], "focus" if sorted(e.itemset) == list(focus) else "")
            for e in self.found
        ]
        left = left or Panel(f"Found in batch {self.at + 1}", table(["itemset", "support"], rows, from_top=True))
        drawing = self.picture.draw(tags, [above for node in tags or () for above in node.lineage()])
        tree = Panel(f"UF-stream: {counted(len(self.tree), 'node')}", (*drawing, *remark(_KEY)))
        return Frame("", CODE[line], sentence, [Column(1, [left]), Column(2.1, [tree])], arithmetic, **details)


def _verdict(step: Summed) -> str:
    return _VERDICTS[0 if step.frequent else 1 if step.undecided else 2]


def _sums_panel(sums: Sequence[Summed], focus: Summed | None = None) -> Panel:
    rows = [
        Row(
            [
                escape(written(step.itemset)),
                number(step.stored) + (f" to {number(step.upper)}" if step.missing else ""),
                "? undecided" if step.undecided else mark(step.frequent),
            ],
            "focus" if step is focus else "",
        )
        for step in sums
    ]
    return Panel("The window", table(["itemset", "support", ""], rows, from_top=True))
