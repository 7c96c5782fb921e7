"""Mining under aggregate constraints (Hao 2010, chapter 4 and section 2.3): policies for the one growth loop."""

from collections.abc import Mapping, Sequence

from ufim.model.constraints import Constraint, ConstraintClass
from ufim.model.task import Task
from ufim.textbook.growth import Growth, Policy
from ufim.textbook.steps import Itemset, Reason, Steps, Verdict


def acuf_growth(task: Task) -> Steps:
    """ACUF-growth: order the tree by one constraint's attribute, so that most checks and projections can be skipped."""
    return Growth(task, _Acuf(task)).steps()


def u_fps(task: Task) -> Steps:
    """U-FPS: check each item once, drop the forbidden ones, and put the mandatory ones below the optional ones."""
    return Growth(task, _Fps(task)).steps()


def cbs_checking(task: Task) -> Steps:
    """CBSChecking: check every itemset against the constraints before its support is compared with the threshold."""
    return Growth(task, _CheckFirst(task, spares_supports=False)).steps()


def cbs_computing(task: Task) -> Steps:
    """CBSComputing: check first, and compute an invalid itemset's support only to decide whether to extend it."""
    return Growth(task, _CheckFirst(task, spares_supports=True)).steps()


def pushed_constraint(task: Task) -> Constraint:
    """The constraint that ACUF-growth pushes: the first of the class that prunes best. It checks the rest on output."""
    return min(task.constraints, key=lambda each: list(ConstraintClass).index(each.classify(task.db.attributes)))


class Check:
    """One constraint, as a test of itemsets given by name."""

    def __init__(self, task: Task, constraint: Constraint) -> None:
        budget = constraint.budget(task.db.attributes)
        self.kind = constraint.classify(task.db.attributes)
        self.costs = dict(zip(task.db.items, budget.costs.tolist(), strict=True))
        self.limit = budget.limit

    def __call__(self, itemset: Sequence[str]) -> bool:
        return sum(self.costs[item] for item in itemset) <= self.limit

    def within_reach(self, itemset: Itemset, above: Sequence[str]) -> bool:
        """Whether the itemset is valid once every item that helps is added."""
        return self([*itemset, *(item for item in above if self.costs[item] < 0)])


class _Acuf(Policy):
    def __init__(self, task: Task) -> None:
        constraint = pushed_constraint(task)
        self.check = Check(task, constraint)
        self.leaf_to_root = task.db.names_of(constraint.order(task.db.attributes))
        self.settles = len(task.constraints) == 1

    def arrange(self, supports: Mapping[str, float]) -> list[str]:
        return [item for item in reversed(self.leaf_to_root) if item in supports]

    def judge(
        self, itemset: Itemset, above: Sequence[str], parent: Verdict | None, previous: Verdict | None
    ) -> Verdict:
        kind = self.check.kind
        if kind is ConstraintClass.MIXED_SIGNS:
            valid, hopeful = self.check(itemset), self.check.within_reach(itemset, above)
            return Verdict(itemset, valid, hopeful, Reason.CHECKED if hopeful else Reason.OUT_OF_REACH)
        if parent and parent.valid and kind is not ConstraintClass.CONVERTIBLE_ANTI_MONOTONE:
            valid, reason = True, Reason.UNDER_VALID
        elif previous and previous.valid and kind is ConstraintClass.ANTI_MONOTONE:
            valid, reason = True, Reason.AFTER_VALID
        elif previous and not previous.valid and kind is not ConstraintClass.ANTI_MONOTONE:
            valid, reason = False, Reason.AFTER_INVALID
        else:
            valid, reason = self.check(itemset), Reason.CHECKED
        return Verdict(itemset, valid, valid or kind is ConstraintClass.CONVERTIBLE_MONOTONE, reason)


class _Fps(Policy):
    """Pushes every anti-monotone constraint and the first monotone one."""

    def __init__(self, task: Task) -> None:
        checks = [Check(task, each) for each in task.constraints]
        self.binding = [check for check in checks if check.kind is ConstraintClass.ANTI_MONOTONE]
        self.wanting = [check for check in checks if check.kind is ConstraintClass.MONOTONE][:1]
        self.settles = len(self.binding) + len(self.wanting) == len(checks)
        self.lacking = set(task.items_without_attribute())
        self.is_mandatory: dict[str, bool] = {}
        """For each item that is allowed at all."""

    def screen(self, itemset: Itemset) -> Verdict | None:
        if len(itemset) > 1:
            return None
        allowed = itemset[0] not in self.lacking and all(check(itemset) for check in self.binding)
        valid = allowed and all(check(itemset) for check in self.wanting)
        if allowed:
            self.is_mandatory[itemset[0]] = valid
        return Verdict(itemset, valid, valid)

    def arrange(self, supports: Mapping[str, float]) -> list[str]:
        allowed = [item for item in super().arrange(supports) if item in self.is_mandatory]
        return sorted(allowed, key=self.is_mandatory.__getitem__)

    def judge(
        self, itemset: Itemset, above: Sequence[str], parent: Verdict | None, previous: Verdict | None
    ) -> Verdict | None:
        return Verdict(itemset, True, True, Reason.UNDER_VALID) if parent else None


class _CheckFirst(Policy):
    settles = True

    def __init__(self, task: Task, *, spares_supports: bool) -> None:
        self.checks = [Check(task, each) for each in task.constraints]
        self.spares_supports = spares_supports

    def screen(self, itemset: Itemset) -> Verdict:
        return Verdict(itemset, all(check(itemset) for check in self.checks), extend=True)
