"""The Streams page, without a browser."""

import ufim
from tests.ui.conftest import said


def labels(app):
    return [each.proto.popover.label for each in app.get("popover")]


def test_dates_that_can_be_read_two_ways_are_asked_about(page):
    db = ufim.read(b"date,a,b\n01/03/2025,0.5,1\n02/01/2025,1,0.9\n01/02/2025,0.9,0.8\n")
    app = page("streams", db=db)
    assert "may have its day or its month first" in said(app) and not any("minsup" in each for each in labels(app))
    for day_first, months in (("true", 3), ("false", 2)):
        app = page("streams", db=db, day_first=day_first, by="month", view="Approximate or exact")
        assert len(app.select_slider[-1].options) == months


def test_pre_minsup_stays_when_the_window_changes(page):
    app = page("streams", data="example-5.1", view="UF-streaming")
    for window in (3, 1):
        next(each for each in app.number_input if each.label == "Batches in the window").set_value(window).run()
        assert "preMinsup = 0.8" in labels(app)
    app = page("streams", data="example-5.1", view="Approximate or exact", min_count="0.5")
    assert "is now above minsup" in said(app)


def test_a_threshold_has_no_stray_digits(page):
    app = page("streams", data="wildlife")
    assert next(each for each in app.number_input if each.label == "Minimum count").value == 21.6
