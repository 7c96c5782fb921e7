import numpy as np
import pytest

import ufim
from tests.analysis.surveys import database, scores
from ufim.engine import cover, tiers, trie


@pytest.mark.parametrize("interpreted", [False, True])
@pytest.mark.parametrize("dense_share", [0, 1])
def test_lazy_choices_are_the_greedy_ones(interpreted, dense_share, monkeypatch):
    monkeypatch.setattr(trie, "_DENSE_SHARE", dense_share)
    monkeypatch.setattr(cover, "_FIRST_BATCH", 2)
    rng = np.random.default_rng(0)
    chances = scores(rng, rng.random((60, 7)) < rng.random((60, 1))) ** 0.2
    db = database(chances)
    with tiers.forced(interpreted=interpreted):
        found = ufim.mine(db, min_count=2)
        summary = ufim.summarise(db, found, k=12)
    offers = np.zeros((len(found), *chances.shape))
    for at, offer in enumerate(offers):
        ids = list(found.ids(at))
        offer[:, ids] = chances[:, ids].prod(axis=1, keepdims=True) * (1 - 1 / len(ids))
    covered = np.zeros(chances.shape)
    assert len(summary) == 12
    for names, gain, coverage in zip(summary, summary["gain"], summary["coverage"], strict=True):
        gains = (offers - covered).clip(0).sum(axis=(1, 2))
        covered = np.maximum(covered, offers[gains.argmax()])
        assert names == found[gains.argmax()]
        assert (gain, coverage) == pytest.approx((gains.max(), covered.sum() / chances.sum()))


def test_single_items_summarise_nothing():
    db = ufim.Database.from_transactions([["a"], ["b"]])
    assert not len(ufim.summarise(db, ufim.mine(db, min_count=1)))
    assert not len(ufim.summarise(db, []))
    with pytest.raises(ufim.UfimError, match="whole number"):
        ufim.summarise(db, [], k=0)
