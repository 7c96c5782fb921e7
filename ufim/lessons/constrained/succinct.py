"""What U-FPS does differently: it checks each item once, and from then on makes only valid itemsets."""

from collections.abc import Iterator

from ufim.lessons.constrained.building import ConstrainedBuilding
from ufim.lessons.constrained.mining import MADE, ConstrainedMining
from ufim.lessons.stage.frames import Frame
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import first_few, written
from ufim.model.constraints import ConstraintClass
from ufim.model.errors import UfimError
from ufim.model.task import Task
from ufim.textbook.constraint_check import checks_of
from ufim.textbook.steps import Itemset, Step, Verdict

_MEANINGS = {
    "Mandatory": "{} meets the constraint, and so does every itemset that holds it. It is a mandatory item.",
    "Optional": "{} alone is invalid, but it may join a mandatory item. It is an optional item.",
    "Allowed": "{} meets the constraint, and so does every itemset made of such items alone. It is allowed.",
    "Forbidden": "{} breaks the constraint, and so does every itemset that holds it. It is left out of the tree.",
}


class SuccinctBuilding(ConstrainedBuilding):
    key_steps = (*_MEANINGS, "order", "last path")
    approach = "That is succinct: the single items decide it. So U-FPS checks each item once, and no itemset."

    def __init__(self, task: Task) -> None:
        if any(each.aggregate not in ("min", "max") for each in task.constraints):
            raise UfimError("U-FPS is for succinct constraints, those on min and max. Try Example 2.2, 4.1 or 4.2.")
        super().__init__(task)
        checks = checks_of(task)
        self.on_every_item = [check for check in checks if check.kind is ConstraintClass.ANTI_MONOTONE]
        self.lacking = task.items_without_attribute()
        self.choices = ("Allowed", "Forbidden")
        self.order_sentence = "The forbidden and the infrequent items leave. The rest are sorted by falling support."
        if len(self.on_every_item) < len(checks):
            self.choices = ("Mandatory", "Optional", "Forbidden")
            self.order_sentence = (
                "The mandatory items go below the optional ones. Mining starts from the bottom, so every itemset will "
                "begin with a mandatory item."
            )

    def kind(self, step: Verdict) -> str:
        is_allowed = step.itemset[0] not in self.lacking and all(check(step.itemset) for check in self.on_every_item)
        return self.choices[0] if step.valid else "Optional" if is_allowed else "Forbidden"

    def meaning(self, item: str, kind: str) -> str:
        return _MEANINGS[kind].format(written([item]))


class SuccinctMining(ConstrainedMining):
    code = pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, bottom up:",
        prune="  X empty, y optional? stop",
        output="  output X + y, unchecked",
        project="  project, and mine that",
    )
    code |= dict.fromkeys(("path", "count", "build"), code["project"]) | {"check": code["output"]}
    key_steps = ("paths", "kept", "merged", "UNDER_VALID", "result")

    def __init__(self, task: Task, picture: TreePicture) -> None:
        super().__init__(task, picture)
        self.tally[MADE] = len(picture.header.signs)
        self.optional = [item for item in picture.header.items if not picture.header.signs[item]]
        self.cut.update((item,) for item in self.optional if picture.tree.has_prefix_paths(item))

    def tell(self, step: Step, following: Step | None) -> Iterator[Frame]:
        yield from super().tell(step, following)
        if following is None and self.optional:
            del self.stack[1:]
            self.current, tree = (self.optional[-1],), self.stack[0]
            sentence = (
                f"Only optional items are left: {', '.join(first_few(self.optional[::-1], 6))}. Nothing mandatory "
                "stands above them, so none of them is projected."
            )
            drawing = tree.draw([node for item in self.optional for node in tree.nodes_of(item)], dim=True)
            yield self.frame("prune", sentence, self.tree(tree, drawing), stop="Optional items", is_key=True)

    def summary(self) -> str:
        return (
            f"Done: {len(self.results)} valid and frequent. U-FPS made {self.tally[MADE]} checks, one for each item"
            + " and one for each itemset found" * bool(self.checked_on_output)
            + ". It extended only itemsets that it knew to be valid."
            + " Try a lower minsup or a looser constraint." * (not self.results)
        )

    def legend(self, itemset: Itemset) -> str:
        return "Every itemset here is valid." if itemset else "✓ is mandatory, and ✗ is optional." * bool(self.optional)
