"""Frames for mining a tree: its prefix paths, its projected trees, and the itemsets that they give."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ufim.lessons.growth.prefix_paths import PrefixPaths
from ufim.lessons.growth.recursion_map import recursion_map
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.pictures.results import Results
from ufim.lessons.stage.frames import Arithmetic, Frame, KeySteps, Picture
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.stage.shapes import Drawing, key
from ufim.lessons.trees import TREE_LEGEND, TreePicture
from ufim.lessons.wording import GAP, Parts, factor, joined, product, support_sum, written
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.steps import (
    Counted,
    Found,
    Inserting,
    Itemset,
    Milestone,
    NodeReached,
    Projecting,
    Step,
    TreeStarted,
    Verdict,
)


def mining_code(threshold: str) -> dict[str, Picture]:
    return pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, bottom up:",
        output="  output X + y",
        project="  follow y's node links",
        path="  collect the paths above them",
        count=f"  drop items below {threshold}",
        build="  build the tree of X + y",
        recurse="  mine(tree of X + y)",
    )


def split_at_mining(steps: Iterable[Step]) -> tuple[list[Step], list[Counted], list[Step]]:
    """The steps up to the finished global tree, the items' counts among them, and the steps that mine it."""
    told = [step for step in steps if not isinstance(step, Milestone)]
    split = next((at for at, step in enumerate(told) if isinstance(step, Found | Verdict)), len(told))
    return told[:split], [step for step in told[:split] if isinstance(step, Counted)], told[split:]


class Mining:
    """Tells the steps that mine a tree, given its picture. `stack` has the pictures of the trees being mined."""

    phase = "Mine projected trees"
    threshold = "minsup"
    code = mining_code(threshold)
    key_steps: tuple[str, ...] = ("links", "paths", "kept", "dropped", "merged", "deeper paths", "result")
    tree_title = "Global tree"
    stop_prefix = ""
    """Keeps the stops apart, in a lesson that mines several trees."""

    def __init__(self, task: Task, picture: TreePicture) -> None:
        self.task, self.stack, self.keys = task, [picture], KeySteps(*self.key_steps)
        self.results = Results()
        self.current: Itemset = ()
        self.cut: set[Itemset] = set()
        """The itemsets whose branch is never explored."""

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        sentence = (
            "The tree now holds all that is needed, so the transactions are not read again. Mining takes its items "
            "one at a time, from the bottom of the header table up."
        )
        yield self.frame("mine", sentence, self.tree(self.stack[0]), stop=f"{self.stop_prefix}Mine the tree")
        for step, following in zip(steps, [*steps[1:], None], strict=True):
            yield from self.tell(step, following)
        tree = self.tree(self.stack[0])
        main, beside = (self.results.whole(), tree) if self.results else (tree, None)
        stop, is_key = f"{self.stop_prefix}Result", self.keys.first("result")
        yield Frame(self.phase, self.summary(), main, beside, stop=stop, is_key=is_key)

    def tell(self, step: Step, following: Step | None) -> Iterator[Frame]:
        match step:
            case Found():
                yield self.output(step)
            case Projecting(itemset):
                yield from self._project(itemset)
            case Counted():
                yield self._count(step, following)
            case TreeStarted(tree, order):
                self.stack.append(TreePicture(tree, self.header(self.paths.name, order, self.paths.header.supports)))
            case Inserting(path=path):
                self._inserting = self.paths.paths.index(path)
            case NodeReached(node, count):
                self.stack[-1].reach(node, count, self._inserting, self.paths.cell_key(self._inserting, node.item))
                if not isinstance(following, Inserting | NodeReached):
                    yield self._merge()

    def summary(self) -> str:
        return (
            f"Done: {counted(len(self.results), 'frequent itemset')}. Every item was mined in the same way. No "
            "candidates were generated, and no projection went back to the transactions."
        )

    def header(self, name: str, order: Sequence[str], supports: dict[str, float]) -> HeaderTable:
        return HeaderTable(name, order, supports)

    def legend(self, itemset: Itemset) -> str:
        return f"P is the probability of {written(itemset)} in that branch." if itemset else TREE_LEGEND

    def stop_of(self, itemset: Itemset) -> str:
        return f"{self.stop_prefix}Mine {written(itemset)}"

    def turn_to(self, itemset: Itemset) -> tuple[TreePicture, str]:
        """Leave the finished trees, up to the one in which this itemset's last item is taken. Also names a new stop."""
        del self.stack[len(itemset) :]
        stop, self.current = self.stop_of(itemset) * (itemset != self.current), itemset
        return self.stack[-1], stop

    def output(self, step: Found) -> Frame:
        item, (picture, stop) = step.itemset[-1], self.turn_to(step.itemset)
        self.results.add(step, picture.header.key(item))
        sentence = f"The next item up is {item}. It is frequent in this tree, so {written(step.itemset)} is a result."
        if not picture.tree.has_prefix_paths(item):
            sentence += " Nothing stands above it, so there is nothing to project."
        terms = [
            product(
                *[factor(node.suffix, 0, picture.suffix_key(node))] * (len(step.itemset) > 1),
                factor(node.probability, 1, f"{picture.keys[node]}/value"),
                factor(picture.counts[node], 2, f"{picture.keys[node]}/count"),
            )
            for node in picture.nodes_of(item)
        ]
        arithmetic = support_sum(step.itemset, terms, step.support, self.task.min_count, True)
        tree = self.tree(picture, picture.draw(picture.nodes_of(item)))
        return self.frame("output", sentence, tree, arithmetic=arithmetic, fresh=True, stop=stop)

    def linked(self) -> Picture:
        """The tree being mined, with the current item's nodes and links in focus."""
        item, picture = self.current[-1], self.stack[len(self.current) - 1]
        return self.tree(picture, picture.draw(picture.nodes_of(item), linked=item))

    def tree(self, picture: TreePicture, drawing: Drawing | None = None) -> Picture:
        itemset = picture.tree.itemset
        title = f"{written(itemset)}-projected tree" if itemset else self.tree_title
        return Picture(picture.name, title, drawing or picture.draw(), self.legend(itemset))

    def aside(self, line: str, fresh: bool) -> list[Picture]:
        where = recursion_map(self.stack, self.current, self.cut, self.stop_of)
        return [where, self.code[line], *self.results.so_far(fresh)]

    def frame(
        self,
        line: str,
        sentence: str,
        main: Picture,
        beside: Picture | None = None,
        arithmetic: Arithmetic = "",
        *,
        fresh: bool = False,
        **details: Any,
    ) -> Frame:
        return Frame(self.phase, sentence, main, beside, arithmetic, self.aside(line, fresh), **details)

    def _project(self, itemset: Itemset) -> Iterator[Frame]:
        item, name, (picture, _) = itemset[-1], written(itemset), self.turn_to(itemset)
        self.paths = paths = PrefixPaths(f"{self.stack[0].name}/{key('of', *itemset)}", itemset, picture)
        sentence = (
            f"{name} is frequent. To extend it, only the transactions that hold it matter. From the header table, the "
            f"node links of {item} lead to all of them: {counted(len(picture.nodes_of(item)), 'node')}."
        )
        yield self.frame("project", sentence, self.linked(), is_key=self.keys.first("links"))
        sentence = (
            f"What stands above a node of {item} is a prefix path. Each is lifted out with that node's count, and with "
            f"P, the probability of {name} there."
        )
        if len(itemset) > 1:
            sentence = (
                f"A projected tree is mined just like the first. The prefix paths of {item} are lifted out, and P, now "
                f"the probability of {name}, takes in that of {item}."
            )
        if any(node.item not in picture.header.items for node in paths.above):
            sentence += " Items that are infrequent in the whole window stay behind."
        products: list[Parts] = [
            [
                f"path {at + 1}: P = ",
                *product(
                    *[factor(node.suffix, 0, picture.suffix_key(node))] * (len(itemset) > 1),
                    factor(node.probability, 1, f"{picture.keys[node]}/value"),
                ),
                f" = {number(path.suffix)}" * (len(itemset) > 1),
            ]
            for at, (path, node) in enumerate(zip(paths.paths[:4], paths.sources, strict=False))
        ]
        arithmetic = joined(GAP, products) + [f"{GAP}…"] * (len(paths.paths) > len(products))
        is_key = self.keys.first("paths" if len(itemset) == 1 else "deeper paths")
        question = paths.ask_paths(self.tree(picture)) if len(paths.paths) > 1 else None
        yield self.frame(
            "path", sentence, paths.picture(), self._parent(), arithmetic, is_key=is_key, question=question
        )

    def _parent(self) -> Picture:
        paths = self.paths
        drawing = paths.parent.draw(paths.sources, lit=paths.above, linked=paths.itemset[-1], dim=True)
        return self.tree(paths.parent, drawing)

    def _count(self, step: Counted, following: Step | None) -> Frame:
        paths, item, parent = self.paths, step.itemset[-1], self._parent()
        question = paths.ask_support(step, parent)
        paths.add(step)
        outcome = (
            f"reaches {self.threshold}, so the item {item} stays"
            if step.frequent
            else f"falls short, so the item {item} is dropped"
        )
        sentence = (
            f"On each path with {item}, multiply P, the probability of {item} and the count. The sum is the expected "
            f"support of {written(step.itemset)}. It {outcome}."
        )
        sentence += " No item is left, so this branch ends." * (not isinstance(following, Counted | TreeStarted))
        arithmetic = support_sum(step.itemset, paths.terms(item), step.support, self.task.min_count, step.frequent)
        is_key = self.keys.first("kept" if step.frequent else "dropped")
        return self.frame("count", sentence, paths.picture(item), parent, arithmetic, is_key=is_key, question=question)

    def _merge(self) -> Frame:
        picture, name = self.stack[-1], written(self.paths.itemset)
        lose = "lose their infrequent items and " * (not all(self.paths.header.signs.values()))
        sentence = (
            f"The paths {lose}merge into the {name}-projected tree, sharing nodes where P, item and probability all "
            f"match. Each item in it extends {name} to a frequent itemset."
        )
        return self.frame("build", sentence, self.tree(picture), self._parent(), is_key=self.keys.first("merged"))
