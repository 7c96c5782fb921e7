"""Frames for building a tree under a constraint: the items' values, and any checks that the first scan makes."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from ufim.analysis.constraint_classes import describe_class
from ufim.lessons.constrained.values import attribute_column, conditions_text, deciding_arithmetic
from ufim.lessons.growth.building import SCAN, Building
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.stage.frames import Frame, Picture, Question
from ufim.lessons.stage.markup import Row, mark, table
from ufim.model.constraints import ConstraintClass
from ufim.model.task import Task
from ufim.textbook.acuf_growth import pushed_constraint
from ufim.textbook.steps import Verdict


class ConstrainedBuilding(Building):
    approach = ""
    """Ends the opening sentence."""
    choices: tuple[str, ...] = ("Valid", "Invalid")

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.constraint = pushed_constraint(task)
        self.description = describe_class(self.constraint, task.db.attributes)
        self.verdicts: dict[str, Verdict] = {}

    def opening(self) -> Frame:
        sentence = f"We want the frequent itemsets that are valid: those with {conditions_text(self.task)}."
        frame = super().opening()
        return replace(frame, sentence=f"{sentence} {self.approach}", main=self.values(), beside=frame.main)

    def values(self, focus: str | None = None) -> Picture:
        attribute, values = attribute_column(self.task.db, self.constraint, list(self.supports))
        marks = {item: mark(step.valid, self.kind(step).lower()) for item, step in self.verdicts.items()}
        rows = (
            Row([f"<b>{escape(item)}</b>", value, marks.get(item, "")], "focus" * (item == focus))
            for item, value in values.items()
        )
        return Picture("values", f"Each item's {attribute}", table(["item", attribute], rows))

    def header(self, order: Sequence[str]) -> HeaderTable:
        column = attribute_column(self.task.db, self.constraint, order)
        header = HeaderTable("tree", order, self.supports, column, signed=True)
        header.signs = {item: step.valid for item, step in self.verdicts.items()}
        return header

    def judge(self, step: Verdict) -> Frame:
        (item,), kind = step.itemset, self.kind(step)
        prompt = f"Under {conditions_text(self.task)}, what is the item {item}?"
        question = Question(prompt, kind, self.values(item), choices=self.choices)
        self.verdicts[item] = step
        arithmetic, is_key = deciding_arithmetic(self.task, step.itemset), self.keys.first(kind)
        rows = self.transactions.picture(items=[item])
        sentence = self.meaning(item, kind)
        return Frame(
            SCAN, sentence, self.values(item), rows, arithmetic, is_key=is_key, question=question if is_key else None
        )

    def kind(self, step: Verdict) -> str:
        """One of `choices`."""
        return self.choices[not step.valid]

    def meaning(self, item: str, kind: str) -> str:
        raise NotImplementedError


class OrderedBuilding(ConstrainedBuilding):
    """ACUF-growth's, in the order R."""

    key_steps = ("order", "last path")
    approach = "One could find all frequent ones and check each. ACUF-growth does less work."

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.order_sentence = (
            f"{self.constraint} is {self.description.label}. To use that, the frequent items go in the order R: by "
            f"{self.description.direction} {self.constraint.attribute} from the leaves up to the root, and not by "
            "support."
        )
        self.all_values = self.values()

    def order_question(self) -> Question:
        choices = tuple(name.capitalize() for name in ConstraintClass)
        prompt = f"With these values, which class is {self.constraint} in? Name the strongest that applies."
        mistakes: dict[str | float, str] = dict.fromkeys(choices, self.description.why)
        return Question(prompt, self.description.name.capitalize(), self.all_values, choices=choices, mistakes=mistakes)
