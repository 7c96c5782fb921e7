"""A figure that shows a part of a result still says true things of it, and hides no name."""

import numpy as np

import ufim
from ufim.analysis.comparisons import apply_cutoff, cutoff_groups
from ufim.figures import lattice
from ufim.figures.cutoff import cutoff_scatter
from ufim.figures.rules import rule_graph
from ufim.samples import SAMPLES
from ufim.ui.widgets.result_table import itemsets_column

LONG = ["GREEN REGENCY TEACUP AND SAUCER", "PINK REGENCY TEACUP AND SAUCER", "ROSES REGENCY TEACUP AND SAUCER"]


def test_a_cropped_lattice_judges_supersets_on_the_whole_result():
    found = ufim.mine(ufim.Database.from_transactions([list("abcdefg"), ["z"]]), min_count=1)
    marks = {trace.name: trace.hovertext for trace in lattice.result_lattice(found).data if trace.name}
    assert len(marks[lattice.FOUND.label]) < len(found) - 2
    assert [text.partition("<br>")[0] for text in marks[lattice.BORDER.label]] == ["<b>{z}</b>"]


def test_a_zoomed_cut_plot_says_how_many_points_are_in_view():
    db = SAMPLES["garage"].load()
    found = ufim.mine(db, min_count=18)
    figure = cutoff_scatter(cutoff_groups(found, ufim.mine(apply_cutoff(db), min_count=18)), 18)
    points = np.concatenate([np.maximum(trace.x, trace.y) for trace in figure.data])
    in_view = (points <= figure.layout.xaxis.range[1]).sum()
    assert in_view < len(points) and f"{in_view} of {len(points)} points" in figure.layout.title.text


def test_the_rule_graph_names_every_item_in_full():
    db = ufim.Database.from_transactions([LONG])
    layout = rule_graph(ufim.rules(db, ufim.mine(db, min_count=1, min_len=3))).layout
    for axis in (layout.yaxis, layout.yaxis2):
        assert axis.automargin and f"{LONG[0]},<br>{LONG[1]}" in axis.ticktext


def test_a_table_has_a_line_for_each_item_that_needs_one():
    heights = [itemsets_column("Itemset", [names], 400)[1] for names in (list("abc"), LONG[:2], LONG)]
    assert heights[0] == 30 and heights[1] >= 2 * 27 and heights[2] >= 3 * 27
