from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.analysis.worlds import possible_worlds
from ufim.figures import profile, style
from ufim.figures.distribution import distribution_figure
from ufim.figures.initials import initials
from ufim.figures.lattice import FOUND, Node, lattice, result_lattice
from ufim.figures.matrix import itemset_matrix
from ufim.figures.network import item_network
from ufim.figures.rules import rule_graph, rule_scatter
from ufim.figures.worlds import worlds_figure

OF_ITEMSETS = (itemset_matrix, item_network, result_lattice)
OF_DATA = (profile.item_supports, profile.transaction_lengths, profile.probabilities)


def every_figure(db, **keywords):
    found = ufim.mine(db, **keywords)
    rules = ufim.rules(db, found, min_confidence=0)
    return [
        *(draw(found) for draw in OF_ITEMSETS),
        *(draw(db) for draw in OF_DATA),
        rule_scatter(rules),
        rule_graph(rules),
    ]


def test_no_figure_lets_a_name_become_markup():
    db = ufim.Database.from_transactions([["<i>x</i>", "$a$", "%{y}"]])
    for figure in every_figure(db, min_count=1):
        text = str(figure.to_dict())
        assert "<i>" not in text and "$" not in text and "%{y}" not in text


@pytest.mark.parametrize("rows", [[], [[]], [["a"], ["b"]]])
def test_figures_of_next_to_nothing(rows):
    assert all(figure.layout.height for figure in every_figure(ufim.Database.from_transactions(rows), min_count=1))


def test_figures_say_how_much_they_leave_out():
    found = ufim.mine(ufim.Database.from_transactions([[f"item {n}" for n in range(13)]]), min_count=1)
    assert itemset_matrix(found).layout.title.text.startswith("36 of 8,178")
    assert item_network(found).layout.title.text.startswith("70 of 8,178")
    assert result_lattice(found).layout.title.text.startswith("93 of 8,191")


@pytest.mark.parametrize("count", [5, 6])
def test_a_crowded_lattice_tells_its_nodes_apart_and_has_a_key(count):
    names = ["brake pads", "brake pipes", "brake discs", "brake drums", "<b>brake</b>", "brake fluid"][:count]
    figure = lattice([Node(each, FOUND) for size in range(count) for each in combinations(names, size + 1)])
    labels = figure.data[-1].text
    assert len(set(labels)) == 2**count - 1
    written = " ".join([*labels, *(note.text for note in figure.layout.annotations)])
    assert all(style.plain(name) in written for name in names)


@given(st.lists(st.text("ab B1-", min_size=1), unique=True))
def test_no_two_names_share_their_initials(names):
    assert len(set(initials(names).values())) == len(names)


def test_the_matrix_has_a_dot_for_each_item_of_each_itemset():
    found = ufim.mine(ufim.Database.from_transactions([["a", "b", "c"], ["b", "c"]]), min_count=1, min_len=2)
    figure = itemset_matrix(found)
    names, dots = figure.layout.yaxis.ticktext, figure.data[3]
    drawn = {(column, names[row]) for column, row in zip(dots.x, dots.y, strict=True)}
    assert drawn == {(column, name) for column, itemset in enumerate(found) for name in itemset}


def test_probabilities_on_a_bin_edge_go_in_the_bin_below():
    db = ufim.Database.from_transactions([{"a": n / 20} for n in range(1, 21)])
    assert profile.probabilities(db).data[0].y.tolist() == [1] * 20


def test_the_tail_is_shaded_from_the_threshold():
    below, tail = distribution_figure(np.array([0.32, 0.56, 0.12]), 1).data
    assert (below.x.tolist(), tail.x.tolist(), tail.name) == ([0], [1, 2], "At least 1: 68.0%")


def test_items_in_a_run_have_different_colours():
    assert len(set(map(style.item_colour, "abcdefghij"))) == len({style.item_colour(f"i{n}") for n in range(10)}) == 10


@settings(max_examples=20)
@given(
    st.lists(
        st.fixed_dictionaries({name: strategies.probabilities | st.just(0) for name in "ab"}), min_size=3, max_size=3
    )
)
def test_possible_worlds_give_the_support_distribution(rows):
    db = ufim.Database.from_transactions(rows)
    _, chances, supports = possible_worlds(db, ["a", "b"])
    expected = oracle.distribution(oracle.chances(rows, "ab"))
    assert np.bincount(supports, chances, 4).tolist() == pytest.approx([float(mass) for mass in expected])
    assert len(worlds_figure(db, ["a", "b"], "123").data[1].y) == len(chances)
