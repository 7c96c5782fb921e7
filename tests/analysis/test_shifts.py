import numpy as np
import pytest

import ufim
from ufim.analysis.shifts import ShiftDetector
from ufim.model.query import Query
from ufim.window import slides, tracking


def batches(shares, rows=60, seed=0):
    """`a` has the given share in each batch, and `b` hovers at 20%."""
    rng = np.random.default_rng(seed)
    for share in shares:
        present = rng.random((rows, 2)) < [share / 0.8, 0.25]
        yield ufim.Database.from_matrix(present * rng.uniform(0.6, 1, (rows, 2)), ["a", "b"])


def watched(shares, size, **options):
    detector = ShiftDetector(size)
    stream = slides(ufim.Window(size), batches(shares, **options), Query(min_support=0.2))
    return [(slide, detector.after(slide)) for slide in stream]


def test_an_itemset_that_hovers_at_minsup_crosses_it_often_and_is_hardly_ever_marked():
    results = watched([0.5] * 200, 7)
    assert sum(("b",) in set(slide.entered) for slide, _ in results) > 10
    assert sum(bool(shifts) for _, shifts in results) <= 4


@pytest.mark.parametrize("size", [5, None])
def test_a_rise_is_marked_and_nothing_before_it(size):
    marks = [{each.itemset: each.direction for each in shifts} for _, shifts in watched([0.2] * 12 + [0.7] * 4, size)]
    assert not any(marks[:12])
    assert marks[-1][("a",)] == "rose" and ("b",) not in marks[-1]


def test_a_fall_is_marked_even_after_the_itemset_has_left():
    slide, shifts = watched([0.24] * 10 + [0] * 5, 5)[-1]
    fallen = next(each for each in shifts if each.itemset == ("a",))
    assert ("a",) not in {*slide.found, *slide.left}
    assert (fallen.support, fallen.support_before) == (0, pytest.approx(0.24, abs=0.06))


def test_sums_that_are_kept_up_equal_those_counted_afresh(monkeypatch):
    shares = [0.1] * 30 + [0.6] * 20 + [0.05] * 20
    afresh = watched(shares, 12)
    monkeypatch.setattr(tracking, "MIN_CELLS", 0)
    monkeypatch.setattr(tracking, "MAX_COST", np.inf)
    kept_up = watched(shares, 12)
    assert sum(slide.tracked is not None for slide, _ in kept_up) > 30
    assert sum(len(shifts) for _, shifts in afresh) > 20
    for (_, ours), (_, theirs) in zip(kept_up, afresh, strict=True):
        assert {each[0]: each[1:] for each in ours} == {each[0]: pytest.approx(each[1:]) for each in theirs}
