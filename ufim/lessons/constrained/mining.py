"""Frames for mining under a constraint: the verdicts, and the branches that they cut."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ufim.analysis.constraint_classes import describe_class
from ufim.lessons.constrained.values import attribute_column, check_arithmetic
from ufim.lessons.growth.mining import Mining
from ufim.lessons.pictures.ghost_branch import ghost_branch
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.pictures.results import Results
from ufim.lessons.stage.frames import Arithmetic, Frame, Picture, Question
from ufim.lessons.stage.limits import MAX_FRAMES, at_most
from ufim.lessons.stage.markup import Row, counter, pseudocode, table
from ufim.lessons.stage.shapes import key
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import written
from ufim.model.constraints import ConstraintClass
from ufim.model.task import Task
from ufim.model.words import counted
from ufim.textbook.acuf_growth import pushed_constraint
from ufim.textbook.constraint_check import Check
from ufim.textbook.steps import Counted, Found, Itemset, Reason, Step, Verdict
from ufim.textbook.uf_growth import mine_tree

_CHOICES = ("It needs a check", "Valid, without a check", "Invalid, without a check")
MADE, SKIPPED, SPARED = "checks made", "checks skipped", "supports spared"


class ConstrainedMining(Mining):
    code = pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, in the order R:",
        check="  infer or check: X + y valid?",
        output="  if valid: output X + y",
        prune="  if hopeless: next y",
        project="  else project, and mine that",
    )
    code |= dict.fromkeys(("path", "count", "build"), code["project"])
    key_steps = (
        "valid",
        "invalid",
        *(each.name for each in Reason),
        "paths",
        "merged",
        "rest",
        "result",
    )

    def __init__(self, task: Task, picture: TreePicture) -> None:
        super().__init__(task, picture)
        self.results = Results("Valid and frequent", self.results.legend)
        self.constraint = pushed_constraint(task)
        self.description = describe_class(self.constraint, task.db.attributes)
        self.others = {each: Check(task, each) for each in task.constraints if each != self.constraint}
        self.tally = Counter(dict.fromkeys((MADE, SKIPPED, SPARED), 0))
        self.at_least, self.checked_on_output = "", False
        self.cuts: list[tuple[int, Frame, Frame]] = []
        """For each: the supports spared, and the frames before and after it."""

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        """Of the cuts, the largest makes the key steps."""
        frames = at_most(MAX_FRAMES, super().frames(steps))
        largest = max(self.cuts, key=lambda cut: cut[0])[1:] if self.cuts else ()
        return (replace(frame, is_key=True) if any(frame is each for each in largest) else frame for frame in frames)

    def tell(self, step: Step, following: Step | None) -> Iterator[Frame]:
        if isinstance(step, Verdict):
            yield self.judge(step)
            if not step.extend and self.stack[-1].tree.has_prefix_paths(step.itemset[-1]):
                yield from self.prune(step.itemset)
        elif isinstance(step, Found) and not step.settled:
            yield from self._check_on_output(step)
        else:
            yield from super().tell(step, following)

    def summary(self) -> str:
        return (
            f"Done: {counted(len(self.results), 'valid frequent itemset')}, with {counted(self.tally[MADE], 'check')} "
            f"made, {self.tally[SKIPPED]} skipped and {counted(len(self.cut), 'projection')} never built."
            + f" That spared {self.at_least}{counted(self.tally[SPARED], 'support')}." * bool(self.cut)
            + " Try a lower minsup or a looser constraint." * (not self.results)
        )

    def header(self, name: str, order: Sequence[str], supports: dict[str, float]) -> HeaderTable:
        return HeaderTable(name, order, supports, attribute_column(self.task.db, self.constraint, order), signed=True)

    def legend(self, itemset: Itemset) -> str:
        return f"✓ and ✗ say whether {self.constraint} holds" + f", together with {written(itemset)}" * bool(itemset)

    def aside(self, line: str, fresh: bool) -> list[Picture]:
        where, *rest = super().aside(line, fresh)
        rows = (Row([name, counter(key("tally", name), count)]) for name, count in self.tally.items())
        return [where, Picture("tally", "Work", table([], rows)), *rest]

    def judge(self, step: Verdict) -> Frame:
        name, (picture, stop) = written(step.itemset), self.turn_to(step.itemset)
        prompt = f"Next in the order R comes {name}. What is known of it under {self.constraint}?"
        answer = _CHOICES[0 if step.checked else 1 if step.valid else 2]
        question = Question(prompt, answer, self.in_hand(), choices=_CHOICES)
        picture.header.signs[step.itemset[-1]] = step.valid
        self.tally[MADE if step.checked else SKIPPED] += 1
        arithmetic: Arithmetic = f"{name} is {'valid' if step.valid else 'invalid'}, with no check"
        if step.checked:
            sources = {item: f"{picture.header.key(item)}/column" for item in step.itemset[-1:]}
            arithmetic = check_arithmetic(self.task.db, step.itemset, self.constraint, step.valid, sources)
        is_key = self.keys.first(("invalid", "valid")[step.valid] if step.checked else step.reason.name)
        details: dict[str, Any] = {"question": question, "stop": stop, "is_key": is_key}
        return self.frame("check", self._reason(step), self.in_hand(), None, arithmetic, **details)

    def in_hand(self) -> Picture:
        picture = self.stack[-1]
        return self.tree(picture, picture.draw(lit=picture.nodes_of(self.current[-1]), linked=self.current[-1]))

    def _reason(self, step: Verdict) -> str:
        name, constraint = written(step.itemset), self.constraint
        along = f"The order R goes by {self.description.direction} {constraint.attribute}, and the previous item"
        match step.reason:
            case Reason.UNDER_VALID:
                parent = written(step.itemset[:-1])
                return f"{name} meets {constraint} without a check: {parent} does, and no item above can spoil that."
            case Reason.AFTER_VALID:
                return f"{name} meets {constraint} without a check. {along} met it already."
            case Reason.AFTER_INVALID:
                return f"{name} breaks {constraint} without a check. {along} broke it already."
        verdict = "meets" if step.valid else "breaks"
        return f"Next in the order R comes {name}. It is checked, and {verdict} {constraint}." + (
            " It is extended all the same, as further items may mend that." * (step.extend and not step.valid)
        )

    def prune(self, itemset: Itemset) -> Iterator[Frame]:
        name, below, tree = written(itemset), self._branch(itemset), self.in_hand()
        spared = f"{self.at_least}{counted(len(below), 'support')}"
        sentence = f"Without the constraint, this branch would be explored next. {self.why_hopeless(itemset)}"
        ghost = ghost_branch(itemset, below, len(below), f"{spared} spared", cut=False)
        shown = self.frame("prune", sentence, ghost, tree, is_detail=True)
        self.cut.add(itemset)
        self.tally[SPARED] += len(below)
        sentence = f"So the branch is cut. The {name}-projected tree is never built, which spares {spared}."
        ghost = ghost_branch(itemset, below, len(below), f"{spared} spared", cut=True)
        cut = self.frame("prune", sentence, ghost, tree, f"the branch below {name} is cut")
        self.cuts.append((len(below), shown, cut))
        yield from (shown, cut)

    def _branch(self, itemset: Itemset) -> list[Itemset]:
        """The itemsets whose supports UF-growth would compute below this one, each after its parent."""
        header = self.stack[-1].header
        order, below = list(header.items[: header.items.index(itemset[-1]) + 1]), []
        for step in mine_tree(self.task, self.stack[-1].tree, order, header.supports):
            if isinstance(step, Found) and step.itemset[: len(itemset)] != itemset:
                break
            if isinstance(step, Counted):
                below.append(step.itemset)
            if len(below) == MAX_FRAMES:
                self.at_least = "at least "
                break
        return sorted(below, key=len)

    def why_hopeless(self, itemset: Itemset) -> str:
        kind = self.constraint.classify(self.task.db.attributes)
        if kind is ConstraintClass.MONOTONE:
            return f"But every item above {itemset[-1]} breaks {self.constraint} too, so none can mend it."
        if kind is ConstraintClass.MIXED_SIGNS:
            return f"But even with every item above that helps, it would break {self.constraint}."
        return f"But all of it breaks {self.constraint}. {self.description.why}"

    def _check_on_output(self, step: Found) -> Iterator[Frame]:
        self.tally[MADE] += 1
        self.checked_on_output, (_, stop) = True, self.turn_to(step.itemset)
        broken = next((each for each, check in self.others.items() if not check(step.itemset)), None)
        shown = broken or next(iter(self.others), self.constraint)
        outcome = (
            f"breaks {broken}, and is left out" if broken else f"meets {' and '.join(map(str, self.others or [shown]))}"
        )
        sentence = (
            f"The order serves only {self.constraint}, so {written(step.itemset)} needs another check. It {outcome}."
        )
        arithmetic = check_arithmetic(self.task.db, step.itemset, shown, not broken, {})
        yield self.frame(
            "output", sentence, self.in_hand(), None, arithmetic, stop=stop, is_key=self.keys.first("rest")
        )
        if not broken:
            yield self.output(step)
