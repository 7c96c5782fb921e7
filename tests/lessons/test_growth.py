"""The lessons on UF-growth, U-Apriori and coarser probabilities, on the thesis's examples and on random data."""

import re

import pytest
from hypothesis import given, settings

import ufim
from tests import oracle, strategies
from tests.lessons.examples import example, markup, nodes, saying
from ufim.lessons.apriori import apriori_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.puf_growth import puf_lesson
from ufim.lessons.what_if import CERTAIN, changed, what_if_lesson
from ufim.samples import SAMPLES


def final_itemsets(lesson):
    return {frozenset(each.split("/")) for each in re.findall(r'data-key="result/(.*?)"', markup(lesson.frames[-1]))}


def tree_sizes(lesson):
    return [len(nodes(frame.main)) for frame in lesson.frames if frame.main.key == "tree"]


def test_the_arithmetic_takes_each_path_s_own_count():
    assert {
        "{a, d}: 0.6 × 0.9 × (1 + 2) = 1.62 ≥ 1",
        "{b, d}: 0.6 × 0.8 × 1 = 0.48 < 1",
        "{a, c, d}: 0.42 × 0.9 × 3 = 1.134 ≥ 1",
        "{b, c}: 0.7 × 0.8 × 1 + 0.5 × 0.9 × 1 = 1.01 ≥ 1",
    } <= {frame.arithmetic_text for frame in example("uf-growth").frames}


def test_nodes_keep_their_keys_and_places_as_the_tree_grows():
    frames = [frame for frame in example("uf-growth").frames if frame.phase == "Build the tree"]
    places = [[(node.key, node.x, node.y) for node in nodes(frame.main)] for frame in frames]
    assert all(each == places[-1][: len(each)] for each in places)
    assert len(set(places[-1])) == 10


def test_a_question_on_a_support_shows_every_prefix_path_and_knows_the_mistakes():
    rows = [{"a": 1, "b": 0.9}, *({"a": tenths / 10, "b": 0.1} for tenths in range(9, 4, -1))]
    (frame,) = saying(growth_lesson(ufim.Database.from_transactions(rows), min_count=1), "support of {a, b}")
    assert sum(shape.key.endswith("/title") for shape in frame.question.main.body.shapes) == 6
    assert frame.question.answer == pytest.approx(1.25)
    mistakes = saying(example("uf-growth"), "support of {a, d}")[0].question.mistakes
    assert ["ancestor" in words for value, words in mistakes.items() if value == pytest.approx(3.24)] == [True]


def test_the_map_follows_the_recursion():
    where = saying(example("uf-growth"), "support of {a, c, d}")[0].aside[0]
    assert re.findall(r'class="focus" data-stop="(.*?)"', "".join(where.body)) == ["Mine {d}", "Mine {c, d}"]


@settings(max_examples=40)
@given(rows=strategies.transactions, min_count=strategies.min_counts)
def test_lessons_end_on_the_whole_answer_and_rounding_never_adds_nodes(rows, min_count):
    db, expected = ufim.Database.from_transactions(rows), set(oracle.mine(rows, min_count=min_count))
    assert final_itemsets(growth_lesson(db, min_count=min_count)) == expected
    assert final_itemsets(apriori_lesson(db, min_count=min_count)) == expected
    what_if = what_if_lesson(db, min_count=min_count)
    assert what_if.frames[-1].phase == CERTAIN and max(tree_sizes(what_if)) == tree_sizes(what_if)[0]


def test_rounding_saves_nodes_in_example_3_1():
    assert tree_sizes(example("what-if")) == [10, 10, 9, 8]


def test_rounding_merges_and_drops():
    db = ufim.Database.from_transactions([{"a": 0.15, "b": 0.04, "c": 0.26}])
    assert list(changed(db, "Rounded to 0.1")) == [{"a": 0.2, "c": 0.3}]
    assert list(changed(db, CERTAIN)) == [{"a": 1, "b": 1, "c": 1}]


def test_long_names_that_start_alike_stay_apart():
    db = ufim.Database.from_transactions([[f"hanging heart candle holder, {colour}" for colour in ("red", "white")]])
    assert "itemsets: 3 → 3" in what_if_lesson(db, min_count=1).frames[-1].arithmetic


def test_a_pruned_candidate_is_a_ghost_and_is_counted():
    lesson = apriori_lesson(ufim.Database.from_transactions([list("ab"), list("ac")]), min_count=1)
    (pruned,) = saying(lesson, "is pruned")
    assert [node.hint for node in nodes(pruned.main, "ghost")] == ["{a, b, c}"]
    assert 'work/pruned"><b class="value">1<' in markup(pruned)


def test_a_lesson_that_finds_nothing_says_what_to_try():
    for teach in (growth_lesson, apriori_lesson):
        assert "Try a lower minsup" in teach(SAMPLES["example-4.3"].load(), min_count=99).frames[-1].sentence


def test_certain_data_is_fp_growth_with_no_probability_in_sight():
    lesson = example("fp-growth")
    everything = "".join(frame.sentence + frame.arithmetic_text + markup(frame) for frame in lesson.frames)
    assert lesson.title.startswith("FP-growth")
    assert not re.search("probab|expected|UF-|×|P =", everything)
    tree = next(frame.main for frame in lesson.frames if frame.stop == "Mine the tree")
    assert ["".join(mark.text for mark in node.marks[2:]) for node in nodes(tree)] == [
        "a:4",
        "c:4",
        "b:3",
        "d:2",
        "d:1",
    ]


def test_puf_growth_shows_both_sizes_and_a_false_candidate():
    lesson = puf_lesson(SAMPLES["example-3.1"].load(), min_count=1.2)
    assert [frame.arithmetic_text for frame in saying(lesson, "is a false")] == [
        "{a, c, d}: 0.9 × 0.7 × 0.6 + 0.9 × 0.7 × 0.6 + 0.9 × 0.7 × 0.6 = 1.134 < 1.2"
    ]
    assert "8 nodes, against the UF-tree's 10" in lesson.frames[-1].sentence


@settings(max_examples=30)
@given(strategies.transactions, strategies.min_counts)
def test_puf_growth_ends_on_the_right_answer(rows, min_count):
    lesson = puf_lesson(ufim.Database.from_transactions(rows), min_count=min_count)
    assert final_itemsets(lesson) == set(oracle.mine(rows, min_count=min_count))
