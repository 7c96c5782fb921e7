"""The address holds the view, and the server holds a browser's uploads."""

import json
import subprocess
import sys
import urllib.request
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

import ufim
from tests.browser.driving import choose, download, fill, go_to, open_page, press, settle, upload, wait_for_server

BIRDS = b"wren:0.9 robin:0.8\nwren:0.7 robin:0.6 jay:1\nrobin:0.5 jay:0.9\nwren:1 jay:0.4\n"


def parameters(page):
    return {name: values[-1] for name, values in parse_qs(urlsplit(page.url).query).items()}


def path_of(page):
    return page.url.split("/", 3)[3]


def reloaded(page):
    page.reload()
    return settle(page)


def count(page):
    return page.locator(".ufim-facts").first.inner_text()


def with_birds(page):
    upload(page, "birds.txt", BIRDS)
    expect(page.locator(".ufim-name")).to_have_text("birds.txt")
    return page


def test_reload_back_and_a_copied_link_give_the_same_view(visit):
    page = go_to(visit(), "Itemsets")
    first = count(page)
    fill(page, "Minimum count", 30)
    choose(page, "Filter by length", "3 or more items")
    press(page, "Rules", "tab")
    shown = count(page)
    assert parameters(page) == {"data": "garage", "view": "Rules", "min_count": "30", "shortest": "3"}

    page.context.grant_permissions(["clipboard-read"])
    press(page, "Copy link")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    for each in (visit(path_of(page)), reloaded(page)):
        assert count(each) == shown != first
        expect(each.get_by_role("tab", name="Rules")).to_have_attribute("aria-selected", "true")

    for _ in range(3):
        page.go_back()
        settle(page)
    assert count(page) == first
    expect(page.get_by_role("tab", name="Table")).to_have_attribute("aria-selected", "true")
    page.go_back()
    expect(page.get_by_role("heading", name="Frequent itemsets in uncertain data")).to_be_visible()


def test_a_link_holds_a_typed_table_and_the_step(visit):
    page = press(visit("trees"), "Type a table")
    fill(page, "Transactions", "x:0.9, y:0.8\nx:0.7, y:1\nx:0.5")
    press(page, "Use this table")
    page.keyboard.press("Escape")
    page.locator(".player .stage").click(position={"x": 5, "y": 5})
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.wait_for_url(f"**#step={int(page.locator('.player .scrubber').input_value()) + 1}")
    sentence, link = settle(page).locator(".player .sentence").inner_text(), path_of(page)
    expect(visit(link).locator(".player .sentence")).to_have_text(sentence, use_inner_text=True)

    press(page, "Example", "radio")
    assert parameters(page)["data"] == "example-3.1"
    press(reloaded(page), "Typed table", "radio")
    assert parameters(page)["table"].startswith("x:0.9")


def test_an_upload_survives_a_reload_and_a_colleague_is_told_which_file_she_needs(visit):
    page = fill(go_to(with_birds(visit("data")), "Itemsets"), "Minimum count", 0.5)
    shown = count(page)
    assert count(reloaded(page)) == shown
    expect(open_page(page.context, page.url.partition("?")[0]).get_by_text("birds.txt: 4 trans")).to_be_visible()

    colleague = visit(path_of(page))
    expect(colleague.get_by_text("The link needs “birds.txt”")).to_be_visible()
    assert "wren" not in colleague.content() and colleague.url == page.url
    upload(press(colleague, "Load it"), "my copy.txt", BIRDS)
    expect(colleague.get_by_role("heading", name="Itemsets")).to_be_visible()
    assert count(settle(colleague)) == shown and parameters(colleague)["min_count"] == "0.5"


def test_a_large_upload_passes_through_no_file(visit, server):
    page, logged = visit("data"), server.log.stat().st_size
    expect(upload(page, "big.txt", BIRDS * 20_000).locator(".ufim-facts")).to_contain_text("80,000 transactions")
    assert b"TEMPORARY FILE" not in server.log.read_bytes()[logged:]


def test_attributes_keep_the_question_and_a_workspace_brings_it_to_another_browser(visit):
    page = fill(go_to(with_birds(visit("data")), "Itemsets"), "Minimum count", 1)
    for switch in ("Frequent by probability", "Maximal itemsets only"):
        page.get_by_text(switch).click()
        settle(page)
    shown = count(page)
    upload(go_to(page, "Data"), "mass.csv", b"item,mass\nwren,9\njay,160\n", "Item attributes (optional)")
    expect(page.locator(".ufim-facts")).to_contain_text("1 attribute")
    assert count(go_to(page, "Itemsets")) == shown
    saved = download(press(page, "Matrix", "tab"), "Save workspace")
    assert ufim.load(saved).question == {"min_count": 1, "min_probability": 0.9, "maximal": True}

    other = upload(visit("data"), "birds.ufim", saved[:-40])
    expect(other.get_by_role("alert")).to_contain_text("is damaged")
    upload(other, "birds.ufim", saved)
    expect(other.get_by_role("tab", name="Matrix")).to_have_attribute("aria-selected", "true")
    assert count(settle(other)) == shown


def test_a_link_to_a_sample_leaves_the_upload_one_click_away(visit):
    page = with_birds(visit("data"))
    page.goto(page.url.partition("?")[0] + "?data=wildlife")
    expect(press(settle(page), "Use").locator(".ufim-name")).to_have_text("birds.txt")
    expect(press(page, "Remove").locator(".ufim-name")).to_contain_text("Garage")


def test_ufim_open_shows_a_workspace(browser, tmp_path):
    ufim.save(tmp_path / "birds.ufim", ufim.read(BIRDS), top=2)
    command, log = (
        [
            sys.executable,
            "-c",
            "from ufim.cli import main; main()",
            "open",
            "birds.ufim",
            "--port",
            "0",
            "--no-browser",
        ],
        tmp_path / "log",
    )
    with log.open("w") as output, browser.new_context() as context:
        process = subprocess.Popen(command, cwd=tmp_path, stdout=output, stderr=output)
        try:
            page = open_page(context, wait_for_server(process, log) + "/itemsets")
            assert count(page).split() == ["2", "itemsets"] and parameters(page)["data"].startswith("birds.ufim~")
        finally:
            process.kill()
            process.wait()


def test_two_tabs_keep_their_own_views(visit):
    first = visit("itemsets?data=garage&min_count=30")
    open_page(first.context, first.url.replace("30", "60"))
    assert parameters(press(first, "Matrix", "tab"))["min_count"] == "30"


def test_a_prepared_download_outlasts_other_visitors_clicks(visit):
    page, other = press(visit("itemsets?data=garage&shortest=1"), "Download"), visit("itemsets")
    with page.expect_download() as started:
        page.get_by_role("button", name="JSON").click()
    for tab in ("Matrix", "Table", "Matrix"):
        press(other, tab, "tab")
    with urllib.request.urlopen(started.value.url) as answer:
        assert len(json.load(answer)) == int(count(page).split()[0])


def test_the_inspector_follows_the_last_click_or_tick(visit):
    page = visit("itemsets")
    table = page.locator("[data-testid=stDataFrame] .dvn-scroller").first

    def inspected_after_click(x, row):
        table.click(position={"x": x, "y": 50 + 30 * row})
        page.wait_for_timeout(400)
        return parameters(settle(page))["inspected"]

    clicked, ticked = inspected_after_click(120, 0), inspected_after_click(15, 2)
    assert clicked != ticked
    assert [inspected_after_click(120, 0), inspected_after_click(120, 2)] == [clicked, ticked]
