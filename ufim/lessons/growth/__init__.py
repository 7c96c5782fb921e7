"""The lesson on UF-growth: first scan, construction, mining."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ufim.lessons.dials import minsup_dial
from ufim.lessons.growth.building import Building
from ufim.lessons.growth.mining import Mining, split_at_mining
from ufim.lessons.stage.frames import Frame
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.steps import Step
from ufim.textbook.uf_growth import uf_growth


def growth_lesson(db: Database, *, min_count: float, notes: Sequence[str] = ()) -> Lesson:
    """UF-growth on a small database, step by step. On certain data it is FP-growth, and is written so.

    >>> from ufim.samples import SAMPLES
    >>> growth_lesson(SAMPLES["example-3.1"].load(), min_count=1).frames[-1].sentence[:26]
    'Done: 9 frequent itemsets.'
    """
    task = Task(db, Query(min_count=min_count))
    building = Building(task)
    frames = growth_frames(recorded(uf_growth(task)), building)
    return Lesson(f"{building.notation.algorithm}, step by step", frames, notes, dials=[minsup_dial(task.query)])


def growth_frames(steps: Sequence[Step], building: Building, mining: type[Mining] = Mining) -> Iterator[Frame]:
    """Tell a whole run of a tree algorithm: `building` up to the finished global tree, and `mining` from there."""
    before, _, after = split_at_mining(steps)
    for frame in building.frames(before):
        yield frame
    if building.order:
        yield from mining(building.task, building.picture).frames(after)
    else:
        sentence = "No item is left, so there is no tree to build and no itemset to find. Try a lower minsup."
        yield replace(frame, sentence=sentence, arithmetic="", question=None, stop="Result", is_key=True)
