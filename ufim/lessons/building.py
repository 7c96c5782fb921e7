"""Frames for the two scans that build a global UF-tree."""

from collections.abc import Iterator, Sequence

from ufim.figures.style import item_colour
from ufim.lessons.frames import Column, Frame, Markup, Panel, Question
from ufim.lessons.markup import Row, against, apart, chip, mark, pseudocode, remark, table
from ufim.lessons.panels import transactions_panel
from ufim.lessons.questions import FREQUENT, ask_frequent, ask_shared
from ufim.lessons.trees import NEW, TREE_KEY, TreePicture
from ufim.lessons.wording import GAP, first_few, node_text, path_text, sum_of_products
from ufim.model.task import Task
from ufim.model.words import braces, counted, number
from ufim.textbook.steps import Counted, Inserting, NodeReached, PathRead, Step, TreeStarted
from ufim.textbook.tree import Path, transaction_paths

SCAN, BUILD = "First scan", "Build the tree"

_CODE = pseudocode(
    read="for each transaction:",
    add="  add each item's probability to its expected support",
    drop="drop the items below minsup",
    order="put the rest in order",
    take="for each transaction, from the root:",
    walk="  for each frequent item, in order:",
    share="    if a child has this item and probability: count + 1",
    new="    else: new child, count 1",
)


class Building:
    """Tells the steps up to the finished global tree. `picture` is then that tree's, if any item is frequent."""

    order_sentence = "The frequent items are sorted by falling support, so that common items share nodes near the root."

    def __init__(self, task: Task) -> None:
        self.task = task
        self.paths = list(transaction_paths(task.db))
        occurring = task.db.names_of(task.db.item_supports.nonzero()[0])
        self.terms: dict[str, list[float]] = {item: [] for item in occurring}
        self.frequent: dict[str, bool] = {}
        self.order: tuple[str, ...] = ()

    def frames(self, steps: Sequence[Step]) -> Iterator[Frame]:
        yield self._scan_frame(
            "read",
            "Each transaction lists items with the probability that they are really there. An itemset is frequent when "
            f"its expected support, the number of transactions that hold it on average, reaches minsup = "
            f"{number(self.task.min_count)}.",
            stop=SCAN,
        )
        for step in steps:
            match step:
                case PathRead(path):
                    yield self._read(path)
                case Counted():
                    yield self._decide(step)
                case TreeStarted(tree, order):
                    self.order = order
                    self.picture = TreePicture.empty(tree)
                    yield self._scan_frame("order", self.order_sentence, "From the root down: " + ", ".join(order))
                case Inserting():
                    self.inserting = step
                    yield self._take()
                case NodeReached():
                    yield self._reach(step)

    def beside(self, item: str) -> dict[str, str]:
        """Further cells for an item's row in the tables, under their headings."""
        return {}

    def support(self, item: str) -> float:
        return sum(self.terms[item])

    def _read(self, path: Path) -> Frame:
        row = self.paths.index(path)
        sums = []
        for item, probability in path.cells:
            share, before = probability * path.count, self.support(item)
            self.terms[item].append(share)
            sums.append(f"{item}: {number(before)} + {number(share)} = {number(before + share)}")
        sentence = f"Transaction t{row + 1} adds each item's probability to that item's expected support."
        if not sums:
            sentence = f"Transaction t{row + 1} is empty, so it adds nothing."
        arithmetic = GAP.join(first_few(sums, 6))
        return self._scan_frame("add", sentence, arithmetic, row=row, items=[item for item, _ in path.cells])

    def _decide(self, step: Counted) -> Frame:
        (item,) = step.itemset
        self.frequent[item] = step.frequent
        sentence = f"The expected support of {item} reaches minsup, so {item} is frequent and stays."
        if not step.frequent:
            sentence = f"{item} falls short of minsup and drops out: no itemset that holds {item} can do better."
        terms = sum_of_products([[term] for term in self.terms[item]])
        arithmetic = f"{braces([item])}: {terms} = {against(step.support, self.task.min_count, step.frequent)}"
        prompt = f"With minsup = {number(self.task.min_count)}, is the item {item} frequent?"
        question = ask_frequent(prompt, step.frequent)
        return self._scan_frame("drop", sentence, arithmetic, items=[item], question=question)

    def _scan_frame(
        self,
        line: str,
        sentence: str,
        arithmetic: str = "",
        *,
        row: int | None = None,
        items: Sequence[str] = (),
        stop: str = "",
        question: Question | None = None,
    ) -> Frame:
        supports = Panel("Expected support of each item", self._supports(items))
        columns = [Column(1, [transactions_panel(self.paths, row)]), Column(1.1, [supports])]
        return Frame(SCAN, _CODE[line], sentence, columns, arithmetic, stop=stop, question=question)

    def _supports(self, focus: Sequence[str]) -> Markup:
        scale = 100 / max(self.task.db.item_supports.max(initial=0), self.task.min_count, 1e-300)
        rows = []
        for item in dict.fromkeys([*self.order, *self.terms]):
            bar = f'<i style="width:{self.support(item) * scale:.1f}%;background:{item_colour(item)}"></i>'
            meter = f'<span class="meter">{bar}<u style="left:{self.task.min_count * scale:.1f}%"></u></span>'
            frequent = self.frequent.get(item)
            verdict = "" if frequent is None else mark(frequent, FREQUENT[not frequent].lower())
            state = "focus" if item in focus else "gone" if frequent is False else ""
            if self.order and frequent and item not in self.order:
                verdict, state = mark(False, "no value"), "gone"
            cells = [chip(item), _wide(number(self.support(item)), 3), meter, _wide(verdict, 6.5)]
            rows.append(Row([*cells, *self.beside(item).values()], state))
        key = remark(f"The dashed line is minsup = {number(self.task.min_count)}.")
        return (*table(["item", "support", "", "", *self._headings()], rows, most=12, from_top=True), *key)

    def _headings(self) -> list[str]:
        return [heading for item in list(self.terms)[:1] for heading in self.beside(item)]

    def _take(self) -> Frame:
        path, kept = self.inserting.path, self.inserting.kept
        name = f"t{self.paths.index(path) + 1}"
        dropped = [item for item, _ in path.cells if item not in self.order]
        without = f", without {', '.join(dropped)}," if 0 < len(dropped) <= 4 else ""
        sentence = f"Transaction {name}{without} is put in the tree's order. Its walk starts at the root."
        if not kept:
            sentence = f"Transaction {name} holds no item of the tree, so it adds nothing."
        arithmetic = f"root → {path_text(kept, ' → ')}"
        columns = self._build_columns(None, self.picture.draw().markup)
        return Frame(BUILD, _CODE["take"], sentence, columns, arithmetic if kept else "", stop=f"Insert {name}")

    def _reach(self, step: NodeReached) -> Frame:
        node = step.node
        *above, _ = node.lineage()
        parent = node_text(above[-1]) if above else "the root"
        rivals = [each for each in self.picture.nodes_of(node.item) if each.parent is node.parent]
        before = self.picture.counts.get(node, 0)
        self.picture.counts[node] = step.count
        arithmetic = (
            f"count of {node_text(node)}: {number(before)} + {number(step.count - before)} = {number(step.count)}"
        )
        if not step.is_new:
            sentence = (
                f"Below {parent} there is already a node {node_text(node)}. Item and probability both match, so the "
                "node is shared and its count goes up."
            )
        elif rivals:
            ours, theirs = apart(node.probability, rivals[0].probability)
            sentence = (
                f"Below {parent} there is a node for {node.item}, but with probability {theirs}, not {ours}. "
                "Sharing needs both to match, so a new node is made."
            )
            arithmetic = f"{ours} ≠ {theirs}{GAP}{arithmetic}"
        else:
            sentence = (
                f"Directly below {parent} there is no node for {node.item}, so a new node {node_text(node)} is made."
            )
        tag = NEW if step.is_new else f"+{number(step.count - before)}"
        drawing = self.picture.draw([node], lit=above, linked=node.item, tags={node: tag})
        question = ask_shared(f"Next comes {node_text(node)}, below {parent}. Is its node shared or new?", step.is_new)
        columns = self._build_columns(node.item, drawing.markup)
        return Frame(BUILD, _CODE["new" if step.is_new else "share"], sentence, columns, arithmetic, question=question)

    def _build_columns(self, focus: str | None, drawing: Markup) -> list[Column]:
        row = self.paths.index(self.inserting.path)
        done = self.order[: self.order.index(focus)] if focus is not None else ()
        walk = "".join(
            chip(item, probability, "focus" if item == focus else "" if item in done else "dim")
            for item, probability in self.inserting.kept
        )
        header = [
            Row(
                [
                    chip(item),
                    number(self.support(item)),
                    str(len(self.picture.nodes_of(item))),
                    *self.beside(item).values(),
                ],
                "focus" if item == focus else "",
            )
            for item in self.order
        ]
        tables = [
            transactions_panel(self.paths, row, self.order),
            Panel(
                "Header table",
                table(["item", "support", "linked nodes", *self._headings()], header, most=6, from_top=True),
            ),
        ]
        tree = (f"<div>t{row + 1} in order: {walk or 'nothing'}</div>", *drawing, *remark(TREE_KEY))
        return [Column(1, tables), Column(1.9, [Panel(f"UF-tree: {counted(len(self.picture.counts), 'node')}", tree)])]


def _wide(markup: str, ems: float) -> str:
    """A cell that keeps its width as its content changes, so that the bars stand still."""
    return f'<div style="width:{ems}em">{markup}</div>'
