"""The lessons on constraints: UF-growth's, with each check made, each check skipped and each branch that is cut."""

from collections.abc import Sequence

from ufim.lessons.constrained.baselines import BaselineBuilding, BaselineMining, ComputingBuilding
from ufim.lessons.constrained.building import ConstrainedBuilding, OrderedBuilding
from ufim.lessons.constrained.mining import ConstrainedMining
from ufim.lessons.constrained.succinct import SuccinctBuilding, SuccinctMining
from ufim.lessons.dials import bound_dials, minsup_dial
from ufim.lessons.growth import growth_frames
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.model.constraints import Count
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.registry import choose_algorithm


def constraint_lesson(db: Database, *, min_count: float, where: str, notes: Sequence[str] = ()) -> Lesson:
    """ACUF-growth on a small database, step by step."""
    return _lesson("acuf-growth", Task(db, Query(min_count=min_count, where=where)), notes)


def u_fps_lesson(db: Database, *, min_count: float, where: str, notes: Sequence[str] = ()) -> Lesson:
    return _lesson("u-fps", Task(db, Query(min_count=min_count, where=where)), notes)


def checking_lesson(db: Database, *, min_count: float, where: str, notes: Sequence[str] = ()) -> Lesson:
    return _lesson("cbs-checking", Task(db, Query(min_count=min_count, where=where)), notes)


def computing_lesson(db: Database, *, min_count: float, where: str, notes: Sequence[str] = ()) -> Lesson:
    return _lesson("cbs-computing", Task(db, Query(min_count=min_count, where=where)), notes)


_TELLERS: dict[str, tuple[type[ConstrainedBuilding], type[ConstrainedMining]]] = {
    "acuf-growth": (OrderedBuilding, ConstrainedMining),
    "u-fps": (SuccinctBuilding, SuccinctMining),
    "cbs-checking": (BaselineBuilding, BaselineMining),
    "cbs-computing": (ComputingBuilding, BaselineMining),
}


def _lesson(name: str, task: Task, notes: Sequence[str]) -> Lesson:
    algorithm, (building, mining) = choose_algorithm(name, task), _TELLERS[name]
    if task.has_other_parts or any(isinstance(each, Count) for each in task.constraints):
        raise UfimError("This lesson follows the thesis: it takes bounds on min, max, avg and sum, joined by and.")
    frames = growth_frames(recorded(algorithm.steps(task)), building(task), mining)
    dials = [minsup_dial(task.query), *bound_dials(task.db, task.constraints)]
    return Lesson(f"{algorithm.title}, step by step", frames, notes, dials=dials)
