"""What the lessons on trees and constraints say, on the thesis's examples and on random data."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

import ufim
from tests import oracle, strategies
from ufim.lessons.apriori import apriori_lesson
from ufim.lessons.constrained import constraint_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.limits import LessonTooLarge, excerpt
from ufim.lessons.trees import draw_tree
from ufim.lessons.what_if import CERTAIN, changed, what_if_lesson
from ufim.samples import SAMPLES
from ufim.textbook import trace
from ufim.textbook.steps import TreeStarted

EXAMPLE = SAMPLES["example-3.1"].load()


def final_count(lesson):
    return int(lesson.frames[-1].aside[0].title.rpartition(" ")[2]) if lesson.frames[-1].aside else 0


def test_the_arithmetic_is_the_thesis_s():
    arithmetic = {frame.arithmetic for frame in growth_lesson(EXAMPLE, min_count=1).frames}
    assert {
        "{a, d}: 0.6 × 0.9 × 3 = 1.62 ≥ 1",
        "{b, d}: 0.6 × 0.8 × 1 = 0.48 < 1",
        "{a, c, d}: 0.42 × 0.9 × 3 = 1.134 ≥ 1",
        "{b, c}: 0.7 × 0.8 × 1 + 0.5 × 0.9 × 1 = 1.01 ≥ 1",
    } <= arithmetic


def test_nodes_keep_their_places_as_the_tree_grows():
    frames = [frame for frame in growth_lesson(EXAMPLE, min_count=1).frames if frame.phase == "Build the tree"]
    places = [re.findall(r'class="node[^>]*translate\((.*?)\)', "".join(frame.pieces())) for frame in frames]
    assert all(each == places[-1][: len(each)] for each in places)
    assert len(set(places[-1])) == 10


def test_practice_asks_about_every_node_reached():
    questions = [frame.question for frame in growth_lesson(EXAMPLE, min_count=1).frames if frame.question]
    answers = "".join(question.answer[0] for question in questions if "Shared" in question.choices)
    assert answers == "NNNN" + "SNN" + "NN" + "S" + "SSS" + "NN"


def test_the_constraint_lesson_accounts_for_checks_and_projections():
    sample = SAMPLES["example-4.1"]
    lesson = constraint_lesson(sample.load(), **sample.keywords)
    assert "3 checks made, 6 skipped and 2 projections never built" in lesson.frames[-1].sentence
    assert "max(Price) = max(84) = 84 ≥ 60" in {frame.arithmetic for frame in lesson.frames}


@settings(max_examples=40)
@given(rows=strategies.transactions, min_count=strategies.min_counts)
def test_lessons_end_on_the_right_answer(rows, min_count):
    db, expected = ufim.Database.from_transactions(rows), oracle.mine(rows, min_count=min_count)
    assert final_count(growth_lesson(db, min_count=min_count)) == len(expected)
    assert final_count(apriori_lesson(db, min_count=min_count)) == len(expected)
    assert what_if_lesson(db, min_count=min_count).frames[-1].phase == CERTAIN


@settings(max_examples=60)
@given(strategies.transactions, strategies.min_counts, strategies.attributes, strategies.constraints(min_size=1))
def test_the_constraint_lesson_ends_on_the_right_answer(rows, min_count, attributes, constraints):
    db = ufim.Database.from_transactions(rows, attributes=attributes)
    lesson = constraint_lesson(db, min_count=min_count, where=oracle.where_text(constraints))
    expected = oracle.mine(rows, min_count=min_count, attributes=attributes, constraints=constraints)
    assert final_count(lesson) == len(expected)


def test_rounding_merges_and_drops():
    db = ufim.Database.from_transactions([{"a": 0.15, "b": 0.04, "c": 0.26}])
    assert list(changed(db, "Rounded to 0.1")) == [{"a": 0.2, "c": 0.3}]
    assert list(changed(db, CERTAIN)) == [{"a": 1, "b": 1, "c": 1}]


def test_long_names_that_start_alike_stay_apart():
    db = ufim.Database.from_transactions([[f"hanging heart candle holder, {colour}" for colour in ("red", "white")]])
    assert "itemsets: 3 → 3" in what_if_lesson(db, min_count=1).frames[-1].arithmetic


def test_large_data_is_refused_and_its_excerpt_is_not():
    db = SAMPLES["garage"].load()
    with pytest.raises(LessonTooLarge):
        growth_lesson(db, min_count=18)
    part = excerpt(db)
    assert (len(part), len(part.items)) == (7, 5) and part.lengths.min() >= 2
    assert growth_lesson(part, min_count=1e-6).frames


def test_names_stay_text():
    names = ["<b>x</b>", '"><i>', "</script>", "牛奶"]
    db = ufim.Database.from_transactions([names], attributes={"<u>x": dict.fromkeys(names, 1)})
    lessons = [build(db, min_count=1) for build in (growth_lesson, apriori_lesson, what_if_lesson)]
    for lesson in [*lessons, constraint_lesson(db, min_count=1, where='max("<u>x") < 2')]:
        markup = "".join(piece for frame in lesson.frames for piece in frame.pieces())
        assert not any(text in markup for text in [*names[:3], "<u>x"])
        assert lesson.to_html().count("</script>") == 1 and "<u>x" not in lesson.to_html()
    (tree, *_) = [step.tree for step in trace(db, min_count=1) if isinstance(step, TreeStarted)]
    assert set(names) <= set(ElementTree.fromstring(draw_tree(tree).to_svg()).itertext())


def test_a_lesson_that_finds_nothing_says_what_to_try():
    db = SAMPLES["example-4.3"].load()
    for lesson in (apriori_lesson(db, min_count=99), constraint_lesson(db, min_count=1, where="avg(Temperature) > 99")):
        assert "Try a lower minsup" in lesson.frames[-1].sentence
