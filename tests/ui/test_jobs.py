from unittest.mock import Mock

import pytest

import ufim
from ufim.ui.jobs import with_progress


def test_probabilities_report_to_the_page_that_asks_for_them(monkeypatch):
    found = ufim.mine(ufim.Database.from_transactions([["a"]]), min_count=1, min_probability=0.5)
    monkeypatch.setattr("ufim.engine.probabilities", lambda found, progress: progress(0.5, "Counting"))
    with pytest.raises(InterruptedError):
        with_progress(found, Mock(side_effect=InterruptedError)).to_polars(probabilities=True)
