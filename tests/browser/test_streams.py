"""The Streams page, as in a live demonstration."""

import csv
import io
import subprocess
import sys

import pytest

from tests.browser.driving import choose, download, fill, go_to, open_page, press, settle, wait_for_server
from tests.browser.playing import at_step, drag, illegible, keys, says, still
from tests.browser.test_maximal import has_facts

expect = pytest.importorskip("playwright.sync_api").expect

# Counts the paints at which the window is not there.
WATCH = """(stage) => {
    window.blanks = 0;
    const look = () => { window.blanks += !stage.querySelector("[data-key=window]"); requestAnimationFrame(look); };
    look();
}"""


def type_batch(page, text):
    if not page.get_by_role("button", name="Add to the stream").is_visible():
        press(page, "Add a batch")
    return press(fill(page, "Transactions", text), "Add to the stream")


def test_the_replay_plays_pauses_steps_and_scrubs_without_a_blank(visit):
    page = at_step(visit("streams"), 1)
    page.locator(".stage").evaluate(WATCH)
    keys(page, *["ArrowRight"] * 5)
    says(at_step(page, 6), "Batch 2025-04-05")
    expect(page.locator(".scene:last-child .gone")).to_contain_text("2025-04-02")
    page.get_by_label("Speed").select_option("12")
    page.get_by_role("button", name="Play").click()
    at_step(page, 28)
    keys(page, "Home", " ", " ")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert illegible(page) == []
    assert page.evaluate("window.blanks") == 0


def test_the_window_and_minsup_are_dragged_while_it_plays(visit):
    page = at_step(visit("streams"), 1)
    page.get_by_role("button", name="Play").click()
    drag(page, page.locator("[data-dial=window]"), 28)
    expect(page.get_by_role("button", name="window of 5")).to_be_visible()
    says(page, "× 240 transactions")
    drag(page, page.locator("[data-dial=min_support]"), 70)
    says(page, "minsup = 20% × 240 transactions")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_the_timeline_follows_any_itemset(visit):
    page = at_step(press(visit("streams"), "Timeline", "radio"), 1)
    assert illegible(page) == []
    choose(press(page, "Follow"), "Any other itemset", "robin")
    expect(page.locator(".scene:last-child [data-key^=line]")).to_have_count(4)


def test_a_pattern_is_started_in_the_live_stream(visit):
    page = visit("streams")
    page.get_by_role("radio", name="Live").click()
    page.get_by_label("Speed").and_(page.locator(".live select")).select_option("12")
    page.get_by_role("button", name="Rain").click()
    expect(page.locator(".scene:last-child [data-key='0/verdict']")).to_contain_text("✓ Noticed after", timeout=60_000)
    page.get_by_role("button", name="Pause").click()
    drag(still(settle(page)), page.locator("[data-dial=window]"), 28)
    expect(page.locator(".scene:last-child")).to_contain_text("The last 10 batches count")
    assert illegible(page) == []


def test_a_file_is_shown_as_it_grows(browser, tmp_path):
    (path := tmp_path / "feed.txt").write_text("a:0.9 b:1\n" * 6)
    command = [sys.executable, "-c", "from ufim.cli import main; main()", "open", str(path), "--follow"]
    with (log := tmp_path / "log").open("w") as out, browser.new_context() as context:
        server = subprocess.Popen([*command, "--no-browser", "--port", "0"], stdout=out, stderr=out)
        try:
            page = open_page(context, f"{wait_for_server(server, log)}/streams")
            says(page, "6 lines read")
            with path.open("a") as file:
                file.write("owl:1\n" * 6)
            expect(page.locator(".scene:last-child [data-key='racer/owl']")).to_be_visible(timeout=30_000)
            drag(page, page.locator("[data-dial=window]"), 14)
            says(page, "of 9 transactions")
        finally:
            server.terminate()
            server.wait()


def test_typed_batches_and_other_windows(visit):
    page = choose(visit("streams"), "Example", "Example 5.2")
    expect(type_batch(page, "a:0.9 b:7").get_by_role("alert")).to_contain_text("7")
    expect(page.locator(".place")).to_have_text("Step 1 of 3")
    says(at_step(type_batch(page, "<b>z</b>:0.9, a:1"), 4), "Batch typed 1.")
    expect(page.locator(".scene:last-child aside")).to_contain_text("{<b>z</b>, a}")
    press(page, "Remove the last typed batch")
    keys(page, "Escape")
    rows = list(csv.DictReader(io.StringIO(download(press(page, "All windows"), "Save the file").decode("utf-8-sig"))))
    assert [sum(row["batch"] == batch and row["change"] != "left" for row in rows) for batch in "123"] == [6, 11, 7]
    press(page, "Batches of 3, window of 2").get_by_text("Never forget").click()
    settle(page).get_by_role("slider", name="Decay").press("ArrowLeft")
    expect(page.get_by_role("button", name="landmark, fading")).to_be_visible()
    keys(settle(page), "Escape")
    page.locator(".sentence").click()
    keys(page, "End")
    says(page, "of 8.557 weighted transactions")


def test_a_batch_typed_into_a_lesson_is_shown_at_once(visit):
    page = type_batch(press(visit("streams"), "SUF-growth", "radio"), "a:0.8 g:0.5")
    says(page, "Batch 4 arrives, and the window slides")
    assert illegible(page, only_key_steps=True) == []
    says(press(page, "UF-streaming", "radio"), "Batch 4 arrives")
    says(press(page, "Replay", "radio"), "Batch typed 1.")


@pytest.mark.parametrize(("view", "ending"), [("SUF-growth", "Done: 7 frequent"), ("UF-streaming", "reports 6 of")])
def test_the_lessons_fit_the_screen(visit, view, ending):
    page = at_step(press(visit("streams", dark=True), view, "radio"), 1)
    expect(page.locator(".notes")).to_contain_text("Erratum")
    assert illegible(page) == []
    says(page, ending)


def test_large_data_gets_an_excerpt_for_the_lessons(visit):
    page = press(press(go_to(visit("data"), "Streams"), "My data", "radio"), "SUF-growth", "radio")
    at_step(press(page, "Teach from the first transactions"), 1)
    assert illegible(page) == []
    at_step(press(page, "UF-streaming", "radio"), 1)
    assert illegible(page) == []


def test_approximate_beside_exact(visit):
    page = choose(press(visit("streams"), "Approximate or exact", "radio"), "Example", "Example 5.1")
    has_facts(page, "11 truly frequent", "3 under-counted", "3 missed")
    page.get_by_role("slider", name="preMinsup").press("Home")
    has_facts(page, "0 missed")
    page.get_by_text("Work done").click()
    expect(page.locator(".legend").first).to_contain_text("Delayed: SUF-growth")
