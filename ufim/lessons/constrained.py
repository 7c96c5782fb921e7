"""The lesson on ACUF-growth: UF-growth's, with each check made, each check skipped and each projection never built."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from ufim.analysis.constraint_classes import describe_class
from ufim.lessons.building import Building
from ufim.lessons.frames import Frame, Lesson, Panel, Question
from ufim.lessons.growth import growth_frames
from ufim.lessons.limits import recorded
from ufim.lessons.markup import apart, mark, pseudocode
from ufim.lessons.panels import results_panel
from ufim.lessons.projecting import Mining
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import written
from ufim.model.constraints import Constraint, ConstraintClass
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.acuf_growth import acuf_growth, pushed_constraint
from ufim.textbook.constraint_check import Check
from ufim.textbook.registry import choose_algorithm
from ufim.textbook.steps import Counted, Found, Itemset, Reason, Step, Verdict

_CHOICES = ("It needs a check", "Valid, without a check", "Invalid, without a check")
_SIGNS = {"<": "<≥", "<=": "≤>", ">": ">≤", ">=": "≥<"}
"""For each operator, the sign to write when it holds, and when it does not."""


def constraint_lesson(db: Database, *, min_count: float, where: str, notes: Sequence[str] = ()) -> Lesson:
    """ACUF-growth on a small database, step by step."""
    task = Task(db, Query(min_count=min_count, where=where))
    choose_algorithm("acuf-growth", task)
    frames = growth_frames(recorded(acuf_growth(task)), _Building(task), _Mining)
    return Lesson(f"ACUF-growth under {' and '.join(map(str, task.constraints))}", frames, notes)


def _value(db: Database, item: str, constraint: Constraint) -> float:
    return float(db.attributes[constraint.attribute][db.ids_of([item])[0]])


def _arithmetic(db: Database, itemset: Itemset, constraint: Constraint, valid: bool) -> str:
    values = [_value(db, item, constraint) for item in itemset]
    if np.isnan(values).any():
        return f"{written(itemset)} holds an item without a value of {constraint.attribute}"
    ids = np.array(db.ids_of(itemset), np.int32)
    value = float(constraint.values(db.attributes, np.array([0, len(ids)]), ids)[0])
    sign = _SIGNS[constraint.operator][not valid]
    left, right = apart(value, constraint.bound) if sign in "<>" else (number(value), number(constraint.bound))
    return f"{constraint.label} = {constraint.aggregate}({', '.join(map(number, values))}) = {left} {sign} {right}"


class _Building(Building):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.constraint = pushed_constraint(task)
        description = describe_class(self.constraint, task.db.attributes)
        self.order_sentence = (
            f"The constraint {self.constraint} is {description.name}. To use that, the items go in the order R: by "
            f"{description.direction} {self.constraint.attribute} from the leaves up to the root, not by support."
        )

    def beside(self, item: str) -> dict[str, str]:
        value = _value(self.task.db, item, self.constraint)
        return {self.constraint.attribute: "" if np.isnan(value) else number(value)}


class _Mining(Mining):
    code = pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, in the order R:",
        infer="  infer if X + y is valid,",
        check="  or else check it",
        output="  if valid: output X + y",
        prune="  if hopeless: next y",
        project="  follow y's node links",
        path="  collect the paths above",
        count="  drop their infrequent items",
        build="  build the tree of X + y",
        recurse="  mine(tree of X + y)",
    )

    def __init__(self, task: Task, picture: TreePicture, counts: Sequence[Counted]) -> None:
        super().__init__(task, picture, counts)
        self.constraint = pushed_constraint(task)
        self.kind = self.constraint.classify(task.db.attributes)
        self.description = describe_class(self.constraint, task.db.attributes)
        self.others = {each: Check(task, each) for each in task.constraints if each != self.constraint}
        self.verdicts: dict[Itemset, Verdict] = {}
        self.checks = self.skipped = self.spared = 0

    def tell(self, step: Step) -> Iterator[Frame]:
        if isinstance(step, Verdict):
            yield from self._judge(step)
        elif isinstance(step, Found) and not step.settled:
            yield from self._check_on_output(step)
        else:
            yield from super().tell(step)

    def summary(self) -> str:
        return (
            f"Done: {counted(len(self.found), 'valid frequent itemset')}, with {counted(self.checks, 'check')} made, "
            f"{self.skipped} skipped and {counted(self.spared, 'projection')} never built."
        ) + " Try a lower minsup or a looser constraint." * (not self.found)

    def aside(self, fresh: bool) -> list[Panel]:
        results = results_panel(self.found, fresh=fresh, title="Valid and frequent")
        tally = (
            f'<p class="remark">Checks: <b>{self.checks}</b> made, <b>{self.skipped}</b> skipped<br>'
            f"Projections never built: <b>{self.spared}</b></p>"
        )
        return [Panel(results.title, (tally, *results.markup))]

    def verdict_on(self, step: Counted) -> str:
        if not step.frequent:
            return mark(False, "infrequent")
        verdict = self.verdicts.get(step.itemset)
        if verdict is None:
            value = number(_value(self.task.db, step.itemset[-1], self.constraint))
            return f'<span class="remark">{escape(self.constraint.attribute[:12])} {value}</span>'
        return mark(verdict.valid, "valid" if verdict.valid else "invalid")

    def _judge(self, step: Verdict) -> Iterator[Frame]:
        self.verdicts[step.itemset] = step
        self.checks += step.checked
        self.skipped += not step.checked
        name = written(step.itemset)
        arithmetic = "No check needed"
        if step.checked:
            arithmetic = _arithmetic(self.task.db, step.itemset, self.constraint, step.valid)
        question = Question(
            f"Next in the order R comes {name}. What is known of it under {self.constraint}?",
            _CHOICES,
            _CHOICES[0 if step.checked else 1 if step.valid else 2],
        )
        line = "check" if step.checked else "infer"
        yield self.item_frame(line, step.itemset, self._reason(step), arithmetic, question=question)
        if not step.extend and self.stack.return_to(step.itemset).tree.has_prefix_paths(step.itemset[-1]):
            self.spared += 1
            sentence = f"The {name}-projected tree is never built. {self._why_hopeless(step)}"
            arithmetic = f"✗ no {name}-projected tree"
            yield self.item_frame("prune", step.itemset, sentence, arithmetic, stop=f"{name}: never built")

    def _reason(self, step: Verdict) -> str:
        name, item = written(step.itemset), step.itemset[-1]
        along = f"The order R goes by {self.description.direction} {self.constraint.attribute}"
        match step.reason:
            case Reason.UNDER_VALID:
                return (
                    f"{name} is valid without a check: no item above can spoil the valid {written(step.itemset[:-1])}."
                )
            case Reason.AFTER_VALID:
                return f"{name} is valid without a check. {along}, and an item before {item} was valid already."
            case Reason.AFTER_INVALID:
                return f"{name} is invalid without a check. {along}, and an item before {item} has failed already."
        return f"{name} is checked against {self.constraint}. It is {'valid' if step.valid else 'invalid'}." + (
            " It is extended all the same, as further items may mend it." if step.extend and not step.valid else ""
        )

    def _why_hopeless(self, step: Verdict) -> str:
        if self.kind is ConstraintClass.MONOTONE:
            return f"Every item above {step.itemset[-1]} is invalid too, so no extension can hold a valid one."
        if self.kind is ConstraintClass.MIXED_SIGNS:
            return "Even with every item above that helps, the sum would miss the bound."
        return self.description.why

    def _check_on_output(self, step: Found) -> Iterator[Frame]:
        self.checks += 1
        broken = next((each for each, check in self.others.items() if not check(step.itemset)), None)
        shown = broken or next(iter(self.others), self.constraint)
        outcome = "It fails, and is left out." if broken else "It passes."
        sentence = (
            f"The order serves one constraint, so {written(step.itemset)} is now checked against the rest. {outcome}"
        )
        if broken:
            self.verdicts[step.itemset] = Verdict(step.itemset, valid=False, extend=True)
        yield self.item_frame(
            "output", step.itemset, sentence, _arithmetic(self.task.db, step.itemset, shown, not broken)
        )
        if not broken:
            yield self.output(step)
