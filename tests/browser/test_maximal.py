"""The Maximal page, as a lecturer and an analyst use it."""

import json

import pytest

from tests.browser.driving import choose, download, fill, go_to, press, settle
from tests.browser.playing import at_step, illegible, keys, says
from tests.browser.test_explorer import paste

expect = pytest.importorskip("playwright.sync_api").expect


def has_facts(page, *texts):
    for text in texts:
        expect(page.locator(".ufim-facts")).to_contain_text(text)


def test_the_pmfit_grows_and_fits_the_screen(visit):
    page = at_step(visit("maximal"), 1)
    page.get_by_label("Jump to").select_option(label="Maximal: {A, E}")
    says(page, "it is maximal")
    expect(page.locator("[data-picture=pmfit] [data-hint]")).to_have_count(9)
    keys(page, "End", "ArrowLeft")
    expect(page.locator("[data-picture=pmfit] [data-hint]")).to_have_count(13)
    assert illegible(page) == []


def test_the_distribution_moves_with_the_sliders(visit):
    page = press(visit("maximal", dark=True), "Distribution", "radio")
    legend = page.locator(".legend")
    for text in ("λ = 3", "τ = 0.1", "Lower bound 2.032", "Upper bound 7.722", "Normal curve", "At least 3: 65.2%"):
        expect(legend).to_contain_text(text)
    for slider, text in (("Minimum count, λ", "At least 4: 22.7%"), ("Minimum probability, τ", "τ = 0.15")):
        page.get_by_role("slider", name=slider).press("ArrowRight")
        # While a chart is redrawn, the old one and the new can both be in the page for a moment.
        expect(legend.filter(has_text=text)).to_have_count(1)
        expect(legend).to_have_count(1)
    choose(settle(page), "Itemset", "D")
    has_facts(page, "2 expected support")
    press(press(page, "Browse", "radio"), "minsup = 4")
    expect(page.get_by_label("Minimum count", exact=True)).to_have_value("4")


def test_browsing_and_comparing(visit):
    page = press(visit("maximal"), "Browse", "radio")
    has_facts(page, "3 maximal itemsets", "13 frequent ones")
    found = json.loads(download(press(page, "Download"), "JSON"))
    assert {"".join(each["items"]) for each in found} == {"AE", "BDE", "CDE"}
    keys(page, "Escape")
    choose(page, "Search by item", "A")
    expect(press(page, "Subsets covered", "tab").get_by_text("All 3 subsets of {A, E}")).to_be_visible()
    expect(press(page, "Border", "tab").locator(".legend")).to_contain_text("Just outside the border")
    expect(press(page, "Compression", "tab").locator(".legend")).to_contain_text("Maximal")
    choose(page, "Search by item", "B")
    expect(page.get_by_text("together they are not frequent")).to_be_visible()
    has_facts(press(page, "Expected or probable", "radio"), "3 frequent by both", "10 only by probability")
    has_facts(press(page, "Estimate or exact", "radio"), "precision", "3 in the exact answer")


def test_long_names_and_a_threshold_that_nothing_reaches(visit):
    page = visit("data")
    paste(page, "White-throated Sparrow:0.9, Golden-crowned Kinglet:0.8, <b>Swainson's Thrush</b>:0.7\n" * 12)
    at_step(press(press(go_to(page, "Maximal"), "Lesson", "radio"), "My data", "radio"), 1)
    assert illegible(page) == []
    fill(press(page, "minsup ="), "Minimum count", 99)
    keys(page, "Escape")
    for view in ("Browse", "Expected or probable", "Estimate or exact"):
        expect(press(page, view, "radio").locator(".ufim-note")).to_contain_text("No itemset is frequent")
    expect(press(page, "Distribution", "radio").locator(".ufim-warning")).to_contain_text("no possible world")
