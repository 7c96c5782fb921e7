"""The lesson on UF-streaming: the supports found in each batch go into the UF-stream, which then gives the answer."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, cast

from ufim.lessons.dials import minsup_dial
from ufim.lessons.pictures.results import Results, result_key
from ufim.lessons.stage.frames import Arithmetic, Frame, KeySteps, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.markup import Row, mark, table
from ufim.lessons.streams.batch_mining import CODE, batch_frames
from ufim.lessons.streams.sliding import SlidingPicture, check_stream, stream_picture
from ufim.lessons.trees import NEW
from ufim.lessons.wording import GAP, factor, first_few, listing, support_sum, written
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import braces, counted, number
from ufim.textbook.sliding_tree import Slid, Sweeping
from ufim.textbook.steps import Itemset, Step
from ufim.textbook.tree import Node
from ufim.textbook.uf_streaming import Stored, Summed, UfStream
from ufim.window import Window

_LEGEND = "The path to a node spells an itemset. Its table has the support in each batch, oldest first."
_REPORTED, _UNDECIDED, _RULED_OUT = _VERDICTS = ("Reported", "Undecided", "Ruled out")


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
        return cast(UfStream, Window.for_query(query, window, algorithm="uf-streaming", **early).tree)

    stream = _Stream(list(batches), SlidingPicture(make, batches), query)
    return Lesson("UF-streaming, step by step", stream.frames(), notes, dials=[minsup_dial(query)])


class _Stream:
    def __init__(self, batches: Sequence[Database], picture: SlidingPicture, query: Query) -> None:
        self.batches, self.picture, self.tree, self.query = batches, picture, cast(UfStream, picture.tree), query
        self.exact = Window(self.tree.size, algorithm="suf-growth")
        self.keys = KeySteps("stored 0", "stored 1", "stored slid", "slide", "dead", "swept", *_VERDICTS)
        self.at = -1

    def frames(self) -> Iterator[Frame]:
        for batch in self.batches:
            self.at += 1
            self.exact.add(batch)
            yield from self._arrive(batch)
            yield from self._answer(is_last=self.at + 1 == len(self.batches))

    def _arrive(self, batch: Database) -> Iterator[Frame]:
        before, results, removed = self.picture.lists(), Results(f"Found in batch {self.at + 1}"), False
        unshifted = self._tree()
        growth: list[Step] = []
        for step in self.tree.arrive(batch):
            match step:
                case Slid():
                    yield from batch_frames(self.batches, self.at, self.tree, growth, results)
                    yield from self._shift(before, unshifted)
                case Stored():
                    yield self._store(step, results)
                case Sweeping(_, dead):
                    if results:
                        sentence = (
                            f"The supports found in batch {self.at + 1} are stored in the UF-stream, a tree of "
                            "itemsets. An itemset that was below preMinsup in a batch gets a 0 there."
                        )
                        is_key = self.keys.first(f"stored {'slid' if self.tree.newest > self.tree.size else self.at}")
                        yield self._frame("store", sentence, beside=results.whole(), is_key=is_key)
                    if removed := bool(dead):
                        names = [written([each.item for each in node.lineage()]) for node in dead]
                        sentence = "A table of zeros says nothing about the window, so its node is dead."
                        arithmetic = ", ".join(first_few(names, 5))
                        yield self._frame("sweep", sentence, arithmetic, dead, is_key=self.keys.first("dead"))
                case _:
                    growth.append(step)
        if removed:
            sentence = "The dead nodes fall away, so the UF-stream stays small."
            yield self._frame("sweep", sentence, is_key=self.keys.first("swept"))

    def _shift(self, before: Mapping[Node, list[float]], unshifted: Picture) -> Iterator[Frame]:
        if not before or self.tree.newest <= self.tree.size:
            return
        phase, is_key = f"Batch {self.at + 1}", self.keys.first("slide")
        sentence = f"Batch {self.at + 1} has been mined too, but the UF-stream's tables are full."
        stream = stream_picture(self.batches, self.at - 1, self.tree.size)
        yield Frame(phase, sentence, unshifted, stream, aside=[CODE["shift"]], stop=f"{phase}: Slide", is_key=is_key)
        sentence = "The window slides: every table in the UF-stream drops its oldest entry and starts a new one at 0."
        yield self._frame("shift", sentence, GAP.join(self.picture.shifts(before).values()), is_key=is_key)

    def _store(self, step: Stored, results: Results) -> Frame:
        name = written(step.itemset)
        self.picture.origins[step.node] = result_key(step.itemset)
        sentence = f"{name} has a node in the UF-stream already, and its support in this batch fills the newest entry."
        if step.is_new:
            earlier = " Its earlier entries stay 0: whatever it had there was below preMinsup." * (self.tree.held > 1)
            sentence = f"{name} gets a node in the UF-stream, with its support in this batch.{earlier}"
        arithmetic = f"{name}: {listing(self.tree.table(step.node))}"
        tags = {step.node: NEW} if step.is_new else {}
        return self._frame("store", sentence, arithmetic, [step.node], tags, beside=results.whole())

    def _answer(self, is_last: bool) -> Iterator[Frame]:
        truth = self.exact.mine(**self.query.keywords())
        sums = [step for step in self.tree.mine(truth.task) if isinstance(step, Summed)]
        for step in sums * is_last:
            yield self._sum(step, truth.task)
        reported = sum(step.frequent for step in sums)
        sentence = (
            f"UF-streaming reports {reported} of this window's {counted(len(truth), 'frequent itemset')}, at "
            f"minsup = {number(truth.task.min_count)}."
        )
        if reported < len(truth):
            sentence += " The rest are frequent too, but lost support in batches where they were below preMinsup."
        sentence += " Try a lower minsup." * (not len(truth))
        phase, tree = f"Batch {self.at + 1}", self._tree()
        answers = _answers(sums, dict(zip(truth, truth.expected_support.tolist(), strict=True)))
        main, beside = (answers, tree) if sums or len(truth) else (tree, None)
        yield Frame(phase, sentence, main, beside, stop=f"{phase}: Answer", is_key=is_last)

    def _sum(self, step: Summed, task: Task) -> Frame:
        name, entries = (
            written(step.itemset),
            zip(self.tree.table(step.node), self.picture.entry_keys(step.node), strict=True),
        )
        terms: list[Any] = [[factor(value, 2, f"{at}/value")] for value, at in entries]
        arithmetic = support_sum(step.itemset, terms, step.stored, task.min_count, step.frequent)
        sentence = {
            _REPORTED: f"To answer, each table is added up. That of {name} reaches minsup, so it is reported.",
            _UNDECIDED: f"The table of {name} falls short, yet with what a 0 may hide it could pass: undecided.",
            _RULED_OUT: f"The table of {name} falls short of minsup, even with all that a 0 may hide: it is ruled out.",
        }[_verdict(step)]
        if step.missing:
            sentence += f" A 0 means only “below preMinsup”, so its true support is below {number(step.upper)}."
            arithmetic.append(f",{GAP}{' + '.join(map(number, [step.stored, *step.missing]))} = {number(step.upper)}")
        hidden = f" and preMinsup = {number(max(step.missing or self.tree.thresholds))}"
        prompt = f"With minsup = {number(task.min_count)}{hidden}, what does its table say of {name}?"
        mistakes: dict[str | float, str] = (
            {_RULED_OUT: "A 0 may hide anything below preMinsup."} if step.undecided else {}
        )
        question = Question(prompt, _verdict(step), self._tree([step.node]), choices=_VERDICTS, mistakes=mistakes)
        is_key = self.keys.first(_verdict(step))
        return self._frame("answer", sentence, arithmetic, [step.node], question=question, is_key=is_key)

    def _tree(self, focus: Sequence[Node] = (), tags: Mapping[Node, str] | None = None) -> Picture:
        title = f"UF-stream: {counted(len(self.tree), 'node')}"
        return Picture(self.picture.name, title, self.picture.draw(focus, tags), _LEGEND)

    def _frame(
        self,
        line: str,
        sentence: str,
        arithmetic: Arithmetic = "",
        focus: Sequence[Node] = (),
        tags: Mapping[Node, str] | None = None,
        *,
        beside: Picture | None = None,
        **details: Any,
    ) -> Frame:
        beside = beside or stream_picture(self.batches, self.at, self.tree.size)
        phase = f"Batch {self.at + 1}"
        return Frame(phase, sentence, self._tree(focus, tags), beside, arithmetic, [CODE[line]], **details)


def _verdict(step: Summed) -> str:
    return _REPORTED if step.frequent else _UNDECIDED if step.undecided else _RULED_OUT


def _answers(sums: Sequence[Summed], truth: Mapping[Itemset, float]) -> Picture:
    """What UF-streaming says of each itemset, beside the truth. Those on which they differ come first."""
    said = dict.fromkeys(truth, ("–", "not stored"))
    for step in sums:
        said[step.itemset] = (
            number(step.stored) + f" to {number(step.upper)}" * bool(step.missing),
            _verdict(step).lower(),
        )
    rows = [
        Row(
            [
                escape(braces(itemset)),
                *said[itemset],
                mark(itemset in truth, number(truth[itemset]) if itemset in truth else ""),
            ],
            "focus" * (itemset in truth and said[itemset][1] != _REPORTED.lower()),
        )
        for itemset in sorted(said, key=lambda each: (len(each), each))
    ]
    rows.sort(key=lambda row: not row.state)
    return Picture("answers", "The window", table(["itemset", "stored", "verdict", "truly frequent?"], rows))
