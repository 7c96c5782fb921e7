"""The lesson on UF-growth: first scan, construction, mining."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ufim.lessons.building import Building
from ufim.lessons.frames import Frame, Lesson
from ufim.lessons.limits import recorded
from ufim.lessons.projecting import Mining, split_at_mining
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.steps import Step
from ufim.textbook.uf_growth import uf_growth


def growth_lesson(db: Database, *, min_count: float, notes: Sequence[str] = ()) -> Lesson:
    """UF-growth on a small database, step by step.

    >>> from ufim.samples import SAMPLES
    >>> growth_lesson(SAMPLES["example-3.1"].load(), min_count=1).frames[-1].sentence[:26]
    'Done: 9 frequent itemsets.'
    """
    task = Task(db, Query(min_count=min_count))
    steps = recorded(uf_growth(task))
    return Lesson("UF-growth, step by step", growth_frames(steps, Building(task)), notes)


def growth_frames(steps: Sequence[Step], building: Building, mining: type[Mining] = Mining) -> Iterator[Frame]:
    """Tell a whole run of the growth loop: `building` up to the finished global tree, and `mining` from there."""
    before, counts, after = split_at_mining(steps)
    for frame in building.frames(before):
        yield frame
    if not building.order:
        sentence = "No item is left, so there is no tree to build and no itemset to find. Try a lower minsup."
        yield replace(frame, sentence=sentence, arithmetic="", question=None, stop="Result")
        return
    count_of = {step.itemset[0]: step for step in counts}
    yield from mining(building.task, building.picture, [count_of[item] for item in building.order]).frames(after)
