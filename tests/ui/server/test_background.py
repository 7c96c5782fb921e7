import threading

import pytest

import ufim
from ufim.ui.server.background import run_in_background


def test_work_that_reports_nothing_can_be_cancelled_and_ends_at_its_next_report():
    go_on, ended, reports = threading.Event(), threading.Event(), []

    def work(progress):
        try:
            progress(0.25, "Counting")
            go_on.wait()
            progress(0.5, "Counting")
            reports.append("went on")
        finally:
            ended.set()

    def cancel(*report):
        reports.append(report)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        run_in_background(work, cancel)
    go_on.set()
    assert ended.wait(60) and reports == [(0.25, "Counting")]


def test_background_work_gives_its_result_or_its_refusal():
    db = ufim.Database.from_transactions([["a"]])
    assert run_in_background(lambda progress: len(db), print) == 1
    with pytest.raises(ufim.UfimError, match="no item"):
        run_in_background(lambda progress: db.ids_of(["b"]), print)
