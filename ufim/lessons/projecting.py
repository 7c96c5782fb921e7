"""Frames for mining a tree: its prefix paths, its projected trees, and the itemsets that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from ufim.lessons.building import FREQUENT
from ufim.lessons.frames import Column, Frame, Markup, Panel, Question
from ufim.lessons.markup import Row, against, chip, mark, pseudocode, remark, sum_of_products, table
from ufim.lessons.results import results_panel, written
from ufim.lessons.trees import TreePicture
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.steps import Counted, Found, Inserting, Itemset, NodeReached, PathRead, Projecting, Step, TreeStarted
from ufim.textbook.tree import Node, Path


@dataclass
class Projection:
    """What is known so far of one itemset's projection. The global tree is that of the empty itemset."""

    itemset: Itemset
    paths: list[Path] = field(default_factory=list)
    counts: dict[str, Counted] = field(default_factory=dict)
    picture: TreePicture | None = None

    @property
    def name(self) -> str:
        return f"{written(self.itemset)}-projected tree" if self.itemset else "Global tree"


class Mining:
    """Tells the steps of the growth loop, given the picture of the global tree and the counts of its items."""

    phase = "Mine projected trees"
    code = pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, from the bottom up:",
        output="  output X + y",
        project="  follow y's node links",
        path="  collect the paths above them",
        count="  sum up each item z on them; drop z if below minsup",
        build="  build the tree of X + y",
        recurse="  mine(tree of X + y)",
    )

    def __init__(self, task: Task, picture: TreePicture, counts: Sequence[Counted]) -> None:
        self.task = task
        self.stack = [Projection((), [], {each.itemset[0]: each for each in counts if each.frequent}, picture)]
        self.found: list[Found] = []
        self.tree_share = min(max(1.25, picture.layout.width / 320), 1.8)

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        self.steps = steps
        yield self.frame(
            "mine",
            "The tree now holds all that is needed, so the transactions are not read again. Mining takes its items "
            "one at a time, from the bottom of the order up.",
            stop=self.stack[0].name,
        )
        for at, step in enumerate(steps):
            self.at = at
            yield from self.tell(step)
        del self.stack[1:]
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
                picture = self.stack[-1].picture = TreePicture(tree)
                picture.counts = {}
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
        item, picture = step.itemset[-1], self.return_to(step.itemset)
        sentence = f"The next item up is {item}. It is frequent in this tree, so {written(step.itemset)} is a result."
        if not picture.tree.has_prefix_paths(item):
            sentence += " Nothing stands above it, so there is nothing to project."
        return self.item_frame("output", step.itemset, sentence, self.sum_over_nodes(step), fresh=True)

    def sum_over_nodes(self, step: Found) -> str:
        picture = self.return_to(step.itemset)
        terms = [
            [node.suffix] * (len(step.itemset) > 1) + [node.probability, picture.counts[node]]
            for node in picture.nodes_of(step.itemset[-1])
        ]
        return f"{written(step.itemset)}: {sum_of_products(terms)} = {against(step.support, self.task.min_count, True)}"

    def return_to(self, itemset: Itemset) -> TreePicture:
        """Leave the finished projections, up to the tree in which this itemset's last item is taken."""
        del self.stack[len(itemset) :]
        picture = self.stack[-1].picture
        assert picture is not None
        return picture

    def item_frame(self, line: str, itemset: Itemset, sentence: str, arithmetic: str, **details: Any) -> Frame:
        """A frame with an item's nodes in focus, in the tree that is being mined."""
        item, picture = itemset[-1], self.return_to(itemset)
        drawing = picture.draw(picture.nodes_of(item), linked=item).markup
        details["own" if len(self.stack) > 1 else "parent"] = drawing
        return self.frame(line, sentence, arithmetic, item=item, **details)

    def _project(self, step: Projecting) -> Frame:
        item, picture = step.itemset[-1], self.return_to(step.itemset)
        self.stack.append(Projection(step.itemset))
        nodes = picture.nodes_of(item)
        sentence = (
            f"To extend {written(step.itemset)}, look only at the transactions that hold it. The node links of {item} "
            f"lead to {counted(len(nodes), 'node')}, and what stands above is all that can be added."
        )
        drawing = picture.draw(nodes, linked=item).markup
        return self.frame("project", sentence, parent=drawing, stop=self.stack[-1].name)

    def _read(self, path: Path) -> Frame:
        projection, node = self.stack[-1], _source(path)
        projection.paths.append(path)
        name = written(projection.itemset)
        sentence = (
            f"The prefix path above this node of {node.item} stands for {counted(round(path.count), 'transaction')}, "
            f"where {name} has probability {number(path.suffix)}. The path keeps both: the count, and that P."
        )
        product = f"{number(node.suffix)} × {number(node.probability)} = " if len(projection.itemset) > 1 else ""
        arithmetic = f"P({name}) = {product}{number(path.suffix)},  count {number(path.count)}"
        return self.frame("path", sentence, arithmetic, parent=self._lit([path]), path=path)

    def _count(self, step: Counted) -> Frame:
        projection, item, name = self.stack[-1], step.itemset[-1], written(step.itemset)
        projection.counts[item] = step
        paths = [path for path in projection.paths if item in dict(path.cells)]
        alike: dict[tuple[float, float], float] = {}
        for path in paths:
            factors = (path.suffix, dict(path.cells)[item])
            alike[factors] = alike.get(factors, 0) + path.count
        terms = sum_of_products([(*factors, count) for factors, count in alike.items()])
        outcome = "reaches minsup, so the item is kept" if step.frequent else "falls short, so the item is dropped here"
        sentence = (
            f"On each path with {item}, multiply the path's P, the item's probability and the count. The sum is the "
            f"expected support of {name}. It {outcome}."
        )
        arithmetic = f"{name}: {terms} = {against(step.support, self.task.min_count, step.frequent)}"
        prompt = f"Work it out from the prefix paths: with minsup = {number(self.task.min_count)}, is {name} frequent?"
        question = Question(prompt, FREQUENT, FREQUENT[not step.frequent])
        return self.frame("count", sentence, arithmetic, parent=self._lit(paths, item), item=item, question=question)

    def _insert(self, step: Inserting) -> Iterator[Frame]:
        picture = self.stack[-1].picture
        assert picture is not None
        after = self.at + 1 + len(step.kept)
        reached = [each for each in self.steps[self.at + 1 : after] if isinstance(each, NodeReached)]
        picture.counts |= {each.node: each.count for each in reached}
        tags = {each.node: "new" if each.is_new else f"+{number(step.path.count)}" for each in reached}
        name, suffix = written(picture.tree.itemset), number(step.path.suffix)
        sentence = f"The path's frequent items start a new branch, headed by {suffix}: the probability of {name} there."
        if not reached[0].is_new:
            sentence = (
                f"This path also has {name} at {suffix}, so it shares the nodes whose item and probability match."
            )
        cells = ", ".join(f"{item}:{number(probability)}" for item, probability in step.kept)
        arithmetic = f"{suffix} × ⟨{cells}⟩,  count {number(step.path.count)}"
        own = picture.draw(list(tags), tags=tags).markup
        yield self.frame("build", sentence, arithmetic, parent=self._lit([step.path]), own=own, path=step.path)
        if not isinstance(self.steps[after], Inserting):
            sentence = f"The {name}-projected tree is complete. It is mined the same way: all it gives holds {name}."
            yield self.frame("recurse", sentence)

    def _lit(self, paths: Sequence[Path], item: str | None = None) -> Markup:
        """The parent tree with these paths lit. In focus are their nodes of `item`, or else their last nodes."""
        picture, last = self.stack[-2].picture, self.stack[-1].itemset[-1]
        assert picture is not None
        lit = [node for path in paths for node in _source(path).lineage()]
        focus = [node for node in lit if node.item == (item or last)]
        return picture.draw(focus, lit=lit, linked=last, dim=True).markup

    def frame(
        self,
        line: str,
        sentence: str,
        arithmetic: str = "",
        *,
        parent: Markup = (),
        own: Markup = (),
        item: str | None = None,
        path: Path | None = None,
        fresh: bool = False,
        stop: str = "",
        question: Question | None = None,
    ) -> Frame:
        """The parent tree, then the tables of the projection on top of the stack, then its own tree."""
        top, below = self.stack[-1], self.stack[max(0, len(self.stack) - 2)]
        assert below.picture is not None
        rows = [
            Row(
                [chip(name), number(each.support), self.verdict_on(each)],
                "focus" if name == item else "",
            )
            for name, each in top.counts.items()
        ]
        supports = table(["item", "support", ""], rows, most=5 if top.itemset else 10) if rows else ()
        if top.itemset:
            tables = [Panel(f"Prefix paths of {written(top.itemset)}", _paths_table(top, path, item))]
            tables.append(Panel(f"Support together with {written(top.itemset)}", supports))
            parent = parent or self._lit(top.paths)
            own = own or (top.picture.draw().markup if top.picture else remark(self._why_no_tree()))
        else:
            tables = [Panel("Header table", supports)]
            own = own or remark("Each item's projected tree is built here.")
        columns = [
            Column(self.tree_share, [Panel(below.name, parent or below.picture.draw().markup)]),
            Column(1, tables, even=True),
            Column(1, [Panel(top.name if top.itemset else "Projected tree", own)]),
        ]
        crumbs = tuple(each.name for each in self.stack)
        return Frame(
            self.phase, self.code[line], sentence, columns, arithmetic, self.aside(fresh), stop, crumbs, question
        )

    def _why_no_tree(self) -> str:
        if isinstance(self.steps[self.at], Counted):
            more = self.at + 1 < len(self.steps) and isinstance(self.steps[self.at + 1], Counted | TreeStarted)
            if not more:
                return "No item on the paths is frequent, so no tree is built, and this projection ends."
        return "It is built once the items on the paths are summed up."


def _source(path: Path) -> Node:
    assert isinstance(path.source, Node)
    return path.source


def _paths_table(projection: Projection, focus: Path | None, item: str | None) -> Markup:
    dropped = {name for name, each in projection.counts.items() if not each.frequent}
    rows = []
    for path in projection.paths:
        states = {name: "gone" if name in dropped else "focus" if name == item else "" for name, _ in path.cells}
        cells = "".join(chip(name, probability, states[name]) for name, probability in path.cells)
        rows.append(Row([number(path.suffix), cells, number(path.count)], "focus" if path == focus else ""))
    return table(["P", "path", "count"], rows, most=5) if rows else ()
