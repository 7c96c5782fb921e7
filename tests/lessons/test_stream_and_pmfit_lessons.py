"""The PMFIT lesson, the two stream lessons and the timeline, on the papers' examples and on random data."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.analysis.history import Stream, history, supports_over_time
from ufim.lessons.limits import LessonTooLarge
from ufim.lessons.pmfit import pmfit_lesson
from ufim.lessons.suf_growth import suf_growth_lesson
from ufim.lessons.timeline import timeline_lesson
from ufim.lessons.uf_streaming import uf_streaming_lesson
from ufim.model.query import Query
from ufim.samples import SAMPLES

batch = ufim.Database.from_transactions
rows = st.lists(st.dictionaries(st.sampled_from("abcd"), strategies.probabilities), max_size=3)
streams = st.lists(rows, min_size=1, max_size=4)
quick = settings(max_examples=40)
THESIS = SAMPLES["example-5.1"].load().batches(size=3)


def markup(frame):
    return "".join(frame.pieces())


def nodes(frame, state=""):
    return markup(frame).count(f'class="node {state}')


def saying(lesson, words):
    return [frame for frame in lesson.frames if words in frame.sentence]


def timeline(batches, size, **query):
    stream = Stream(tuple(batches), size)
    past = history(stream, Query(**query))
    return timeline_lesson(past, supports_over_time(stream, list(past.notable)), past.spread(12))


def test_the_pmfit_of_figure_3_grows_and_is_marked():
    *_, done, whole = pmfit_lesson(SAMPLES["li-figure-3"].load(), min_count=3, min_probability=0.1).frames
    assert done.arithmetic == "covered: 2,  count: 3,  lower bound: 2,  upper bound: 0,  exact: 10"
    assert (nodes(done), nodes(done, "bad"), nodes(done, "good")) == (17, 5, 3)
    assert sorted(re.findall(r"◆ (\d)", markup(whole))) == sorted("3446633333533")


def test_on_long_data_both_bounds_decide():
    db = batch([{"a": 0.9, "b": 0.5, "c": 0.5}] * 300)
    lesson = pmfit_lesson(db, min_count=100, min_probability=0.9)
    assert saying(lesson, "so {a} is frequent")[0].arithmetic == "270 − √(−2 × 270 × ln(1 − 0.9)) = 234.7 ≥ λ = 100"
    assert saying(lesson, "{b, c} is infrequent")[0].question.answer == "Upper bound"


@quick
@given(st.lists(rows, max_size=3), strategies.min_counts, strategies.min_probabilities)
def test_the_pmfit_lesson_names_every_maximal_itemset(parts, min_count, tau):
    transactions = [row for part in parts for row in part]
    lesson = pmfit_lesson(batch(transactions), min_count=min_count, min_probability=tau)
    named = {frozenset(re.findall("[a-d]", each.stop[9:])) for each in lesson.frames if each.stop.startswith("Maximal")}
    assert named == set(oracle.mine(transactions, min_count=min_count, min_probability=tau, maximal=True))
    assert all(each.question.answer in each.question.choices for each in lesson.frames if each.question)


def test_the_suf_tree_shifts_and_sheds_its_dead_nodes():
    lesson = suf_growth_lesson(THESIS, window=2, min_count=0.9)
    (shift,), (sweep,), (swept,) = (saying(lesson, each) for each in ("window slides", "faded nodes", "Batch 3 is in"))
    assert shift.arithmetic.startswith("a:0.8 [2, 2] → [2, 0]")
    assert (nodes(sweep), nodes(sweep, "gone"), nodes(swept)) == (21, 8, 13)
    assert "{e}-projected tree" in [frame.stop for frame in lesson.frames]


def test_uf_streaming_shows_what_example_5_1_misses():
    lesson = uf_streaming_lesson(THESIS, window=2, min_count=0.9, pre_min_count=0.8)
    answers = saying(lesson, "UF-streaming reports")
    assert [re.findall(r"\d+", frame.sentence)[:2] for frame in answers] == [["6", "6"], ["8", "11"], ["6", "7"]]
    assert all(name in "".join(answers[1].aside[0].markup) for name in ("{a, d}", "{b, e}", "{a, d, e}"))
    assert [frame.arithmetic for frame in saying(lesson, "table of zeros")] == ["{b, d}"]
    assert saying(lesson, "undecided")[0].arithmetic.startswith("{a, e}: 0.87 + 0 = 0.87 < 0.9")
    assert all("preMinsup" in frame.sentence for frame in saying(lesson, "is kept"))


@quick
@given(streams, st.integers(1, 3), st.sampled_from([{"min_count": 0.5}, {"min_count": 9}, {"min_support": 0.25}]))
def test_the_stream_lessons_end_on_the_true_count(stream, size, threshold):
    count = len(oracle.mine([row for rows in stream[-size:] for row in rows], **threshold))
    batches = list(map(batch, stream))
    exact = suf_growth_lesson(batches, window=size, **threshold).frames[-1].sentence
    assert exact.startswith(f"Done: {count} frequent" if count else "No item is frequent")
    assert f"window's {count} frequent" in uf_streaming_lesson(batches, window=size, **threshold).frames[-1].sentence
    last = timeline(batches, size, **threshold).frames[-1]
    assert f"has {count} frequent" in last.sentence
    assert "nan" not in markup(last)


def test_names_stay_text():
    batches = [batch([{"<b>x</b>": 0.9, '"><img src=x>': 1}] * 2)]
    for lesson in (
        pmfit_lesson(batches[0], min_count=1, min_probability=0.5),
        suf_growth_lesson(batches, window=2, min_count=1),
        uf_streaming_lesson(batches, window=2, min_count=1),
        timeline(batches, 2, min_count=1),
    ):
        everything = "".join(map(markup, lesson.frames))
        assert "&lt;b&gt;x" in everything
        assert "<img" not in everything and "<b>x" not in everything


def test_large_data_is_refused():
    db = ufim.generate(3000, items=40)
    with pytest.raises(LessonTooLarge):
        pmfit_lesson(db, min_count=20, min_probability=0.9)
    for teach in (suf_growth_lesson, uf_streaming_lesson):
        for part in (db, db.take(range(300))):
            with pytest.raises(LessonTooLarge):
                teach(part.batches(size=100), window=2, min_count=2)
