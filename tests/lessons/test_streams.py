"""The two stream lessons and the timeline, on the thesis's example and on random data."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from tests.lessons.examples import example, markup, nodes, saying, timeline
from ufim.lessons.streams.suf_growth import suf_growth_lesson
from ufim.lessons.streams.uf_streaming import uf_streaming_lesson

rows = st.lists(st.dictionaries(st.sampled_from("abcd"), strategies.probabilities), max_size=3)
streams = st.lists(rows, min_size=1, max_size=4)


def test_the_suf_tree_shifts_and_sheds_its_dead_nodes():
    lesson = example("suf-growth")
    (shift,), (sweep,), (swept,) = (saying(lesson, each) for each in ("window slides", "dashed nodes", "Batch 3 is in"))
    assert shift.arithmetic.startswith("a:0.8 [2, 2] → [2, 0]")
    assert (len(nodes(sweep.main)), len(nodes(sweep.main, "gone")), len(nodes(swept.main))) == (21, 8, 13)
    assert set(shift.question.answer) == {node.key for node in nodes(shift.main, "gone")}
    assert "Mine {e}" in [frame.stop for frame in lesson.frames]


def test_uf_streaming_gives_each_itemset_one_verdict_beside_the_truth():
    lesson = example("uf-streaming")
    answers = saying(lesson, "UF-streaming reports")
    assert [re.findall(r"\d+", frame.sentence)[:2] for frame in answers] == [["6", "6"], ["8", "11"], ["6", "7"]]
    unreported = [re.findall(r'"focus"><td>(.*?)</td><td>.*?</td><td>(.*?)<', markup(frame)) for frame in answers]
    assert [name for name, _ in unreported[1]] == ["{a, d}", "{b, e}", "{a, d, e}"]
    assert unreported[2] == [("{a, e}", "undecided")]
    assert not any("missed" in (frame.sentence + markup(frame)).lower() for frame in lesson.frames)
    assert [frame.arithmetic for frame in saying(lesson, "table of zeros")] == ["{b, d}"]
    assert saying(lesson, "undecided")[0].arithmetic_text.startswith("{a, e}: 0.87 + 0 = 0.87 < 0.9")
    assert all("preMinsup" in frame.sentence for frame in saying(lesson, " stays."))


@settings(max_examples=40)
@given(streams, st.integers(1, 3), st.sampled_from([{"min_count": 0.5}, {"min_count": 9}, {"min_support": 0.25}]))
def test_the_stream_lessons_end_on_the_true_count(stream, size, threshold):
    count = len(oracle.mine([row for rows in stream[-size:] for row in rows], **threshold))
    batches = list(map(ufim.Database.from_transactions, stream))
    exact = suf_growth_lesson(batches, window=size, **threshold).frames[-1].sentence
    assert exact.startswith(f"Done: {count} frequent" if count else "No item is frequent")
    assert f"window's {count} frequent" in uf_streaming_lesson(batches, window=size, **threshold).frames[-1].sentence
    last = timeline(batches, size, **threshold).frames[-1]
    assert f"has {count} frequent" in last.sentence
    assert "nan" not in markup(last)
