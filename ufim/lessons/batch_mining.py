"""The first half of each round of UF-streaming: one batch's own UF-tree is built, and mined at preMinsup."""

from collections.abc import Iterator, Sequence
from typing import cast

from ufim.lessons.frames import Column, Frame, Panel
from ufim.lessons.markup import Row, chip, mark, pseudocode, remark, table
from ufim.lessons.panels import results_panel
from ufim.lessons.projecting import Mining, mining_code, split_at_mining
from ufim.lessons.sliding import first_row, stream_panel
from ufim.lessons.trees import TREE_KEY, TreePicture
from ufim.lessons.wording import path_text
from ufim.model.database import Database
from ufim.model.words import counted, number
from ufim.textbook.steps import Inserting, Step, TreeStarted
from ufim.textbook.uf_streaming import UfStream

_STAYS = ("below preMinsup: dropped", "reaches preMinsup")
CODE = pseudocode(
    arrive="for each batch that arrives:",
    scan="  drop the items below preMinsup",
    build="  build the batch's UF-tree",
    mine="  mine it at preMinsup",
    shift="  shift the UF-stream's tables",
    store="  store each support found",
    sweep="  remove the tables of zeros",
    answer="to answer, sum each table and compare with minsup",
)


def batch_frames(batches: Sequence[Database], at: int, stream: UfStream, steps: Sequence[Step]) -> Iterator[Frame]:
    """Tell the growth loop's steps on batch `at`, counted from 0."""
    task = stream.batch_task(batches[at])
    building, counts, mining = split_at_mining(steps)

    def columns(panel: Panel, row: int = -1) -> list[Column]:
        return [Column(1, [stream_panel(batches, at, stream.size, row)]), Column(2.1, [panel])]

    rows = [Row([chip(e.itemset[0]), number(e.support), mark(e.frequent, _STAYS[e.frequent])]) for e in counts]
    supports = Panel("Expected supports in this batch", table(["item", "support", ""], rows, from_top=True))
    sentence = (
        f"Batch {at + 1} arrives and is mined at once, at preMinsup = {number(task.min_count)}. That should "
        f"be below minsup: what is rare in one batch may be frequent in the window, the last {stream.size}."
    )
    yield Frame("", CODE["scan"], sentence, columns(supports), stop=f"Batch {at + 1}")
    if not mining:
        return
    picture = TreePicture.empty(next(step.tree for step in building if isinstance(step, TreeStarted)))
    for place, step in enumerate(building):
        if isinstance(step, Inserting) and step.kept:
            row, tags = cast(int, step.path.source), picture.take_in(building, place)
            sentence = (
                f"The items of t{first_row(batches, at) + row} that reach preMinsup enter this batch's own UF-tree, "
                "in the order of their names."
            )
            tree = Panel(f"UF-tree of batch {at + 1}", (*picture.draw(list(tags), tags=tags).markup, *remark(TREE_KEY)))
            yield Frame("", CODE["build"], sentence, columns(tree, row), path_text(step.kept, " → "))
    yield from _BatchMining(task, picture, counts).frames(mining)


class _BatchMining(Mining):
    threshold = "preMinsup"
    code = mining_code(threshold)

    def aside(self, fresh: bool) -> list[Panel]:
        return [results_panel(self.found, fresh=fresh, title="Found in this batch")]

    def summary(self) -> str:
        return f"The batch has {counted(len(self.found), 'itemset')} at preMinsup. Its trees are now thrown away."
