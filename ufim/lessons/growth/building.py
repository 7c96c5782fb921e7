"""Frames for the two scans that build a global UF-tree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from ufim.lessons.dials import cell_key
from ufim.lessons.notation import Notation, UfNotation, notation_of
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.pictures.support_bars import SupportBars
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Arithmetic, Factor, Frame, KeySteps, Picture, Question
from ufim.lessons.stage.markup import pseudocode
from ufim.lessons.stage.nodes import shortened
from ufim.lessons.stage.shapes import Drawing
from ufim.lessons.trees import NEW, TreePicture
from ufim.lessons.wording import GAP, Parts, apart, factor, first_few, joined, path_text, support_sum
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.steps import Counted, Inserting, NodeReached, PathRead, Step, TreeStarted, Verdict
from ufim.textbook.tree import Cell, Node, Path, transaction_paths

SCAN, BUILD = "First scan", "Build the tree"


def _code(notation: Notation) -> dict[str, Picture]:
    return pseudocode(
        read="for each transaction:",
        add=f"  {notation.code_add}",
        drop="drop the items below minsup",
        order="put the rest in order",
        take="for each transaction, from the root:",
        walk="  for each frequent item, in order:",
        share=f"    {notation.code_share}",
        new=f"    {notation.code_new}",
    )


class Building:
    """Tells the steps up to the finished global tree. `picture` is then that tree's, if any item is frequent."""

    key_steps: tuple[str, ...] = ("dropped", "order", "first path", "shared", "unequal", "last path")
    order_sentence = (
        "The infrequent items leave the transactions. The rest are sorted by falling support, so that transactions "
        "often begin alike."
    )

    def __init__(self, task: Task, notation: Notation | None = None) -> None:
        self.task, self.keys = task, KeySteps(*self.key_steps)
        self.notation = notation or notation_of(task.db)
        self.code, self.is_certain = _code(self.notation), self.notation.support != UfNotation.support
        self.paths = list(transaction_paths(task.db))
        self.transactions = Transactions(self.paths, bare=self.is_certain)
        totals = {item: total for item, total in zip(task.db.items, task.db.item_supports, strict=True) if total}
        self.bars = SupportBars(totals, ("minsup", task.min_count))
        self.supports = dict.fromkeys(totals, 0.0)
        self.origins: dict[str, list[str]] = {}
        self.frequent: dict[str, bool] = {}
        self.order: tuple[str, ...] = ()

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        yield self.opening()
        for at, step in enumerate(steps):
            match step:
                case PathRead(path):
                    yield self._read(path)
                case Verdict():
                    yield self.judge(step)
                case Counted():
                    yield self._decide(step)
                case TreeStarted():
                    yield self._sort(step)
                case Inserting():
                    yield from self.insert(step, cast(list[NodeReached], steps[at + 1 : at + 1 + len(step.kept)]))

    def opening(self) -> Frame:
        rows, code = self.transactions.picture(), [self.code["read"]]
        return Frame(SCAN, self.notation.opening, rows, aside=code, stop=SCAN, is_key=True)

    def judge(self, step: Verdict) -> Frame:
        """For an algorithm that checks items against a constraint during its first scan."""
        raise NotImplementedError

    def header(self, order: Sequence[str]) -> HeaderTable:
        return HeaderTable("tree", order, self.supports)

    def order_question(self) -> Question | None:
        return None

    def _read(self, path: Path) -> Frame:
        row = cast(int, path.source)
        sums: list[Parts] = []
        for item, probability in path.cells:
            share, before = probability * path.count, self.supports[item]
            self.supports[item] += share
            self.origins[item] = [cell_key(row, item)]
            sums.append([f"{item}: {number(before)} + ", self._share(share, row, item)])
        sentence = f"Transaction t{row + 1} {self.notation.read}"
        if not sums:
            sentence = f"Transaction t{row + 1} is empty, so it adds nothing."
        arithmetic = joined(GAP, sums[:6]) + [f"{GAP}…"] * (len(sums) > 6)
        return self.scan_frame("add", sentence, arithmetic, row=row, is_detail=True)

    def _share(self, share: float, row: int, item: str) -> str | Factor:
        return number(share) if self.is_certain else factor(share, 0, cell_key(row, item))

    def _decide(self, step: Counted) -> Frame:
        (item,) = step.itemset
        holders = {row: cells[item] for row, cells in enumerate(self.transactions.cells) if item in cells}
        question = None
        if step.frequent not in self.frequent.values():
            prompt = f"What is the {self.notation.support} of {item}?"
            mistakes: dict[str | float, str] = {len(holders): "That counts the transactions, as if all were certain."}
            question = Question(prompt, step.support, self.transactions.picture(items=[item]), mistakes=mistakes)
        self.frequent[item] = step.frequent
        outcome = "reach minsup, so it is frequent."
        if not step.frequent:
            outcome = f"fall short of minsup, so it drops out: no itemset that holds {item} can do better."
        terms: list[Parts] = [[self._share(p * self.paths[row].count, row, item)] for row, p in holders.items()]
        arithmetic = support_sum([item], terms, step.support, self.task.min_count, step.frequent)
        is_last = len(self.frequent) == len(self.supports)
        is_key = (not step.frequent or is_last) and self.keys.first("dropped")
        sentence = f"{self.notation.first_scan.format(item=item)} {outcome}"
        return self.scan_frame("drop", sentence, arithmetic, items=[item], question=question, is_key=is_key)

    def _sort(self, step: TreeStarted) -> Frame:
        self.order = step.order
        self.picture = TreePicture(step.tree, self.header(step.order), self.notation)
        self.transactions = Transactions(self.paths, step.order, bare=self.is_certain)
        self.supports = {item: self.supports[item] for item in step.order}
        arithmetic = "From the root down: " + ", ".join(first_few(step.order, 12))
        is_key, question = self.keys.first("order"), self.order_question()
        return self.scan_frame(
            "order", self.order_sentence, arithmetic, stop="Order the items", is_key=is_key, question=question
        )

    def scan_frame(
        self,
        line: str,
        sentence: str,
        arithmetic: Arithmetic,
        *,
        row: int | None = None,
        items: Sequence[str] = (),
        **details: Any,
    ) -> Frame:
        gone = [item for item, frequent in self.frequent.items() if not frequent]
        bars = self.bars.draw(self.supports, self.frequent, items, self.origins)
        main, beside = (
            Picture("bars", f"{self.notation.support.capitalize()} of each item", bars),
            self.transactions.picture(row, items, gone),
        )
        return Frame(SCAN, sentence, main, beside, arithmetic, [self.code[line]], **details)

    def insert(self, step: Inserting, reached: Sequence[NodeReached]) -> Iterator[Frame]:
        row = cast(int, step.path.source)
        name, tags, unequal = f"t{row + 1}", {}, ""
        sentence = f"Transaction {name} goes into the tree. Its walk starts at the root."
        if not reached:
            sentence = f"Transaction {name} holds no item of the tree, so it adds nothing."
        walk = self.walk(step.kept)
        yield self.build_frame("take", sentence, walk, row, self.picture.draw(), stop=f"Insert {name}")
        for each in reached:
            rival = self._rival(each)
            if rival and not unequal:
                ours, theirs = apart(each.node.probability, rival.probability)
                unequal = f"{each.node.item}:{ours} cannot share the node {rival.item}:{theirs}"
            tags[each.node] = NEW if each.is_new else f"+{number(step.path.count)}"
            yield self._reach(each, row, rival, tags[each.node])
        if reached:
            yield self._inserted(row, tags, unequal, walk)

    def walk(self, cells: Sequence[Cell]) -> str:
        steps = (shortened(cell[0], 22) if self.is_certain else path_text([cell]) for cell in cells)
        return " → ".join(["root", *steps]) * bool(cells)

    def _rival(self, step: NodeReached) -> Node | None:
        """A node that the step would have shared, but for its probability."""
        siblings = [each for each in self.picture.nodes_of(step.node.item) if each.parent is step.node.parent]
        return siblings[0] if siblings and step.is_new else None

    def _reach(self, step: NodeReached, row: int, rival: Node | None, tag: str) -> Frame:
        node, picture = step.node, self.picture
        *above, _ = node.lineage()
        parent, before = picture.label(above[-1]) if above else "the root", picture.counts.get(node, 0)
        question = self._ask(step, row, rival)
        picture.reach(node, step.count, row, cell_key(row, node.item))
        label, count = picture.label(node), picture.count_factor(node)
        arithmetic: Parts = [f"count of {label}: {number(before)} + {number(step.count - before)} = ", count]
        if not step.is_new:
            sentence = f"Below {parent} there is already a node {label}. {self.notation.shared}"
        elif rival:
            ours, theirs = apart(node.probability, rival.probability)
            sentence = (
                f"Below {parent} there is a node for {node.item}, but with probability {theirs}, not {ours}. "
                "Sharing needs both to match, so a new node is made."
            )
            ours_at, theirs_at = (f"{picture.keys[each]}/value" for each in (node, rival))
            arithmetic = [Factor(ours, (ours_at,)), " ≠ ", Factor(theirs, (theirs_at,), 1)]
        else:
            sentence = f"Directly below {parent} there is no node for {node.item}, so {label} gets a new one."
        drawing = picture.draw([node], lit=above, tags={node: tag})
        line = "new" if step.is_new else "share"
        return self.build_frame(line, sentence, arithmetic, row, drawing, [node.item], question=question)

    def _ask(self, step: NodeReached, row: int, rival: Node | None) -> Question | None:
        """Where a walk leaves the nodes that were there, or might."""
        node, picture, parent = step.node, self.picture, cast(Node, step.node.parent)
        if not picture.counts or (parent.parent and picture.counts[parent] <= self.paths[row].count):
            return None
        tree, rows = self._tree(picture.draw()), self.transactions.picture(row, [node.item])
        if not step.is_new:
            if parent.parent:
                return None
            prompt = f"t{row + 1} begins with {picture.label(node)}. Does that share a node, or get a new one?"
            return Question(prompt, "Shared", tree, rows, ("Shared", "New"))
        return Question(
            f"In t{row + 1}, {picture.label(node)} needs a new node. Click its parent.",
            (picture.keys.get(parent, picture.root_key),),
            tree,
            rows,
            pickable=(picture.root_key, *picture.keys.values()),
            mistakes={picture.keys[rival]: "That node becomes its sibling."} if rival else {},
        )

    def _inserted(self, row: int, tags: dict[Node, str], unequal: str, walk: str) -> Frame:
        name, new = f"t{row + 1}", list(tags.values()).count(NEW)
        shared, made = counted(len(tags) - new, "node"), counted(new, "new node")
        if unequal:
            kind = "unequal"
            sentence = f"In {name}, {unequal}: item and probability must both match. So it makes {made}."
        elif new < len(tags):
            kind = "shared"
            sentence = f"{name} begins like an earlier transaction, so it shares {shared}, whose count goes up."
            sentence += f" Then it branches off, with {made}." * bool(new)
        else:
            kind = "first path"
            sentence = (
                f"A second scan builds the tree. {name} walks down from the root, and makes {made}, with count 1."
            )
        is_last = not any(self.transactions.cells[row + 1 :])
        sentence += " The tree is complete." * is_last
        is_key = self.keys.first(kind) | (is_last and self.keys.first("last path"))
        drawing = self.picture.draw(list(tags), tags=tags)
        frame = self.build_frame("walk", sentence, f"{name}: {walk}", row, drawing, is_key=is_key)
        return replace(frame, is_detail=not is_last)

    def _tree(self, drawing: Drawing) -> Picture:
        title = f"{self.notation.tree}: {counted(len(self.picture.counts), 'node')}"
        return Picture(self.picture.name, title, drawing, self.notation.legend)

    def build_frame(
        self,
        line: str,
        sentence: str,
        arithmetic: Arithmetic,
        row: int,
        drawing: Drawing,
        items: Sequence[str] = (),
        **details: Any,
    ) -> Frame:
        rows = self.transactions.picture(row, items)
        return Frame(
            BUILD, sentence, self._tree(drawing), rows, arithmetic, [self.code[line]], is_detail=True, **details
        )
