"""The Trees page, driven as a lecturer would. The player itself is in test_player.py."""

import pytest

from tests.browser.driving import choose, fill, go_to, press, settle
from tests.browser.playing import at_step, drag, illegible, keys, says, still

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def trees(visit):
    page = visit("trees")
    page.set_viewport_size({"width": 1366, "height": 657})
    return at_step(page, 1)


def test_the_step_is_kept_and_every_step_fits_a_projector(trees):
    trees.get_by_label("Jump to").select_option(label="Mine {c, d}")
    expect(still(trees).locator(".map")).to_have_count(2)
    trees.locator(".map").first.get_by_role("button", name="c", exact=True).click()
    says(trees, "so {c} is a result")
    place = trees.locator(".place").inner_text()
    go_to(go_to(trees, "Data"), "Trees")
    expect(trees.locator(".place")).to_have_text(place)
    assert illegible(trees) == []


def test_space_plays_after_a_click_on_a_view_and_after_closing_the_editor(trees):
    says(press(trees, "U-Apriori", "radio"), "U-Apriori builds no tree")
    keys(trees, " ")
    expect(trees.get_by_role("button", name="Pause")).to_be_visible()
    keys(trees, " ")
    editor = press(trees, "Type a table").get_by_role("button", name="Use this table")
    keys(trees, "Escape")
    expect(editor).to_be_hidden()
    keys(trees, " ")
    expect(trees.get_by_role("button", name="Pause")).to_be_visible()
    expect(editor).to_be_hidden()


def test_dragging_a_probability_merges_two_nodes_and_keeps_the_place(trees):
    keys(trees, *["ArrowRight"] * 5)
    says(still(trees), "In t6, a:0.3 cannot share")
    drag(trees, trees.locator('[data-dial="cell/5/a"]'), 6 * 14)
    says(trees, "In t6, b:0.2 cannot share")
    expect(still(trees).locator(".main h3")).to_have_text("UF-tree: 9 nodes")
    says(press(trees, "Changed"), "In t6, a:0.3 cannot share")
    keys(trees, "End")
    trees.locator("[data-dial=min_count]").click()
    keys(trees, "ArrowUp", "ArrowUp")
    says(trees, "Done: 7 frequent itemsets")
    expect(trees.get_by_role("button", name="minsup = 1.2")).to_be_visible()


def test_dragging_a_bound_and_a_stream_s_threshold(visit):
    page = press(choose(visit("constraints"), "Example", "Example 4.1"), "Lesson", "radio")
    keys(at_step(page, 1), "End")
    drag(page, page.locator('[data-dial="bound/0"]'), 3 * 14)
    expect(page.get_by_role("textbox", name="Constraint")).to_have_value("max(Price) < 75")
    says(page, "1 projection never built")
    keys(at_step(press(go_to(page, "Streams"), "SUF-growth", "radio"), 1), "End")
    drag(settle(page), page.locator("[data-dial=min_count]"), 11 * 14)
    says(page, "Done: 3 frequent itemsets")


def test_the_downloaded_lesson_is_the_one_on_show(trees, tmp_path):
    with trees.expect_download() as download:
        press(trees, "Download").get_by_role("button", name="Lesson to play").click()
    download.value.save_as(tmp_path / "lesson.html")
    trees.goto((tmp_path / "lesson.html").as_uri() + "#step=46")
    says(at_step(trees, 46), "0.6 × 0.9 × (1 + 2)")


def test_a_typed_table_and_the_other_lessons(trees):
    says(press(trees, "What if", "radio"), "bushy tree")
    keys(trees, "End")
    says(trees, "itemsets: 9 → 41")
    press(press(trees, "UF-growth", "radio"), "Type a table")
    press(fill(trees, "Transactions", "tea:7"), "Use this table")
    expect(trees.get_by_role("alert")).to_contain_text("7")
    press(fill(trees, "Transactions", "<b>tea</b>:0.9, $a$:0.8\n<b>tea</b>:0.9"), "Use this table")
    expect(trees.locator(".chip").first).to_contain_text("$a$")
    keys(trees, "Escape", "End")
    says(trees, "Done: 1 frequent itemset")
    says(choose(trees, "Probabilities", "all 1"), "Done: 3 frequent itemsets")


def test_large_data_gets_the_offer_and_stays_loaded(trees):
    press(press(trees, "My data", "radio"), "Teach from the first transactions")
    assert illegible(at_step(trees, 1), only_key_steps=True) == []
    press(trees, "Excerpt")
    expect(trees.get_by_text("too much for a lesson")).to_be_visible()
