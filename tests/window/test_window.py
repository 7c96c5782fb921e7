"""Windows: the thesis's examples after every batch, and random streams against the oracle."""

import gc
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.model.query import Query
from ufim.samples import SAMPLES
from ufim.textbook import uf_streaming
from ufim.textbook.sliding_tree import Sweeping
from ufim.textbook.steps import TreeStarted
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.uf_streaming import UfStream
from ufim.window import slides

batch = ufim.Database.from_transactions
rows = st.lists(st.dictionaries(st.sampled_from("abcde"), strategies.probabilities), max_size=4)
random_streams = st.lists(rows, min_size=1, max_size=6)
sizes = st.integers(1, 3)
thresholds = st.one_of(
    st.fixed_dictionaries({"min_count": strategies.min_counts}),
    st.fixed_dictionaries({"min_support": st.sampled_from([0.05, 0.25, 0.5])}),
)
ALL = [{}, {"algorithm": "suf-growth"}, {"algorithm": "uf-streaming", "pre_min_count": 0.05}]
every_algorithm = pytest.mark.parametrize("options", ALL, ids=["auto", "suf-growth", "uf-streaming"])


def path(node):
    return " ".join(each.item + (f"{each.probability:g}" if each.probability < 1 else "") for each in node.lineage())


def tables(tree):
    return {path(node): [round(value, 9) for value in tree.table(node)] for node in tree}


def supports(found):
    return {"".join(names): round(support, 9) for names, support in zip(found, found.expected_support, strict=True)}


def last(stream, end, size):
    return [row for rows in stream[max(0, end - (size or end)) : end] for row in rows]


# fmt: off
DSTREE = [
    ({"a": [3, 0], "a b": [2, 0], "a b c": [1, 0], "a b c d": [1, 0], "a c": [1, 0]}, {"a": 3}),
    ({"a": [3, 2], "a b": [2, 2], "a b c": [1, 1], "a b c d": [1, 0], "a b d": [0, 1], "a c": [1, 0], "b": [0, 1],
      "b d": [0, 1]}, {"a": 5, "b": 5, "c": 3, "d": 3, "ab": 4, "ac": 3, "bd": 3}),
    ({"a": [2, 2], "a b": [2, 1], "a b c": [1, 0], "a b d": [1, 1], "a c": [0, 1], "b": [1, 1], "b d": [1, 1]},
     {"a": 4, "b": 5, "d": 4, "ab": 3, "bd": 4}),
]
FIRST = ["a0.8 b0.6 d0.9", "a0.8 b0.6 d0.9 e0.5", "a0.8 b0.6 d0.9 e0.5 f0.1", "a0.8 b0.6 e0.6", "b0.7", "b0.7 c0.2",
         "b0.7 c0.2 d0.8", "b0.7 c0.2 d0.8 e0.1"]
SECOND = ["a0.3", "a0.3 b0.6", "a0.3 b0.6 d0.4", "a0.3 b0.6 d0.4 e0.5", "a0.8 d0.8", "a0.8 d0.8 e0.9",
          "a0.8 d0.8 e0.9 f0.2"]
THIRD = ["a0.8 b0.6 e0.1", "a0.8 b0.6 f0.3", "b0.2", "b0.2 d"]
OLDER, NEWER = [1, 0], [0, 1]
SUF_TREE = [
    ({"a0.8": [2, 0], "a0.8 b0.6": [2, 0], **dict.fromkeys(FIRST, OLDER)},
     {"a": 1.6, "b": 1.9, "d": 1.7, "e": 1.2, "ab": 0.96, "bd": 1.1}),
    ({"a0.8": [2, 2], "a0.8 b0.6": [2, 1], **dict.fromkeys(FIRST, OLDER), **dict.fromkeys(SECOND, NEWER)},
     {"a": 3.5, "b": 3.1, "d": 2.9, "e": 2.6, "ab": 1.62, "ad": 1.48, "ae": 1.75, "bd": 1.34, "be": 1.03, "de": 1.45,
      "ade": 0.996}),
    ({"a0.8": [2, 2], "a0.8 b0.6": [1, 2], **dict.fromkeys(SECOND, OLDER), **dict.fromkeys(THIRD, NEWER)},
     {"a": 3.5, "b": 2.6, "d": 2.2, "e": 1.5, "ab": 1.62, "ae": 0.95, "de": 0.92}),
]
UF_STREAM = [
    ({"a": [1.6, 0], "a b": [0.96, 0], "a e": [0.88, 0], "b": [1.9, 0], "b d": [1.1, 0], "d": [1.7, 0], "e": [1.2, 0]},
     {"a": 1.6, "ab": 0.96, "b": 1.9, "bd": 1.1, "d": 1.7, "e": 1.2}),
    ({"a": [1.6, 1.9], "a b": [0.96, 0], "a e": [0.88, 0.87], "b": [1.9, 1.2], "b d": [1.1, 0], "d": [1.7, 1.2],
      "d e": [0, 0.92], "e": [1.2, 1.4]},
     {"a": 3.5, "ab": 0.96, "ae": 1.75, "b": 3.1, "bd": 1.1, "d": 2.9, "de": 0.92, "e": 2.6}),
    ({"a": [1.9, 1.6], "a b": [0, 0.96], "a e": [0.87, 0], "b": [1.2, 1.4], "d": [1.2, 1], "d e": [0.92, 0],
      "e": [1.4, 0]}, {"a": 3.5, "ab": 0.96, "b": 2.6, "d": 2.2, "de": 0.92, "e": 1.4}),
]
BATCH_TREES = [
    {"a0.8": 2, "a0.8 b0.6": 2, "a0.8 b0.6 d0.9": 1, "a0.8 b0.6 d0.9 e0.5": 1, "a0.8 b0.6 e0.6": 1, "b0.7": 1,
     "b0.7 d0.8": 1, "b0.7 d0.8 e0.1": 1},
    {"a0.3": 1, "a0.3 b0.6": 1, "a0.3 b0.6 d0.4": 1, "a0.3 b0.6 d0.4 e0.5": 1, "a0.8": 2, "a0.8 b0.6": 1,
     "a0.8 d0.8": 1, "a0.8 d0.8 e0.9": 1},
    {"a0.8": 2, "a0.8 b0.6": 2, "b0.2": 1, "b0.2 d": 1},
]
# fmt: on


@pytest.mark.parametrize(
    ("key", "algorithm", "states"),
    [
        ("example-2.3", "suf-growth", DSTREE),
        ("example-5.2", "suf-growth", SUF_TREE),
        ("example-5.1", "uf-streaming", UF_STREAM),
    ],
)
def test_the_thesis_examples_after_every_batch(key, algorithm, states):
    sample = SAMPLES[key]
    window = ufim.Window(sample.window, algorithm=algorithm, pre_min_count=sample.pre_min_count)
    for arriving, (tree, result) in zip(sample.load().batches(size=sample.batch_size), states, strict=True):
        window.add(arriving)
        found = window.mine(**sample.keywords)
        assert (tables(window.tree), supports(found), found.algorithm) == (tree, result, algorithm)


def test_example_5_1_builds_each_batch_a_tree_and_admits_what_it_may_miss():
    window = ufim.Window(2, algorithm="uf-streaming", pre_min_count=0.8)
    for arriving, expected in zip(SAMPLES["example-5.1"].load().batches(size=3), BATCH_TREES, strict=True):
        tree, *_ = [step.tree for step in UfStream(2, pre_min_count=0.8).arrive(arriving) if type(step) is TreeStarted]
        assert {path(node): node.count for node in tree} == expected
        window.add(arriving)
    found = window.mine(min_count=0.9)
    assert found.approximate
    assert "above minsup / w (0.45)" in found.notes[0]
    assert supports(found.undecided) == {"ae": 0.87}
    assert found.undecided.to_pandas()["upper_bound"].tolist() == pytest.approx([1.67])


@pytest.mark.parametrize("algorithm", ["auto", "suf-growth"])
@given(random_streams, sizes, thresholds, strategies.attributes, strategies.constraints(), st.booleans(), st.data())
def test_an_exact_window_equals_mining_afresh(algorithm, stream, size, threshold, attributes, where, maximal, data):
    window = ufim.Window(size, algorithm=algorithm)
    query = {**threshold, **data.draw(strategies.conditions(last(stream, len(stream), None))), "maximal": maximal}
    results = []
    for arriving in stream:
        window.add(batch(arriving, attributes=attributes))
        results.append(window.mine(where=oracle.where_text(where), **query))
    for end, found in enumerate(results, 1):
        held = last(stream, end, size)
        oracle.assert_same(found, oracle.mine(held, attributes=attributes, constraints=where, **query))
        assert list(found.task.db) == held


@given(random_streams, st.sampled_from([None, 1, 3]), st.sampled_from([None, 0.5, 0.9, 1]), thresholds)
def test_landmark_and_fading_windows(stream, size, decay, threshold):
    window = ufim.Window(size, decay=decay)
    for end, arriving in enumerate(stream, 1):
        window.add(batch(arriving))
        weights = [[oracle.exact(decay or 1) ** (end - at)] * len(rows) for at, rows in enumerate(stream, 1)]
        expected = oracle.mine(last(stream, end, size), weights=last(weights, end, size), **threshold)
        oracle.assert_same(window.mine(**threshold), expected)


@given(random_streams, st.sampled_from([{"top": 3}, {"min_count": 2, "min_probability": 0.5, "maximal": True}]))
def test_auto_takes_all_that_mine_takes(stream, query):
    window = ufim.Window(2)
    for end, arriving in enumerate(stream, 1):
        window.add(batch(arriving))
        oracle.assert_same(window.mine(**query), oracle.mine(last(stream, end, 2), **query))


@given(random_streams, sizes, thresholds, st.sampled_from([None, 0.1, 0.5, 1]), strategies.attributes, st.data())
def test_uf_streaming_intervals_contain_the_truth(stream, size, threshold, pre_min_count, attributes, data):
    where = data.draw(strategies.constraints())
    query = Query(**threshold, where=oracle.where_text(where))
    window = ufim.Window.for_query(query, size, algorithm="uf-streaming", pre_min_count=pre_min_count)
    for slide in slides(window, (batch(rows, attributes=attributes) for rows in stream), query):
        held, found = last(stream, slide.number, size), slide.found
        for part in (found, found.undecided):
            for names, lower, upper in zip(part, part.expected_support, part.extra["upper_bound"], strict=True):
                assert lower - 1e-12 <= sum(oracle.chances(held, names)) <= upper + 1e-12
                assert oracle.meets(names, where, attributes)
        truth = set(oracle.mine(held, attributes=attributes, constraints=where, **threshold))
        assert set(found.to_dict()) <= truth
        if any("above minsup / w" in note for note in found.notes):
            assert pre_min_count is not None
        else:
            assert truth <= {*found.to_dict(), *found.undecided.to_dict()}


@given(random_streams, sizes)
def test_slides_tell_what_entered_and_left(stream, size):
    before = set()
    for slide in slides(ufim.Window(size), map(batch, stream), Query(min_count=0.7)):
        now = set(slide.found)
        assert (set(slide.entered), set(slide.left)) == (now - before, before - now)
        before = now


@pytest.mark.parametrize("make", [lambda: SufTree(2), lambda: UfStream(2, pre_min_count=0.2)])
@given(random_streams, rows, st.integers(1, 80))
def test_an_abandoned_batch_leaves_no_trace(make, stream, abandoned, n_steps):
    disturbed, calm = make(), make()
    for arriving in stream:
        steps = disturbed.arrive(batch(abandoned))
        for _, step in zip(range(n_steps), steps, strict=False):
            if isinstance(step, Sweeping):
                break
        steps.close()
        assert tables(disturbed) == tables(calm)
        for tree in (disturbed, calm):
            list(tree.arrive(batch(arriving)))
        assert tables(disturbed) == tables(calm)


@every_algorithm
def test_a_bad_batch_leaves_the_window_as_it_was(options):
    window = ufim.Window(1, **options)
    window.add(batch([["a"]]))
    for bad in ([["b"]], None, replace(batch([["b"]]), weights=window.database.row_weights)):
        with pytest.raises(ufim.UfimError):
            window.add(bad)
    assert supports(window.mine(min_count=1)) == {"a": 1}


@pytest.mark.parametrize("options", ALL[1:])
def test_a_cancelled_batch_leaves_the_window_as_it_was(options):
    def cancel(share, doing):
        raise KeyboardInterrupt

    window = ufim.Window(1, **options)
    window.add(batch([["a"]]))
    with pytest.raises(KeyboardInterrupt):
        window.add(batch([["b"]]), progress=cancel)
    assert (supports(window.mine(min_count=1)), list(window.database)) == ({"a": 1}, [{"a": 1}])


def test_uf_streaming_refuses_a_batch_with_too_much_to_store(monkeypatch):
    window = ufim.Window(1, algorithm="uf-streaming", pre_min_count=1)
    window.add(batch([["a"]]))
    with pytest.raises(ufim.UfimError, match="Raise pre_min_count"):
        window.add(batch([range(60)]))
    monkeypatch.setattr(uf_streaming, "MOST_STORED", 5)
    with pytest.raises(ufim.UfimError, match="more than 5 itemsets"):
        window.add(batch([[item] for item in "bcdefg"]))
    assert supports(window.mine(min_count=1)) == {"a": 1}


@every_algorithm
def test_a_gap_slides_the_window_by_its_whole_length(options):
    window = ufim.Window(3, **options)
    for arriving in (batch([["a"]]), batch([["b"]]), replace(batch([]), span=2)):
        window.add(arriving)
    assert supports(window.mine(min_count=1)) == {"b": 1}
    window.add(replace(batch([]), span=10**9))
    assert not len(window.mine(min_support=0.5))


def test_a_gap_fades_by_its_whole_length():
    window = ufim.Window(None, decay=0.5)
    for arriving in (batch([["a"]]), replace(batch([]), span=2), batch([["b"]])):
        window.add(arriving)
    assert supports(window.mine(min_count=0.1)) == {"b": 1, "a": 0.125}


@every_algorithm
def test_a_named_item_may_be_absent(options):
    window = ufim.Window(1, **options)
    window.add(batch([["a"]]))
    assert list(window.mine(min_count=1, exclude=["z"])) == [("a",)]
    assert 'no item "z"' in window.mine(min_count=1, include=["z"]).notes[0]


@pytest.mark.parametrize(
    ("size", "options", "query", "message"),
    [
        (0, {}, {}, "whole number"),
        (2.5, {}, {}, "whole number"),
        (2, {"algorithm": "suf"}, {}, "auto, suf-growth, uf-streaming"),
        (2, {"decay": 1.5}, {}, "at most 1"),
        (2, {"decay": 0}, {}, "above 0"),
        (None, {"algorithm": "suf-growth"}, {}, "landmark"),
        (2, {"algorithm": "uf-streaming", "pre_min_count": 1, "decay": 0.5}, {}, "decay"),
        (2, {"algorithm": "uf-streaming"}, {}, "pre_min_count"),
        (2, {"algorithm": "uf-streaming", "pre_min_count": float("nan")}, {}, "pre_min_count"),
        (2, {"pre_min_count": 1}, {}, "uf-streaming alone"),
        (2, {"decay": 0.5}, {"min_count": 1, "min_probability": 0.5}, "decay"),
        (2, {"algorithm": "suf-growth"}, {"top": 3}, "auto"),
        (2, {"algorithm": "suf-growth"}, {"min_count": 1, "min_probability": 0.5}, "auto"),
        (2, {}, {"min_count": 1, "algorithm": "suf-growth"}, "runs auto"),
        (2, {}, {"min_cuont": 1}, '"min_count"'),
    ],
)
def test_refusals(size, options, query, message):
    with pytest.raises(ufim.UfimError, match=message):
        ufim.Window(size, **options).mine(**query)


@every_algorithm
def test_memory_stays_flat_while_names_keep_changing(options):
    window = ufim.Window(3, **options)

    def memory_after(numbers):
        for number in numbers:
            window.add(batch([{f"item {number}": 0.9, f"item {number + 1}": 0.8}]))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = memory_after(range(100)), memory_after(range(100, 500))
    finally:
        tracemalloc.stop()
    assert late - early < 60_000  # Python's own caches take some of this.
    assert len(window.database.items) < 12


def test_a_batch_that_breaks_the_exclusive_groups_is_refused():
    window = ufim.Window(3)
    window.add(batch([{"cat": 0.6, "dog": 0.4}]).with_exclusive("all"))
    with pytest.raises(ufim.UfimError, match="exclusive group"):
        window.add(batch([{"cat": 0.9, "dog": 0.9}]))
    window.add(batch([{"cat": 0.5, "dog": 0.5}]))
    assert supports(window.mine(min_count=0.1)) == {"cat": 1.1, "dog": 0.9}


@pytest.mark.parametrize("options", [*ALL, {"decay": 0.5}])
def test_a_saved_window_goes_on_as_the_window_does(options, tmp_path):
    window, gap = ufim.Window(4, **options), replace(batch([]), span=2)
    first = batch([{"a": 0.9, "b": 0.5}], attributes={"price": {"a": 1, "b": 2}})
    for arriving in (batch([]), first, gap, batch([{"a": 0.5}]), batch([["b"]]), batch([]), gap):
        window.save(tmp_path / "feed.ufim")
        loaded = ufim.Window.load(tmp_path / "feed.ufim")
        for each in (window, loaded):
            each.add(arriving)
        query = {"min_count": 0.05, "where": "max(price) < 5" if window.database.attributes else None}
        assert supports(loaded.mine(**query)) == supports(window.mine(**query))
        assert (list(loaded.database), loaded.settings) == (list(window.database), window.settings)


def test_only_a_window_is_loaded_as_one(tmp_path):
    ufim.save(tmp_path / "work.ufim", batch([["a"]]))
    (tmp_path / "cut.ufim").write_bytes((tmp_path / "work.ufim").read_bytes()[:100])
    for name, message in {"work": "holds a workspace", "cut": "damaged", "none": "Cannot read"}.items():
        with pytest.raises(ufim.UfimError, match=message):
            ufim.Window.load(tmp_path / f"{name}.ufim")


def test_every_window_of_a_gap_comes_until_it_has_emptied():
    db = ufim.read(b"2025-01-01 a:1\n2025-01-02 b:1\n2025-01-03 c:1\n2025-01-08 d:1\n")
    stream = slides(ufim.Window(3), db.batches(period="day", window=3), Query(min_count=1))
    assert [(slide.batch.name[-1], len(slide.found)) for slide in stream][2:] == [
        ("3", 3), ("4", 2), ("5", 1), ("6", 0), ("8", 1)
    ]  # fmt: skip
