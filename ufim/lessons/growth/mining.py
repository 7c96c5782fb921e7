"""Frames for mining a tree: its prefix paths, its projected trees, and the itemsets that they give."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from ufim.lessons.growth.prefix_paths import PrefixPaths
from ufim.lessons.growth.recursion_map import recursion_map
from ufim.lessons.notation import Notation, UfNotation
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.pictures.results import Results
from ufim.lessons.stage.frames import Arithmetic, Frame, KeySteps, Picture
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.stage.shapes import Drawing, key
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import GAP, Parts, joined, product, support_sum, written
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


def mining_code(threshold: str, notation: Notation = UfNotation) -> dict[str, Picture]:
    return pseudocode(
        mine="mine(the tree of an itemset X):",
        item="for each item y, bottom up:",
        output=f"  {notation.code_output}",
        project="  follow y's node links",
        path="  collect the paths above them",
        count=f"  drop items below {threshold}",
        build="  build the tree of X + y",
        recurse="  mine(tree of X + y)",
    )


def split_at_mining(steps: Iterable[Step]) -> tuple[list[Step], list[Counted], list[Step]]:
    """The steps up to the finished global tree, the items' counts among them, and the steps that mine it."""
    told = [step for step in steps if not isinstance(step, Milestone)]
    split, has_tree = len(told), False
    for at, step in enumerate(told):
        has_tree |= isinstance(step, TreeStarted)
        if isinstance(step, Found | Projecting) or (has_tree and isinstance(step, Verdict)):
            split = at
            break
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
        self.notation = picture.notation
        self.results = Results(legend=f"Each with its {self.notation.support}.")
        self.current: Itemset = ()
        self.cut: set[Itemset] = set()
        """The itemsets whose branch is never explored."""

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        sentence = (
            "The tree now holds all that is needed, so the transactions are not read again. Mining takes its items "
            "one at a time, from the bottom of the header table up."
        )
        yield self.frame("mine", sentence, self.tree(self.stack[0]), stop=f"{self.stop_prefix}Mine the tree")
        for step, following in zip_longest(steps, steps[1:]):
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
                header = self.header(self.paths.name, order, self.paths.header.supports)
                self.stack.append(TreePicture(tree, header, self.notation))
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
        return HeaderTable(name, order, supports, heading=self.notation.heading)

    def legend(self, itemset: Itemset) -> str:
        return self.notation.projected_legend.format(name=written(itemset)) if itemset else self.notation.legend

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
        sentence = self.notation.output.format(item=item, name=written(step.itemset))
        if not picture.tree.has_prefix_paths(item):
            sentence += " Nothing stands above it, so there is nothing to project."
        terms = [product(*picture.probability_factors(n), picture.count_factor(n)) for n in picture.nodes_of(item)]
        arithmetic = support_sum(step.itemset, terms, step.support, self.task.min_count, True)
        tree = self.tree(picture, picture.draw(picture.nodes_of(item)))
        return self.frame("output", sentence, tree, arithmetic=arithmetic, fresh=True, stop=stop, is_detail=True)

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
            f"{self.notation.links.format(name=name)} Only the transactions that hold it matter for its "
            "supersets. From "
            f"the header table, the node links of {item} lead to all of them: "
            f"{counted(len(picture.nodes_of(item)), 'node')}."
        )
        yield self.frame("project", sentence, self.linked(), is_key=self.keys.first("links"), is_detail=True)
        sentence = (self.notation.deeper_paths if len(itemset) > 1 else self.notation.paths).format(
            item=item, name=name
        )
        if any(node.item not in picture.header.items for node in paths.above):
            sentence += " Items that are infrequent in the whole window stay behind."
        products: list[Parts] = [
            [
                f"path {at + 1}: P = ",
                *product(*picture.probability_factors(node)),
                f" = {number(path.suffix)}" * (len(itemset) > 1),
            ]
            for at, (path, node) in enumerate(zip(paths.paths[:4], paths.sources, strict=False))
        ]
        arithmetic = joined(GAP, products) + [f"{GAP}…"] * (len(paths.paths) > len(products))
        arithmetic *= self.notation.has_probabilities
        is_key = self.keys.first("paths" if len(itemset) == 1 else "deeper paths")
        question = paths.ask_paths(self.tree(picture)) if len(paths.paths) > 1 else None
        yield self.frame("path", sentence, paths.picture(), self.parent(), arithmetic, is_key=is_key, question=question)

    def parent(self) -> Picture:
        paths = self.paths
        drawing = paths.parent.draw(paths.sources, lit=paths.above, linked=paths.itemset[-1], dim=True)
        return self.tree(paths.parent, drawing)

    def _count(self, step: Counted, following: Step | None) -> Frame:
        paths, item, parent = self.paths, step.itemset[-1], self.parent()
        question = paths.ask_support(step, parent)
        paths.add(step)
        outcome = (
            f"reaches {self.threshold}, so the item {item} stays"
            if step.frequent
            else f"falls short, so the item {item} is dropped"
        )
        sentence = (
            f"{self.notation.sum.format(item=item)} {self.notation.sum_gives} of {written(step.itemset)}. It {outcome}."
        )
        goes_on = isinstance(following, Counted | Verdict) and following.itemset[:-1] == paths.itemset
        sentence += " No item is left, so this branch ends." * (not goes_on and not isinstance(following, TreeStarted))
        arithmetic = support_sum(step.itemset, paths.terms(item), step.support, self.task.min_count, step.frequent)
        is_key = self.keys.first("kept" if step.frequent else "dropped")
        return self.frame("count", sentence, paths.picture(item), parent, arithmetic, is_key=is_key, question=question)

    def _merge(self) -> Frame:
        picture, name = self.stack[-1], written(self.paths.itemset)
        lose = "lose their infrequent items and " * (not all(self.paths.header.signs.values()))
        sentence = f"The paths {lose}merge into the {name}-projected tree, {self.notation.merged.format(name=name)}"
        return self.frame("build", sentence, self.tree(picture), self.parent(), is_key=self.keys.first("merged"))
