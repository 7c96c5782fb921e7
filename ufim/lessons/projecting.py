"""Frames for mining a tree: its prefix paths, its projected trees, and the itemsets that they give."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from ufim.lessons.frames import Column, Frame, Markup, Panel, Question
from ufim.lessons.markup import Row, against, mark, pseudocode, table
from ufim.lessons.panels import results_panel
from ufim.lessons.questions import ask_frequent
from ufim.lessons.stack import NO_FOCUS, Focus, Stack, source_of
from ufim.lessons.trees import NEW, TreePicture
from ufim.lessons.wording import path_text, sum_of_products, written
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.steps import (
    Counted,
    Found,
    Inserting,
    Itemset,
    Milestone,
    PathRead,
    Projecting,
    Step,
    TreeStarted,
    Verdict,
)
from ufim.textbook.tree import Path


def mining_code(threshold: str) -> dict[str, Markup]:
    return pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, from the bottom up:",
        output="  output X + y",
        project="  follow y's node links",
        path="  collect the paths above them",
        count=f"  sum up each item z on them; drop z if below {threshold}",
        build="  build the tree of X + y",
        recurse="  mine(tree of X + y)",
    )


def split_at_mining(steps: Iterable[Step]) -> tuple[list[Step], list[Counted], list[Step]]:
    """The steps up to the finished global tree, the items' counts among them, and the steps that mine it."""
    told = [step for step in steps if not isinstance(step, Milestone)]
    split = next((at for at, step in enumerate(told) if isinstance(step, Found | Verdict)), len(told))
    return told[:split], [step for step in told[:split] if isinstance(step, Counted)], told[split:]


class Mining:
    """Tells the steps of the growth loop, given the picture of the global tree and the counts of its items."""

    phase = "Mine projected trees"
    threshold = "minsup"
    code = mining_code(threshold)

    def __init__(self, task: Task, picture: TreePicture, counts: Sequence[Counted]) -> None:
        self.task = task
        self.stack = Stack(picture, counts)
        self.found: list[Found] = []
        self.steps: Sequence[Step] = ()
        self.at = 0

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        self.steps = steps
        yield self.frame(
            "mine",
            "The tree now holds all that is needed, so the transactions are not read again. Mining takes its items "
            "one at a time, from the bottom of the order up.",
            stop=self.stack.top.name,
        )
        for at, step in enumerate(steps):
            self.at = at
            yield from self.tell(step)
        self.stack.unwind()
        last = self.frame("mine", self.summary(), stop="Result")
        ranked = sorted(self.found, key=lambda each: -each.support)
        rows = [Row([escape(written(each.itemset)), number(each.support)]) for each in ranked]
        result = Panel("Result", table(["itemset", "expected support"], rows, most=12, from_top=True))
        yield replace(last, columns=[last.columns[0], Column(1, [result]), Column(1, last.columns[1].panels)])

    def tell(self, step: Step) -> Iterator[Frame]:
        match step:
            case Found():
                yield self.output(step)
            case Projecting():
                yield self._project(step)
            case PathRead(path):
                yield self._read(path)
            case Counted():
                yield self._count(step)
            case TreeStarted(tree):
                self.stack.top.picture = TreePicture.empty(tree)
            case Inserting():
                yield from self._insert(step)

    def summary(self) -> str:
        return (
            f"Done: {counted(len(self.found), 'frequent itemset')}. Each was read off a tree: no candidates were "
            "generated, and no projection went back to the transactions."
        )

    def aside(self, fresh: bool) -> list[Panel]:
        return [results_panel(self.found, fresh=fresh)]

    def verdict_on(self, step: Counted) -> str:
        """The last cell of an itemset's row in a table of supports."""
        return mark(step.frequent)

    def output(self, step: Found) -> Frame:
        self.found.append(step)
        item, picture = step.itemset[-1], self.stack.return_to(step.itemset)
        sentence = f"The next item up is {item}. It is frequent in this tree, so {written(step.itemset)} is a result."
        if not picture.tree.has_prefix_paths(item):
            sentence += " Nothing stands above it, so there is nothing to project."
        return self.item_frame("output", step.itemset, sentence, self.sum_over_nodes(step), fresh=True)

    def sum_over_nodes(self, step: Found) -> str:
        picture = self.stack.return_to(step.itemset)
        terms = [
            [node.suffix] * (len(step.itemset) > 1) + [node.probability, picture.counts[node]]
            for node in picture.nodes_of(step.itemset[-1])
        ]
        return f"{written(step.itemset)}: {sum_of_products(terms)} = {against(step.support, self.task.min_count, True)}"

    def item_frame(self, line: str, itemset: Itemset, sentence: str, arithmetic: str, **details: Any) -> Frame:
        """A frame with an item's nodes in focus, in the tree that is being mined."""
        item, picture = itemset[-1], self.stack.return_to(itemset)
        drawing = picture.draw(picture.nodes_of(item), linked=item).markup
        focus = Focus(own=drawing, item=item) if self.stack.top.itemset else Focus(parent=drawing, item=item)
        return self.frame(line, sentence, arithmetic, focus, **details)

    def _project(self, step: Projecting) -> Frame:
        item, picture = step.itemset[-1], self.stack.return_to(step.itemset)
        self.stack.push(step.itemset)
        nodes = picture.nodes_of(item)
        sentence = (
            f"To extend {written(step.itemset)}, look only at the transactions that hold it. The node links of {item} "
            f"lead to {counted(len(nodes), 'node')}, and what stands above is all that can be added."
        )
        drawing = picture.draw(nodes, linked=item).markup
        return self.frame("project", sentence, focus=Focus(drawing), stop=self.stack.top.name)

    def _read(self, path: Path) -> Frame:
        projection, node = self.stack.top, source_of(path)
        projection.paths.append(path)
        name = written(projection.itemset)
        sentence = (
            f"The prefix path above this node of {node.item} stands for {counted(round(path.count), 'transaction')}, "
            f"where {name} has probability {number(path.suffix)}. The path keeps both: the count, and that P."
        )
        product = f"{number(node.suffix)} × {number(node.probability)} = " if len(projection.itemset) > 1 else ""
        arithmetic = f"P({name}) = {product}{number(path.suffix)},  count {number(path.count)}"
        return self.frame("path", sentence, arithmetic, Focus(self.stack.lit([path]), path=path))

    def _count(self, step: Counted) -> Frame:
        projection, item, name = self.stack.top, step.itemset[-1], written(step.itemset)
        projection.counts[item] = step
        paths = [path for path in projection.paths if item in dict(path.cells)]
        alike: dict[tuple[float, float], float] = {}
        for path in paths:
            factors = (path.suffix, dict(path.cells)[item])
            alike[factors] = alike.get(factors, 0) + path.count
        terms = sum_of_products([(*factors, count) for factors, count in alike.items()])
        kept = f"reaches {self.threshold}, so the item is kept"
        outcome = kept if step.frequent else "falls short, so the item is dropped here"
        sentence = (
            f"On each path with {item}, multiply the path's P, the item's probability and the count. The sum is the "
            f"expected support of {name}. It {outcome}."
        )
        arithmetic = f"{name}: {terms} = {against(step.support, self.task.min_count, step.frequent)}"
        bound = f"{self.threshold} = {number(self.task.min_count)}"
        question = ask_frequent(f"Work it out from the prefix paths: with {bound}, is {name} frequent?", step.frequent)
        return self.frame(
            "count", sentence, arithmetic, Focus(self.stack.lit(paths, item), item=item), question=question
        )

    def _insert(self, step: Inserting) -> Iterator[Frame]:
        picture = self.stack.top.drawn
        tags = picture.take_in(self.steps, self.at)
        name, suffix = written(picture.tree.itemset), number(step.path.suffix)
        sentence = f"The path's frequent items start a new branch, headed by {suffix}: the probability of {name} there."
        if next(iter(tags.values())) != NEW:
            sentence = (
                f"This path also has {name} at {suffix}, so it shares the nodes whose item and probability match."
            )
        arithmetic = f"{suffix} × ⟨{path_text(step.kept)}⟩,  count {number(step.path.count)}"
        own = picture.draw(list(tags), tags=tags).markup
        yield self.frame("build", sentence, arithmetic, Focus(self.stack.lit([step.path]), own, path=step.path))
        if not isinstance(self.steps[self.at + 1 + len(tags)], Inserting):
            sentence = f"The {name}-projected tree is complete. It is mined the same way: all it gives holds {name}."
            yield self.frame("recurse", sentence)

    def frame(
        self,
        line: str,
        sentence: str,
        arithmetic: str = "",
        focus: Focus = NO_FOCUS,
        *,
        fresh: bool = False,
        stop: str = "",
        question: Question | None = None,
    ) -> Frame:
        columns = self.stack.columns(focus, self.verdict_on, self._why_no_tree())
        crumbs = tuple(each.name for each in self.stack)
        code, aside = self.code[line], self.aside(fresh)
        return Frame(self.phase, code, sentence, columns, arithmetic, aside, stop, crumbs, question)

    def _why_no_tree(self) -> str:
        match self.steps[self.at : self.at + 2]:
            case [Counted(), *following] if not any(isinstance(each, Counted | TreeStarted) for each in following):
                return "No item on the paths is frequent, so no tree is built, and this projection ends."
        return "It is built once the items on the paths are summed up."
