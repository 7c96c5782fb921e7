"""CBSChecking and CBSComputing: UF-growth's own search, with a check of every itemset before its support."""

from collections.abc import Iterator

from ufim.lessons.constrained.building import ConstrainedBuilding
from ufim.lessons.constrained.mining import MADE, SKIPPED, SPARED, ConstrainedMining
from ufim.lessons.constrained.values import conditions_text, deciding_arithmetic
from ufim.lessons.growth.mining import Mining
from ufim.lessons.stage.frames import Frame, Question
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import written
from ufim.model.task import Task
from ufim.model.words import counted
from ufim.textbook.steps import Counted, Itemset, Projecting, Step, TreeStarted, Verdict


class BaselineBuilding(ConstrainedBuilding):
    key_steps = ("Valid", "Invalid", "order", "last path")
    approach = "CBSChecking checks each itemset as soon as the search meets it, before its support is compared."
    order_sentence = "The frequent items are sorted by falling support, valid or not. The constraint plays no part."

    def meaning(self, item: str, kind: str) -> str:
        if kind == "Valid":
            return f"{written([item])} is checked first, and is valid. If it is frequent too, it is a result."
        return f"{written([item])} is invalid. Its support is needed all the same, as a superset may be valid."


class ComputingBuilding(BaselineBuilding):
    approach = "CBSComputing checks each itemset first, and computes an invalid one's support only to extend it."


class BaselineMining(ConstrainedMining):
    code = pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, bottom up:",
        output="  if valid: output X + y",
        project="  collect y's prefix paths",
        check="  check each extension",
        count="  drop those below minsup",
        build="  build their tree, and mine it",
    )
    code |= {"path": code["project"]}
    key_steps = ("paths", "valid", "invalid", "uncounted", "extended", "kept", "merged", "result")

    def __init__(self, task: Task, picture: TreePicture) -> None:
        super().__init__(task, picture)
        self.tally[MADE] = len(picture.header.signs)
        del self.tally[SKIPPED]
        self.valid: dict[Itemset, bool] = {(item,): valid for item, valid in picture.header.signs.items()}

    def tell(self, step: Step, following: Step | None) -> Iterator[Frame]:
        if isinstance(step, Verdict):
            yield self._check(step, is_counted=isinstance(following, Counted))
            return
        if isinstance(step, Projecting) and not self.valid[step.itemset]:
            _, stop = self.turn_to(step.itemset)
            sentence = (
                f"{written(step.itemset)} is invalid, so it is no result. It is extended all the same: this algorithm "
                "cannot tell whether a further item may make it valid."
            )
            yield self.frame("output", sentence, self.in_hand(), stop=stop, is_key=self.keys.first("extended"))
        yield from Mining.tell(self, step, following)
        if isinstance(step, TreeStarted):
            self.stack[-1].header.signs = {item: self.valid[*step.tree.itemset, item] for item in step.order}

    def summary(self) -> str:
        return (
            f"Done: {counted(len(self.results), 'valid frequent itemset')}, with {counted(self.tally[MADE], 'check')} "
            f"and {counted(self.tally[SPARED], 'support')} spared. Every itemset met was checked, and no branch "
            "was cut." + " Try a lower minsup or a looser constraint." * (not self.results)
        )

    def _check(self, step: Verdict, is_counted: bool) -> Frame:
        name, item, choices = written(step.itemset), step.itemset[-1], ("Valid", "Invalid")
        self.valid[step.itemset] = step.valid
        self.tally[MADE] += 1
        self.tally[SPARED] += not is_counted
        kind, sentence = "valid", f"{name} is checked before its support is added up. It is valid."
        if not is_counted:
            kind = "uncounted"
            sentence = f"{name} is invalid, and no item above {item} could extend it. So its support is never computed."
        elif not step.valid:
            kind, sentence = "invalid", f"{name} is invalid. Its support is added up all the same."
        paths, tree, is_key = self.paths.picture(item), self.parent(), self.keys.first(kind)
        prompt = f"Is {name} valid under {conditions_text(self.task)}?"
        question = Question(prompt, choices[not step.valid], self.tree(self.stack[0]), choices=choices)
        arithmetic = deciding_arithmetic(self.task, step.itemset)
        return self.frame(
            "check", sentence, paths, tree, arithmetic, is_key=is_key, question=question if is_key else None
        )
