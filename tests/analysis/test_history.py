from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import strategies
from ufim.analysis.history import Stream, default_batching, history, supports_over_time, windows_csv
from ufim.model.query import Query
from ufim.samples import SAMPLES

batch = ufim.Database.from_transactions
few_examples = settings(max_examples=40)
THESIS = tuple(SAMPLES["example-5.1"].load().batches(size=3))


@few_examples
@given(
    st.lists(strategies.transactions, min_size=1, max_size=4),
    st.sampled_from([None, 1, 2]),
    st.sampled_from([None, 0.5]),
)
def test_supports_over_time_are_those_of_each_window(rows, size, decay):
    batches = [batch(each) if each else replace(batch([]), span=2) for each in rows]
    itemsets = [("a",), ("b", "c"), ("a", "unheard of")]
    lines = supports_over_time(Stream(tuple(batches), size, decay), itemsets)
    window = ufim.Window(size, decay=decay)
    for at, arriving in enumerate(batches):
        window.add(arriving)
        found = window.mine(min_count=1e-9, max_len=2).to_dict()
        assert [lines[names][at] for names in itemsets] == pytest.approx([found.get(frozenset(x), 0) for x in itemsets])


def test_the_history_of_example_5_2():
    moments = history(Stream(THESIS, 2), Query(min_count=0.9)).moments
    assert [(each.frequent, each.entered.count, each.left.count) for each in moments] == [
        (6, 6, 0),
        (11, 5, 0),
        (7, 0, 4),
    ]
    assert moments[2].left.strongest[0] == (("a", "d"), pytest.approx(1.48))
    with pytest.raises(ufim.UfimError, match='more than 8 itemsets in the window that ends with batch "2"'):
        history(Stream(THESIS, 2), Query(min_count=0.9, limit=8))


def test_data_is_cut_by_its_own_times_where_it_has_them():
    assert default_batching(SAMPLES["wildlife"].load()) == {"period": "day"}
    with_a_gap = "".join(f"2025-03-0{day} a:1\n" * 20 for day in (1, 2, 3, 8, 9))
    assert default_batching(ufim.read(with_a_gap.encode())) == {"period": "day"}
    assert default_batching(ufim.generate(600, batches=6)) == {}
    assert default_batching(SAMPLES["garage"].load()) == {"size": 20}


def test_the_csv_of_all_windows_says_what_entered_and_left():
    rows = pl.read_csv(windows_csv(Stream(THESIS, 2), Query(min_count=0.9)))
    counts = {(batch, change): count for batch, change, count in rows.group_by("batch", "change").len().rows()}
    assert counts == {(1, "entered"): 6, (2, "stayed"): 6, (2, "entered"): 5, (3, "stayed"): 7, (3, "left"): 4}
