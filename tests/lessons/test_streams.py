"""The two stream lessons and the timeline, on the thesis's example and on random data."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from tests.lessons.examples import example, markup, nodes, replay, saying, timeline
from ufim.analysis.noticing import EndlessStream, Windows
from ufim.formats.growing_file import Source
from ufim.lessons.streams.following import Follower
from ufim.lessons.streams.noticing import noticing_lesson
from ufim.lessons.streams.suf_growth import suf_growth_lesson
from ufim.lessons.streams.uf_streaming import uf_streaming_lesson
from ufim.model.query import Query
from ufim.samples import SAMPLES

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
    for lesson in (timeline, replay):
        last = lesson(batches, size, **threshold).frames[-1]
        assert f": {count} frequent" in last.arithmetic
        assert "nan" not in markup(last)


def test_the_replay_names_what_changed_and_hides_the_future():
    days = SAMPLES["wildlife"].load().batches(period="day")
    frames = replay(days, 3, min_support=0.15).frames
    assert any("{fieldfare} and {redwing} have left" in frame.sentence for frame in frames)
    assert any(re.search(r"{cuckoo} rose from .* more than chance", frame.sentence) for frame in frames)
    assert "cuckoo" not in markup(frames[5]) and days[6].name not in markup(frames[5])
    shapes = {shape.key: shape for shape in frames[5].main.body.shapes}
    assert [shapes[f"batch/{number}"].state for number in range(3, 8)] == ["gone", "", "", "", ""]
    bars = sorted((shape.y, -shape.stretch) for name, shape in shapes.items() if name.startswith("bar/"))
    assert [length for _, length in bars] == sorted(length for _, length in bars)


def test_all_that_entered_is_listed_and_names_stay_text():
    (frame,) = replay([ufim.Database.from_transactions([["<b>x", *"abcdef"]])], 2, min_count=1).frames
    assert "".join(frame.aside[-1].body).count("<tr") == 127
    assert "&lt;b&gt;x" in markup(frame) and "<b>x" not in markup(frame)


def test_a_growing_file_is_followed_through_half_lines_bad_lines_and_rotation(tmp_path):
    (log := tmp_path / "log.txt").write_text("a:0.9 b:1\n")
    follower = Follower(Source(log, {}), Query(min_count=1.5), 2, size=2)

    def after(text, mode="a"):
        with log.open(mode) as file:
            file.write(text)
        follower.catch_up()
        lesson = follower.lesson()
        return " ".join([lesson.frames[0].sentence, *lesson.notes])

    assert after("a:0.9 c:0.").startswith("Waiting")
    assert after("5\n") == "Batch 1. {a} is frequent."
    assert after("c:1\nc:7\nc:1\n").startswith("Batch 2. {c} enters. Skipped 1 bad line. The last: Line 4")
    assert after("z:1\nz:1\n", "w") == "Batch 1. {z} is frequent."


def test_each_kind_of_window_notices_in_its_own_time():
    stream, windows = EndlessStream(), Windows(8, 0.9, 0.15)
    stream.switch("Rain", windows)
    for _ in range(10):
        stream.advance(windows)
    frame = noticing_lesson(stream, windows).frames[0]
    assert "Only the sliding and fading windows have found {soup, umbrella} frequent" in frame.sentence
    assert "Not noticed after 10 batches" in markup(frame)
