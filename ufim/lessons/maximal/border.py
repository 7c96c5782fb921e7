"""The whole lattice of a few items, with the border between the frequent itemsets and the rest."""

from collections.abc import Collection, Sequence
from itertools import combinations

from ufim.figures.style import BAD, GOOD, MUTED
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.nodes import MARGIN, Boxes, Point, shortened
from ufim.lessons.stage.shapes import INK, Drawing, Path, Shape, Text, key
from ufim.model.words import braces
from ufim.textbook.steps import Itemset

MOST_ITEMS = 6
_ROW_GAP, _GAP = 72, 12


def border_picture(
    items: Sequence[str], maximal: Collection[Itemset], focus: Itemset = (), *, with_border: bool = True
) -> Picture:
    """The subsets of `focus` are lit. `with_border`, each row has its frequent itemsets on the left."""
    tops = [set(each) for each in maximal]
    rows = [list(combinations(sorted(items), size + 1)) for size in range(len(items))]
    frequent = {each for row in rows for each in row if any(top.issuperset(each) for top in tops)}
    between = "" if all(len(item) == 1 for item in items) else ", "
    labels = {
        each: "★ " * (with_border and set(each) in tops) + between.join(shortened(item, 10) for item in each)
        for row in rows
        for each in row
    }
    boxes = [Boxes(map(labels.__getitem__, row), letters=99) for row in rows]
    width = max(len(row) * (each.width + _GAP) for row, each in zip(rows, boxes, strict=True)) + 2 * MARGIN + 60
    places: dict[Itemset, Point] = {}
    corners = []
    for at, row in enumerate(rows):
        pitch, y = boxes[at].width + _GAP, 40 + at * _ROW_GAP
        left = (width - len(row) * pitch) / 2
        ordered = sorted(row, key=lambda itemset: with_border and itemset not in frequent)
        places |= {itemset: (left + (place + 0.5) * pitch, y) for place, itemset in enumerate(ordered)}
        x = left + len(frequent.intersection(row)) * pitch if frequent.intersection(row) else 2
        corners += [f"{x:g} {y - _ROW_GAP / 2:g}", f"{x:g} {y + _ROW_GAP / 2:g}"]
    lit = {each for each in places if set(each) <= set(focus)}
    shapes = [_lines(each, places, each in lit, each in frequent) for each in places if len(each) > 1]
    last = next((at for at, row in enumerate(rows) if not frequent.intersection(row)), len(rows))
    border = Path("M" + "L".join(corners[: 2 * last + 1]), stroke=BAD, thickness=3.5)
    word = Text(6, 17 + last * _ROW_GAP, "border", "start", True, BAD)
    shapes += [Shape("border", 0, 0, (border, word), "link")] * with_border
    for each, place in places.items():
        state = "focus" if set(each) == set(focus) else "lit" if each in lit else "ghost" * (each not in frequent)
        colour, name = GOOD if each in frequent else MUTED, key("border", *each)
        shapes.append(
            boxes[len(each) - 1].shape(name, place, labels[each], colour=colour, state=state, hint=braces(each))
        )
    drawing = Drawing(width, 30 + max(len(rows), last + 0.3) * _ROW_GAP - 20, shapes)
    return Picture(
        "border",
        "The lattice of all itemsets",
        drawing,
        "Solid is frequent, and dashed is not." + " ★ is maximal." * with_border,
    )


def _lines(itemset: Itemset, places: dict[Itemset, Point], is_lit: bool, is_frequent: bool) -> Shape:
    (x, y), subsets = places[itemset], map(places.__getitem__, combinations(itemset, len(itemset) - 1))
    outline = "".join(f"M0 -15L{to_x - x:g} {to_y - y + 15:g}" for to_x, to_y in subsets)
    line = Path(outline, stroke=INK if is_lit else MUTED, thickness=2 if is_lit else 1)
    return Shape(f"{key('border', *itemset)}/lines", x, y, (line,), "dim" * (not is_frequent))
