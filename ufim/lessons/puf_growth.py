"""The lesson on PUF-growth: caps, a tree as small as an FP-tree, candidates, and the third scan."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import cast

from ufim.lessons.dials import cell_key, minsup_dial
from ufim.lessons.growth import growth_frames
from ufim.lessons.growth.building import Building
from ufim.lessons.growth.mining import Mining, mining_code
from ufim.lessons.notation import PufNotation
from ufim.lessons.pictures.results import Results
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Frame, Picture, Question
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.lessons.stage.markup import Row, counter, mark, table
from ufim.lessons.stage.shapes import key
from ufim.lessons.trees import NEW, TreePicture
from ufim.lessons.wording import GAP, Parts, against, factor, product, support_sum, written
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.projection import build_tree, whole_database
from ufim.textbook.puf_growth import Candidate, ProjectingCandidate, ThirdScan, caps, puf_growth
from ufim.textbook.steps import Counted, Found, Inserting, Itemset, NodeReached, Projecting, Step
from ufim.textbook.tree import Cell, transaction_paths

THIRD_SCAN = "Third scan"


def puf_lesson(db: Database, *, min_count: float, notes: Sequence[str] = ()) -> Lesson:
    """PUF-growth on a small database, step by step, with its tree's size beside the UF-tree's."""
    task = Task(db, Query(min_count=min_count))
    frames = growth_frames(recorded(puf_growth(task)), _Building(task, PufNotation), _Mining)
    return Lesson("PUF-growth, step by step", frames, notes, dials=[minsup_dial(task.query)])


def _uf_nodes(task: Task, order: Sequence[str], transactions: int) -> int:
    """The size of the UF-tree of the first so many transactions."""
    steps = build_tree(whole_database(Task(task.db.take(range(transactions)), task.query)), order)
    return sum(step.is_new for step in steps if isinstance(step, NodeReached))


class _Building(Building):
    key_steps = ("order", "first", "cap", "shared", "last path")

    def insert(self, step: Inserting, reached: Sequence[NodeReached]) -> Iterator[Frame]:
        row, stop = cast(int, step.path.source), f"Insert t{cast(int, step.path.source) + 1}"
        sentence = f"Transaction t{row + 1} goes into the tree. Its walk starts at the root."
        if not reached:
            sentence = f"Transaction t{row + 1} holds no item of the tree, so it adds nothing."
        yield self.build_frame("take", sentence, self.walk(step.kept), row, self.picture.draw(), stop=stop)
        tags, sums = {}, []
        for at, (each, cap) in enumerate(zip(reached, caps(step.kept), strict=True)):
            tags[each.node] = NEW if each.is_new else f"+{number(cap * step.path.count)}"
            sums.append(f"{each.node.item}: {number(cap)}")
            yield self._cap(each, row, step.kept[: at + 1], cap, tags[each.node])
        if not reached:
            return
        ours, theirs = len(self.picture.counts), _uf_nodes(self.task, self.order, row + 1)
        is_last = not any(self.transactions.cells[row + 1 :])
        sentence = (
            f"{'The tree is complete' if is_last else f't{row + 1} is in'}. The PUF-tree has {counted(ours, 'node')}, "
            f"as an FP-tree would. The UF-tree of the same transactions has {theirs}."
        )
        drawing, is_key = self.picture.draw(list(tags), tags=tags), is_last and self.keys.first("last path")
        frame = self.build_frame(
            "walk", sentence, f"caps of t{row + 1}:  {GAP.join(sums)}", row, drawing, is_key=is_key
        )
        sizes = (Row([name, counter(key("size", name), size)]) for name, size in {"PUF": ours, "UF": theirs}.items())
        yield replace(
            frame, aside=[Picture("sizes", "Nodes in each tree", table([], sizes)), *frame.aside], is_detail=False
        )

    def _cap(self, step: NodeReached, row: int, cells: Sequence[Cell], cap: float, tag: str) -> Frame:
        (*before, (item, probability)), node, picture = cells, step.node, self.picture
        sum_before, question = picture.counts.get(node, 0), None
        factors, items = [factor(probability, 0, cell_key(row, item))], [item]
        sentence, kind = (
            f"A node holds a cap, not a probability. For the first item, {item}, the two are the same.",
            "first",
        )
        if before:
            best, highest = max(before, key=lambda cell: cell[1])
            factors, items, kind = (
                [*factors, factor(highest, 1, cell_key(row, best))],
                [item, best],
                "cap" * (len(before) > 1),
            )
            sentence = (
                f"The cap of {item} is its probability times the highest one before it. No itemset of two or more "
                f"items that ends in {item} can be likelier in t{row + 1}."
            )
            mistakes: dict[str | float, str] = {
                probability: "That is the probability alone.",
                probability * before[-1][1]: "Take the highest probability before it, not the nearest.",
            }
            prompt = f"What is the cap of {item} in t{row + 1}?"
            question = Question(prompt, cap, self.transactions.picture(row, [item]), mistakes=mistakes)
        picture.reach(node, step.count, row, cell_key(row, item))
        arithmetic: Parts = [f"cap of {item}: ", *product(*factors), f" = {number(cap)}" * bool(before)]
        if not step.is_new:
            kind = "shared" * any(
                cells.get(item, probability) != probability for cells in self.transactions.cells[:row]
            )
            sentence = (
                f"There is a node for {item} already. It is shared whatever the probability, and adds up the caps."
            )
            arithmetic += [
                f"{GAP}{number(sum_before)} + {number(step.count - sum_before)} = ",
                picture.count_factor(node),
            ]
        drawing, is_key = picture.draw([node], lit=node.lineage()[:-1], tags={node: tag}), self.keys.first(kind)
        line, question = "new" if step.is_new else "share", question if kind == "cap" else None
        return self.build_frame(line, sentence, arithmetic, row, drawing, items, is_key=is_key, question=question)


class _Mining(Mining):
    code = mining_code("minsup", PufNotation)
    key_steps = ("paths", "kept", "scan", "True", "False", "result")
    tree_title = "PUF-tree"

    def __init__(self, task: Task, picture: TreePicture) -> None:
        super().__init__(task, picture)
        self.candidates = Results("Candidates")
        self.checked: dict[Itemset, Counted] = {}
        self.transactions = Transactions(list(transaction_paths(task.db)))

    def tell(self, step: Step, following: Step | None) -> Iterator[Frame]:
        match step:
            case ProjectingCandidate(itemset, tree):
                yield from super().tell(Projecting(itemset, tree), following)
            case Candidate(itemset, bound=bound):
                picture, stop = self.turn_to(itemset)
                self.candidates.add(Found(itemset, bound), picture.header.key(itemset[-1]))
                sentence = f"The bound of {written(itemset)} reaches minsup. It may be frequent, so it is a candidate."
                yield self._taken(sentence, f"bound: {against(bound, self.task.min_count, True)}", stop)
            case ThirdScan():
                self.phase = THIRD_SCAN
                if self.candidates:
                    sentence = (
                        f"Mining left {counted(len(self.candidates), 'candidate')}. No frequent itemset is "
                        "missing, but "
                        "a bound can be too high. So a third scan adds up the true supports."
                    )
                    rows, is_key = self.transactions.picture(), self.keys.first("scan")
                    yield Frame(THIRD_SCAN, sentence, self._table(), rows, stop=THIRD_SCAN, is_key=is_key)
            case Counted() if self.phase == THIRD_SCAN:
                yield self._check(step)
            case Found(itemset) if self.phase == THIRD_SCAN:
                self.results.add(step, key("candidate", *itemset))
            case Found(itemset):
                picture, stop = self.turn_to(itemset)
                self.results.add(step, picture.header.key(itemset[-1]))
                sentence = f"The first scan gave the exact support of {written(itemset)}, so it is a result already."
                yield self._taken(sentence, f"support: {against(step.support, self.task.min_count, True)}", stop)
            case _:
                yield from super().tell(step, following)

    def summary(self) -> str:
        false, tree = sum(not each.frequent for each in self.checked.values()), self.stack[0]
        return (
            f"Done: {counted(len(self.results), 'frequent itemset')}, the same as UF-growth's. The tree had "
            f"{counted(len(tree.tree), 'node')}, against the UF-tree's "
            f"{_uf_nodes(self.task, tree.header.items, len(self.task.db))}. "
            f"The price was a third scan, which dropped {counted(false, 'false candidate')}."
        )

    def aside(self, line: str, fresh: bool) -> list[Picture]:
        return [*super().aside(line, fresh)[:2], *self.candidates.so_far()]

    def _taken(self, sentence: str, arithmetic: str, stop: str) -> Frame:
        picture = self.stack[-1]
        tree = self.tree(picture, picture.draw(picture.nodes_of(self.current[-1])))
        return self.frame("output", sentence, tree, arithmetic=arithmetic, stop=stop, is_detail=True)

    def _check(self, step: Counted) -> Frame:
        itemset, name = step.itemset, written(step.itemset)
        rows, terms = self.transactions.picture(items=itemset), self.transactions.products(itemset)
        question = Question(f"What is the true expected support of {name}?", step.support, rows)
        self.checked[itemset] = step
        sentence = f"The candidate {name} is frequent indeed."
        if not step.frequent:
            sentence = f"{name} is a false candidate: its bound reached minsup, but its expected support does not."
        arithmetic = support_sum(itemset, terms, step.support, self.task.min_count, step.frequent)
        is_key = self.keys.first(str(step.frequent))
        return Frame(THIRD_SCAN, sentence, self._table(itemset), rows, arithmetic, is_key=is_key, question=question)

    def _table(self, focus: Itemset = ()) -> Picture:
        def row(candidate: Found) -> Row:
            step = self.checked.get(candidate.itemset)
            name = (
                f'<span data-key="{key("candidate", *candidate.itemset)}">{escape(written(candidate.itemset))}</span>'
            )
            cells = [name, number(candidate.support), mark(step.frequent, number(step.support)) if step else "?"]
            return Row(cells, "focus" * (candidate.itemset == focus))

        return Picture(
            "candidates", "Candidates", table(["itemset", "bound", "support"], map(row, self.candidates.found))
        )
