from types import SimpleNamespace

import pytest

import ufim
from ufim.ui.server import browsers


@pytest.fixture(autouse=True)
def _small_server(monkeypatch):
    for name, value in {"_browsers": {}, "HOLD_MEGABYTES": 100, "HOLD_MINUTES": 60}.items():
        monkeypatch.setattr(browsers, name, value)


def upload(who, title, megabytes):
    browser = browsers.browser_of(who)
    browsers.hold(browser, SimpleNamespace(key=title, title=title, megabytes=megabytes, earlier_keys=()))
    return browser


def test_the_idlest_visitors_data_makes_room_and_she_is_told():
    first, second = upload("first", "a.csv", 40), upload("second", "b.csv", 40)
    first.caches["tab"] = {"mined": 1}
    third = upload("third", "c.csv", 40)
    assert [list(each.uploads) for each in (first, second, third)] == [[], ["b.csv"], ["c.csv"]]
    assert not first.caches and "“a.csv”: it holds at most 100 MB" in first.losses[0] and not second.losses


def test_data_past_the_cap_is_refused_and_costs_nobody_theirs():
    first = upload("first", "a.csv", 40)
    with pytest.raises(ufim.UfimError, match="takes 101 MB"):
        upload("second", "b.csv", 101)
    assert first.uploads


def test_a_browser_keeps_its_last_few():
    for number in range(5):
        browser = upload("first", f"{number}.csv", 1)
    assert list(browser.uploads) == ["1.csv", "2.csv", "3.csv", "4.csv"] and "“0.csv”" in browser.losses[0]


def test_data_goes_an_hour_after_its_browser_and_the_notice_a_day_later():
    browser = upload("first", "a.csv", 1)
    assert not browsers.drop_expired(browser.last_seen + 3599) and browser.uploads
    assert browsers.drop_expired(browser.last_seen + 3601) and not browser.uploads
    assert "for 60 minutes" in browsers.browser_of("first").losses[0]
    browsers.drop_expired(browser.last_seen + 26 * 3600)
    assert not browsers.browser_of("first").losses
