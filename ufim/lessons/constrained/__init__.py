"""The lesson on ACUF-growth: UF-growth's, with each check made, each check skipped and each branch that is cut."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from ufim.analysis.constraint_classes import describe_class
from ufim.lessons.constrained.mining import ConstrainedMining
from ufim.lessons.constrained.values import attribute_column
from ufim.lessons.dials import bound_dials, minsup_dial
from ufim.lessons.growth import growth_frames
from ufim.lessons.growth.building import Building
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.stage.frames import Frame, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.lessons.stage.markup import Row, table
from ufim.model.constraints import ConstraintClass, Count
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.acuf_growth import acuf_growth, pushed_constraint
from ufim.textbook.registry import choose_algorithm


def constraint_lesson(db: Database, *, min_count: float, where: str, notes: Sequence[str] = ()) -> Lesson:
    """ACUF-growth on a small database, step by step."""
    task = Task(db, Query(min_count=min_count, where=where))
    choose_algorithm("acuf-growth", task)
    if task.has_other_parts or any(isinstance(each, Count) for each in task.constraints):
        raise UfimError("This lesson follows the thesis: it takes bounds on min, max, avg and sum, joined by and.")
    frames = growth_frames(recorded(acuf_growth(task)), _Building(task), ConstrainedMining)
    dials = [minsup_dial(task.query), *bound_dials(db, task.constraints)]
    return Lesson("ACUF-growth, step by step", frames, notes, dials=dials)


class _Building(Building):
    key_steps = ("order", "last path")

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.constraint = pushed_constraint(task)
        self.description = describe_class(self.constraint, task.db.attributes)
        attribute, values = attribute_column(task.db, self.constraint, list(self.supports))
        rows = (Row([f"<b>{escape(item)}</b>", value]) for item, value in values.items())
        self.values = Picture("values", f"Each item's {attribute}", table(["item", attribute], rows))
        self.order_sentence = (
            f"{self.constraint} is {self.description.label}. To use that, the frequent items go in the order R: by "
            f"{self.description.direction} {attribute} from the leaves up to the root, and not by support."
        )

    def opening(self) -> Frame:
        conditions = " and ".join(map(str, self.task.constraints))
        sentence = (
            f"We want the frequent itemsets that are valid: those with {conditions}. One could find all frequent ones "
            "and check each. ACUF-growth does less work."
        )
        frame = super().opening()
        return replace(frame, sentence=sentence, main=self.values, beside=frame.main)

    def header(self, order: Sequence[str]) -> HeaderTable:
        column = attribute_column(self.task.db, self.constraint, order)
        return HeaderTable("tree", order, self.supports, column, signed=True)

    def order_question(self) -> Question:
        choices = tuple(name.capitalize() for name in ConstraintClass)
        prompt = f"With these values, which class is {self.constraint} in? Name the strongest that applies."
        mistakes: dict[str | float, str] = dict.fromkeys(choices, self.description.why)
        return Question(prompt, self.description.name.capitalize(), self.values, choices=choices, mistakes=mistakes)
