"""The lessons on probabilistic support and maximal itemsets."""

import math
import re

import pytest
from hypothesis import given, settings

import ufim
from tests import oracle, strategies
from tests.lessons.examples import example, markup, nodes, saying
from tests.lessons.test_growth import final_itemsets
from ufim.lessons.maximal.apmfim import apmfim_lesson
from ufim.lessons.maximal.distribution import distribution_lesson
from ufim.lessons.maximal.level_wise import p_apriori_lesson, todis_lesson
from ufim.lessons.maximal.pmfim import pmfit_lesson


def test_the_pmfit_of_figure_3_has_plain_nodes_and_says_what_was_computed():
    *_, searched, whole, done = example("pmfim").frames
    signs = [node.marks[-1].text for node in nodes(searched.main)]
    assert (signs.count("✓"), signs.count("✗"), signs.count("★")) == (9, 5, 3)
    assert sorted(node.marks[-1].text[-1] for node in nodes(whole.main)) == sorted("3446633333533")
    assert "computed 8 of these 13" in whole.sentence
    assert re.findall(r'class="value">(\d+)<', markup(done)) == ["2", "3", "2", "0", "10"]
    assert "{A, E} <b>P(support ≥ 3) = 0.121</b>" in markup(done)


def test_the_threshold_stays_in_place_on_the_axis():
    lines = [
        each for frame in example("pmfim").frames for each in (frame.main, frame.beside) if each and each.key == "line"
    ]
    assert len(lines) > 10 and len({line.body.shapes[0].x for line in lines}) == 1


def test_on_long_data_both_bounds_decide():
    db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.5, "c": 0.5}] * 300)
    lesson = pmfit_lesson(db, min_count=100, min_probability=0.9)
    assert (
        saying(lesson, "so {a} is frequent")[0].arithmetic == "{a}: 270 − √(−2 × 270 × ln(1 − 0.9)) = 234.7 ≥ λ = 100"
    )
    assert saying(lesson, "{b, c} is infrequent")[0].question.answer == "Upper bound"


@pytest.mark.parametrize("teach", [pmfit_lesson, p_apriori_lesson, todis_lesson])
@settings(max_examples=25)
@given(strategies.transactions, strategies.min_counts, strategies.min_probabilities)
def test_it_ends_on_every_maximal_itemset(teach, rows, min_count, tau):
    lesson = teach(ufim.Database.from_transactions(rows), min_count=min_count, min_probability=tau)
    assert final_itemsets(lesson) == set(oracle.mine(rows, min_count=min_count, min_probability=tau, maximal=True))


@settings(max_examples=25)
@given(strategies.transactions, strategies.min_counts, strategies.min_probabilities)
def test_the_estimate_ends_on_what_apmfim_finds(rows, min_count, tau):
    db, query = ufim.Database.from_transactions(rows), {"min_count": min_count, "min_probability": tau}
    found = ufim.mine(db, maximal=True, algorithm="apmfim", **query)
    assert final_itemsets(apmfim_lesson(db, **query)) == set(map(frozenset, found))


def test_the_estimate_names_its_mistake():
    (frame,) = saying(example("apmfim"), "That is wrong")
    assert "{C, D, E} at 2" in frame.sentence and "it is 3" in frame.sentence and frame.is_key


@settings(max_examples=40)
@given(strategies.transactions, strategies.min_counts, strategies.min_probabilities)
def test_the_tail_of_a_distribution_is_the_oracles(rows, min_count, tau):
    db = ufim.Database.from_transactions([*rows, {"a": 0.5, "b": 0.5}])
    lesson = distribution_lesson(db, min_count=min_count, min_probability=tau, itemset=["a", "b"])
    tail = sum(oracle.distribution(oracle.chances(list(db), "ab"))[math.ceil(min_count) :])
    (frame,) = [each for each in lesson.frames if each.stop == "The tail"]
    assert frame.question is None or frame.question.answer == pytest.approx(float(tail))
    assert ("is probabilistic frequent" in frame.sentence) == (tail >= oracle.exact(tau))


def test_a_bar_splits_and_its_upper_part_moves_one_place_to_the_right():
    split, moved = (
        {each.key: each.x for each in frame.main.body.shapes} for frame in example("distribution").frames[4:6]
    )
    assert (
        moved["growing/move/2/0"] == split["growing/move/2/1"] == split["growing/stay/2/1"] > split["growing/move/2/0"]
    )
