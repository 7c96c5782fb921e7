import numpy as np
import pytest

import ufim
from ufim.analysis import noticing
from ufim.analysis.noticing import EndlessStream, Windows
from ufim.synthetic import SHOP_PATTERNS, shop_batch


def test_the_three_kinds_of_window_equal_real_ones(monkeypatch):
    batches = []
    monkeypatch.setattr(noticing, "shop_batch", lambda *given: batches.append(shop_batch(*given)) or batches[-1])
    stream, settings = EndlessStream(), Windows(8, 0.9, 0.15)
    stream.switch("Rain", settings)
    for _ in range(30):
        stream.advance(settings)
    windows = {"Sliding": ufim.Window(8), "Landmark": ufim.Window(None), "Fading": ufim.Window(None, decay=0.9)}
    for kind, window in windows.items():
        shares = []
        for batch in batches:
            window.add(batch)
            shares.append(ufim.supports(window.database, list(SHOP_PATTERNS.values())) / window.database.total_weight)
        assert stream.shares(settings)[kind] == pytest.approx(np.array(shares[-noticing.SHOWN :]))
        first_frequent = next(at for at, each in enumerate(shares[20:], 1) if each[1] >= 0.15)
        assert stream.switches[-1].delays[kind] == first_frequent
