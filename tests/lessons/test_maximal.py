"""The lesson on PMFIM."""

import re

from hypothesis import given, settings

import ufim
from tests import oracle, strategies
from tests.lessons.examples import example, markup, nodes, saying
from tests.lessons.test_growth import final_itemsets
from ufim.lessons.maximal.pmfim import pmfit_lesson


def test_the_pmfit_of_figure_3_has_plain_nodes_and_says_what_was_computed():
    *_, searched, whole, done = example("pmfim").frames
    signs = [node.marks[-1].text for node in nodes(searched.main)]
    assert (signs.count("✓"), signs.count("✗"), signs.count("★")) == (9, 5, 3)
    assert sorted(node.marks[-1].text[-1] for node in nodes(whole.main)) == sorted("3446633333533")
    assert "computed 8 of these 13" in whole.sentence
    assert re.findall(r"<td>(\d+)</td>", markup(done)) == ["2", "3", "2", "0", "10"]
    assert "{A, E} <b>P(support ≥ 3) = 0.121</b>" in markup(done)


def test_the_threshold_stays_in_place_on_the_axis():
    lines = [
        each for frame in example("pmfim").frames for each in (frame.main, frame.beside) if each and each.key == "line"
    ]
    assert len(lines) > 10 and len({line.body.shapes[0].x for line in lines}) == 1


def test_on_long_data_both_bounds_decide():
    db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.5, "c": 0.5}] * 300)
    lesson = pmfit_lesson(db, min_count=100, min_probability=0.9)
    assert saying(lesson, "so {a} is frequent")[0].arithmetic == "270 − √(−2 × 270 × ln(1 − 0.9)) = 234.7 ≥ λ = 100"
    assert saying(lesson, "{b, c} is infrequent")[0].question.answer == "Upper bound"


@settings(max_examples=40)
@given(strategies.transactions, strategies.min_counts, strategies.min_probabilities)
def test_it_ends_on_every_maximal_itemset(rows, min_count, tau):
    lesson = pmfit_lesson(ufim.Database.from_transactions(rows), min_count=min_count, min_probability=tau)
    assert final_itemsets(lesson) == set(oracle.mine(rows, min_count=min_count, min_probability=tau, maximal=True))
