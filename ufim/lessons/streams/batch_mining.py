"""The first half of each round of UF-streaming: one batch's own UF-tree is built, and mined at preMinsup."""

from collections.abc import Iterator, Sequence
from typing import cast

from ufim.lessons.dials import cell_key
from ufim.lessons.growth.mining import Mining, mining_code, split_at_mining
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.pictures.results import Results
from ufim.lessons.pictures.support_bars import SupportBars
from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.streams.sliding import first_row, stream_picture
from ufim.lessons.trees import NEW, TREE_LEGEND, TreePicture
from ufim.lessons.wording import path_text
from ufim.model.database import Database
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.steps import Inserting, NodeReached, Step, TreeStarted
from ufim.textbook.uf_streaming import UfStream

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


def batch_frames(
    batches: Sequence[Database], at: int, stream: UfStream, steps: Sequence[Step], results: Results
) -> Iterator[Frame]:
    """Tell UF-growth's steps on batch `at`, counted from 0. What it finds goes into `results`."""
    task, name = stream.batch_task(batches[at]), f"Batch {at + 1}"
    building, counts, mining = split_at_mining(steps)
    supports, verdicts = ({e.itemset[0]: getattr(e, field) for e in counts} for field in ("support", "frequent"))
    bars = SupportBars(supports, ("preMinsup", task.min_count)).draw(supports, verdicts)
    sentence = (
        f"{name} arrives and is mined at once, at preMinsup = {number(task.min_count)}. That should be below minsup: "
        f"what is rare in one batch may be frequent in the window, the last {stream.size}."
    )
    main, rows = Picture("bars", "Expected supports in this batch", bars), stream_picture(batches, at, stream.size)
    yield Frame(name, sentence, main, rows, aside=[CODE["scan"]], stop=name, is_key=not at)
    if not mining:
        return
    started = next(step for step in building if isinstance(step, TreeStarted))
    picture = TreePicture(started.tree, HeaderTable(f"batch{at}", started.order, supports))
    for place, step in enumerate(building):
        if isinstance(step, Inserting) and step.kept:
            row = first_row(batches, at) + cast(int, step.path.source)
            reached = cast(list[NodeReached], building[place + 1 : place + 1 + len(step.kept)])
            for each in reached:
                picture.reach(each.node, each.count, row, cell_key(row, each.node.item))
            tags = {each.node: NEW if each.is_new else "+1" for each in reached}
            sentence = f"The items of t{row + 1} that reach preMinsup enter this batch's own UF-tree, by name."
            main = Picture(picture.name, f"UF-tree of batch {at + 1}", picture.draw(list(tags), tags=tags), TREE_LEGEND)
            rows = stream_picture(batches, at, stream.size, cast(int, step.path.source))
            yield Frame(name, sentence, main, rows, path_text(step.kept, " → "), [CODE["build"]])
    yield from _BatchMining(task, picture, at, results).frames(mining)


class _BatchMining(Mining):
    threshold = "preMinsup"
    code = mining_code(threshold)

    def __init__(self, task: Task, picture: TreePicture, at: int, results: Results) -> None:
        self.key_steps = () if at else ("result",)
        super().__init__(task, picture)
        self.phase, self.tree_title = f"Batch {at + 1}", f"UF-tree of batch {at + 1}"
        self.stop_prefix, self.results = f"{self.phase}: ", results

    def summary(self) -> str:
        return (
            f"UF-growth finds {counted(len(self.results), 'itemset')} at preMinsup in this batch. Only those are "
            "kept: the batch's trees are now thrown away."
        )
