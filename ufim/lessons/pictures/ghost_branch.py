"""A branch of a search that is never explored: drawn as a ghost, and then cut."""

from collections.abc import Callable, Sequence

from ufim.figures.style import BAD, item_colour
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.nodes import MARGIN, ROOT_HEIGHT, Boxes, TreeLayout, shortened
from ufim.lessons.stage.shapes import Drawing, Path, Shape, Text, key, text_width
from ufim.lessons.wording import written
from ufim.model.words import counted
from ufim.textbook.steps import Itemset

MOST_DRAWN = 15


def ghost_branch(
    root: Itemset,
    below: Sequence[Itemset],
    total: int,
    saving: str,
    *,
    cut: bool,
    label: Callable[[Itemset], str] = written,
) -> Picture:
    """The first few itemsets `below` the root, each after its parent, of `total`. Once `cut`, they fall away."""
    name, below = key("ghost", *root), below[:MOST_DRAWN]
    is_short = all(len(item) == 1 for each in below for item in each)
    labels = {each: label(each) if is_short else f"+ {shortened(each[-1], 16)}" for each in below}
    top = shortened(written(root), 24)
    boxes = Boxes(labels.values(), letters=40)
    layout = TreeLayout(root, ((each[:-1], each) for each in below), (boxes.width, boxes.height), headroom=22)
    width = max(layout.width, text_width(saving) + 2 * MARGIN, text_width(top) + 40)
    shift = (width - layout.width) / 2
    layout.places = {each: (x + shift, y) for each, (x, y) in layout.places.items()}
    shapes = [layout.root_shape(f"{name}/root", top, "focus")]
    for each in () if cut else below:
        colour, at = item_colour(each[-1]), layout.places[each]
        node = boxes.shape(key("ghost", root, *each), at, labels[each], colour=colour, state="ghost", turn=len(each))
        shapes += [layout.edge_to(each, node), node]
    x, line = layout.places[root][0], Path("M-44 0H44", stroke=BAD, thickness=3, dashes="" if cut else "7 5")
    shapes.append(Shape(f"{name}/cut", x, ROOT_HEIGHT + 14, (line,), "link", turn=99))
    if cut:
        shapes.append(Shape(f"{name}/saving", width / 2, ROOT_HEIGHT + 44, (Text(0, 0, saving, bold=True),), turn=100))
    drawn = f"The first {len(below)} of " * (total > len(below))
    legend = "" if cut else f"{drawn}{counted(total, 'itemset')} that would be looked at."
    return Picture(name, f"The branch below {written(root)}", Drawing(width, layout.height, shapes), legend or "\u00a0")
