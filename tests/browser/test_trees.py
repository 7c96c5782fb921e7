"""The player, driven as a lecturer and a student would: on the Trees page, and from a downloaded file."""

from xml.etree import ElementTree

import pytest

import ufim
from tests.browser.driving import choose, fill, go_to, press
from ufim.lessons.constrained import constraint_lesson
from ufim.lessons.growth import growth_lesson
from ufim.samples import SAMPLES

expect = pytest.importorskip("playwright.sync_api").expect

# The steps at which some text does not fit its box, or the page needs scrolling.
OVERFLOWING = """() => {
    const player = (document.querySelector(".player") ? document : [...document.querySelectorAll("*")]
        .map((each) => each.shadowRoot).find((root) => root?.querySelector(".player"))).querySelector(".player");
    const scrubber = player.querySelector(".scrubber");
    const boxes = () => [...player.querySelectorAll(".fit, .column"), player,
        document.querySelector("[data-testid=stMain]") ?? document.documentElement];
    return [...Array(Number(scrubber.max) + 1).keys()].filter((at) => {
        scrubber.value = at;
        scrubber.dispatchEvent(new Event("input"));
        return boxes().some((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1);
    });
}"""


def at_step(page, number):
    expect(page.locator(".place")).to_contain_text(f"Step {number} of")
    return page


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def says(page, text):
    expect(page.locator(".words")).to_contain_text(text)


@pytest.fixture
def trees(visit):
    return at_step(visit("trees"), 1)


@pytest.fixture
def offline(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, offline=True)
    page = context.new_page()

    def open_file(path):
        page.goto(path.as_uri())
        return at_step(page, 1)

    yield open_file
    context.close()


def test_the_keyboard_drops_no_press_and_the_step_is_kept(trees):
    keys(trees, *["ArrowRight"] * 15, "ArrowLeft")
    at_step(trees, 15)
    keys(trees, "Shift+ArrowRight")
    says(trees, "Transaction t2, without f")
    trees.get_by_label("Jump to").select_option(label="{c, d}-projected tree")
    expect(trees.locator(".crumbs button")).to_have_count(3)
    trees.locator(".crumbs button").nth(1).click()
    says(trees, "To extend {d}")
    place = trees.locator(".place").inner_text()
    go_to(go_to(trees, "Data"), "Trees")
    expect(trees.locator(".place")).to_have_text(place)
    keys(trees, "Home", " ")
    expect(trees.get_by_role("button", name="Pause")).to_be_visible()
    trees.get_by_label("Speed").select_option("12")
    says(trees, "drops out")
    keys(trees, "End")
    says(trees, "Done: 9 frequent itemsets")
    trees.locator(".node").first.hover()
    expect(trees.locator(".hint")).to_contain_text("stands for 3 transactions")
    assert trees.evaluate(OVERFLOWING) == []


def test_full_screen_fills_the_screen_and_still_steps(trees):
    trees.get_by_role("button", name="Full screen").click()
    trees.wait_for_function("document.fullscreenElement")
    keys(trees, "ArrowRight")
    assert at_step(trees, 2).locator(".player").bounding_box()["height"] == trees.evaluate("innerHeight")


def test_practice_waits_for_an_answer_and_explains_it(trees):
    trees.get_by_role("button", name="Practice").click()
    keys(trees, *["ArrowRight"] * 12)
    says(at_step(trees, 7), "is the item a frequent?")
    keys(trees, "1")
    says(trees, "✓ Right. The expected support of a reaches minsup")
    trees.get_by_label("Jump to").select_option(label="Insert t6")
    keys(trees, "ArrowRight")
    trees.get_by_role("button", name="Shared").click()
    says(trees, "The answer is “New”")
    says(trees, "with probability 0.9, not 0.3")
    says(trees, "1 of 2 right")


def test_the_downloaded_lesson_plays_offline_and_saves_its_tree(trees, offline, tmp_path):
    with trees.expect_download() as download:
        trees.get_by_role("button", name="Lesson").click()
    download.value.save_as(tmp_path / "lesson.html")
    page = offline(tmp_path / "lesson.html")
    keys(page, "ArrowRight", "ArrowRight")
    says(page, "a: 0.9 + 0.9 = 1.8")
    keys(page, "End")
    saved = {}
    for format in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=format).click()
        saved[format] = download.value.path().read_bytes()
    assert list(ElementTree.fromstring(saved["SVG"]).itertext()).count("0.9 ×3") == 1
    assert saved["PNG"].startswith(b"\x89PNG")


def test_a_typed_table_and_the_other_lessons(trees):
    press(trees, "U-Apriori", "radio")
    says(trees, "U-Apriori builds no tree")
    keys(trees, "End")
    says(trees, "13 candidates and 3 scans")
    press(trees, "What if", "radio")
    says(trees, "bushy tree")
    keys(trees, "End")
    says(trees, "itemsets: 9 → 41")
    press(press(trees, "UF-growth", "radio"), "Type a table")
    press(fill(trees, "Transactions", "tea:7"), "Teach from this table")
    expect(trees.get_by_role("alert")).to_contain_text("7")
    press(fill(trees, "Transactions", "<b>tea</b>:0.9, $a$:0.8\n<b>tea</b>:0.9"), "Teach from this table")
    expect(trees.locator(".chip").first).to_contain_text("$a$")
    keys(trees, "Escape", "End")
    says(trees, "Done: 1 frequent itemset")
    choose(trees, "Probabilities", "all 1")
    keys(at_step(trees, 1), "End")
    says(trees, "Done: 3 frequent itemsets")


def test_large_data_gets_the_offer_and_stays_loaded(trees):
    press(press(trees, "My data", "radio"), "Teach from the first transactions")
    assert at_step(trees, 1).evaluate(OVERFLOWING) == []
    press(trees, "Excerpt")
    expect(trees.get_by_text("too much for a lesson")).to_be_visible()


def test_long_names_fit_at_every_step(offline, tmp_path):
    sample = SAMPLES["example-4.4"]
    db = sample.load()
    names = {item: f"{item} Yellow-rumped Warbler (Audubon's)" for item in db.items}
    rainfall = dict(zip(names.values(), db.attributes["Rainfall"], strict=True))
    rows = [{names[item]: probability for item, probability in row.items()} for row in db]
    db = ufim.Database.from_transactions(rows, attributes={"Rainfall": rainfall})
    lessons = [growth_lesson(db, min_count=1), constraint_lesson(db, **sample.keywords, notes=sample.errata)]
    for number, lesson in enumerate(lessons):
        path = tmp_path / f"{number}.html"
        path.write_text(lesson.to_html(), encoding="utf-8")
        assert offline(path).evaluate(OVERFLOWING) == []
