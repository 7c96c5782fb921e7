"""The player, from a file and with no network: motion, keys, practice, and what can be read on each screen."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import ufim
from tests.browser.playing import at_step, drag, illegible, keys, says, still
from tests.lessons.examples import NAMES, example, step_of
from ufim.lessons.constrained import constraint_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.stage.lesson import PLAYER_CSS, PLAYER_HTML, PLAYER_JS, Lesson
from ufim.samples import SAMPLES

expect = pytest.importorskip("playwright.sync_api").expect

PROJECTOR, DESKTOP, PHONE = (1366, 657), (1920, 1080), (390, 750)

# Presses a key, holds the motion, and tells where the chosen elements are at some points of it.
SAMPLE_MOTION = """([key, selector]) => {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const animations = document.getAnimations(), end = animations[0].effect.getComputedTiming().endTime;
    const moving = [...document.querySelectorAll(selector)];
    const samples = [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => {
        for (const each of animations) each.currentTime = share * end;
        return moving.map((each) => {
            const { x, y } = each.getBoundingClientRect();
            return [Math.round(x), Math.round(y), getComputedStyle(each).opacity];
        });
    });
    const rates = animations.map((each) => Math.sign(each.playbackRate));
    for (const each of animations) each.finish();
    return { samples, rates: [...new Set(rates)] };
}"""


@pytest.fixture
def play(browser, tmp_path):
    contexts, errors = [], []

    def play(lesson, step=1, size=PROJECTOR, **options):
        path = tmp_path / f"{len(contexts)}.html"
        path.write_text(lesson if isinstance(lesson, str) else lesson.to_html(), encoding="utf-8")
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{path.as_uri()}#step={step}")
        return page if isinstance(lesson, str) else at_step(page, step)

    yield play
    for context in contexts:
        context.close()
    assert not errors


@pytest.mark.parametrize("name", NAMES)
def test_no_text_is_tiny_or_clipped(play, name):
    page = play(example(name))
    for width, height in (PROJECTOR, DESKTOP, PHONE):
        page.set_viewport_size({"width": width, "height": height})
        page.locator(".player").evaluate("(root) => root.player.resize()")
        assert illegible(page, only_key_steps=(width, height) != PROJECTOR) == []


def test_long_names_and_a_large_tree_stay_legible(play):
    db = SAMPLES["example-4.4"].load()
    names = {item: f"{item} Yellow-rumped Warbler (Audubon's)" for item in db.items}
    rainfall = dict(zip(names.values(), db.attributes["Rainfall"], strict=True))
    rows = [{names[item]: probability for item, probability in row.items()} for row in db]
    db = ufim.Database.from_transactions(rows, attributes={"Rainfall": rainfall})
    lesson = constraint_lesson(db, min_count=1, where="sum(Rainfall) >= 100")
    assert illegible(play(lesson), only_key_steps=True) == []
    rows = [{item: (1 + (row * 7 + at * 3) % 9) / 10 for at, item in enumerate("abcd")} for row in range(15)]
    lesson = growth_lesson(ufim.Database.from_transactions(rows), min_count=3)
    page = play(lesson, step_of(lesson, "The tree is complete"))
    drawing = page.locator(".main .drawing")
    before = drawing.bounding_box()
    drag(page, page.locator(".main .body"), -40)
    assert drawing.bounding_box()["x"] == pytest.approx(before["x"] - 40, abs=1)
    keys(page, "0")
    assert drawing.bounding_box()["width"] < before["width"]
    keys(page, "0")
    assert illegible(page, only_key_steps=True) == []


@pytest.mark.parametrize(
    ("name", "words", "moving"),
    [
        ("uf-growth", "t2 begins like", ".copies > div"),
        ("uf-growth", "is a prefix path", ".copies > div"),
        ("uf-growth", "merge into the {d}-projected", ".copies > div"),
        ("acuf-growth", "So the branch is cut", ".earlier .drawing .ghost"),
        ("suf-growth", "the window slides", ".scene:not(.earlier) .window, .earlier [data-key$='batch/1']"),
        ("suf-growth", "dead nodes fall away", ".earlier .drawing .gone"),
    ],
)
def test_things_move_and_back_is_the_same_in_reverse(play, name, words, moving):
    lesson = example(name)
    step = next(at for at, frame in enumerate(lesson.frames, 1) if words in frame.sentence and frame.is_key)
    before = max(at for at, frame in enumerate(lesson.frames[: step - 1], 1) if frame.is_key)
    page = play(lesson, before)
    forwards = page.evaluate(SAMPLE_MOTION, ["ArrowRight", moving])
    backwards = still(at_step(page, step)).evaluate(SAMPLE_MOTION, ["ArrowLeft", moving])
    first, *_, last = forwards["samples"]
    assert first and all(start[:2] != end[:2] for start, end in zip(first, last, strict=True))
    assert (forwards["rates"], backwards["rates"]) == ([1], [-1])
    assert [sorted(each) for each in backwards["samples"]] == [sorted(each) for each in forwards["samples"]]


def test_each_factor_lights_its_source(play):
    page = play(example("uf-growth"), 46)
    says(page, "0.6 × 0.9 × (1 + 2)")
    expect(page.locator(".main rect.tone2 + text")).to_have_text(["×1", "×2"])
    page.locator("mark", has_text="2").hover()
    expect(page.locator(".pointed + text")).to_have_text("×2")


def test_keys_never_queue_and_the_address_follows(play):
    page = play(example("uf-growth"))
    keys(page, "ArrowRight", "ArrowRight")
    at_step(page, 14)
    keys(page, "e", *["ArrowRight"] * 9, "ArrowLeft")
    assert page.locator(".scene").count() <= 2
    page.wait_for_url("**/*#step=22")
    page.evaluate("location.hash = 'step=999'")
    says(page, "Done: 9 frequent")
    keys(page, "Home")
    page.get_by_label("Jump to").focus()
    keys(page, "ArrowDown", "ArrowDown", "ArrowDown")
    says(page, "Transaction t2 goes into the tree")
    page.get_by_label("Speed").select_option("12")
    keys(page, "e", " ")
    says(page, "Done: 9 frequent")


def test_reduced_motion_is_respected(play):
    page = play(example("uf-growth"), 14, reduced_motion="reduce")
    keys(page, "ArrowRight")
    assert at_step(page, 20).evaluate("document.getAnimations().length") == 0


def test_present_leaves_the_picture_and_its_caption(play):
    page = play(example("uf-growth"), 45)
    page.get_by_role("button", name="Present").click()
    page.wait_for_function("document.fullscreenElement")
    page.mouse.move(300, 300)
    keys(page, "ArrowRight")
    assert still(at_step(page, 46)).locator(".player").bounding_box()["height"] == page.evaluate("innerHeight")
    expect(page.locator("aside")).to_be_hidden()
    expect(page.locator(".bar")).to_have_css("opacity", "0")
    keys(page, "p")
    page.get_by_role("button", name="Pseudocode").click()
    expect(page.locator(".code")).to_be_hidden()


def test_a_phone_shows_one_picture_and_takes_a_swipe(play):
    page = play(example("uf-growth"), 45, PHONE, has_touch=True)
    expect(page.locator("section:visible")).to_have_count(1)
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [300]), ("Move", [220]), ("Move", [120]), ("End", [])):
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": 400} for x in points]}
        )
    still(at_step(page, 46)).get_by_role("button", name="Next picture").click()
    expect(page.locator("section:visible")).to_contain_text("Where we are")


def test_practice_takes_numbers_clicks_and_choices_and_names_the_mistake(play):
    page = play(example("uf-growth"))
    page.get_by_role("button", name="Practice").click()
    keys(page, "ArrowRight", "3", "Enter")
    says(page, "✓ Right. The first scan")
    page.get_by_label("Jump to").select_option(label="Insert t6")
    keys(page, "ArrowRight")
    page.locator('[data-key="tree/node/0/a"]').click()
    says(page, "✗ That node becomes its sibling. Below the root")
    page.evaluate("location.hash = 'step=44'")
    keys(at_step(page, 44), "ArrowRight")
    for node in ("0/a", "0/b", "0/c", "1/c"):
        page.locator(f'[data-key="tree/node/{node}"]').press("Enter")
    page.get_by_role("button", name="Check").click()
    says(page, "✓ Right.")
    keys(page, "ArrowRight", *"3.24", "Enter")
    says(page, "✗ You took the count of the ancestor a.")
    expect(page.locator(".place")).to_contain_text("2 of 4 right")
    page = play(example("acuf-growth"), 12)
    page.get_by_role("button", name="Practice").click()
    keys(page, "ArrowRight", "1")
    says(page, "✓ Right. max(Price) < 60 is anti-monotone")


def test_a_picture_is_saved_with_its_header_table(play):
    page, saved = play(example("uf-growth"), 44), {}
    for format in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=format).click()
        saved[download.value.suggested_filename] = download.value.path().read_bytes()
    assert {"×3", "support", "2.8"} <= set(ElementTree.fromstring(saved["global-tree-step-44.svg"]).itertext())
    assert saved["global-tree-step-44.png"].startswith(b"\x89PNG")


def test_several_players_share_a_page_and_frames_can_arrive_live(play):
    frames = [replace(frame, stop="") for frame in example("timeline").frames]
    data = [example("u-apriori").payload | {"address": "a"}]
    data += [Lesson("Live", frames[at : at + 2]).payload | {"place": "live"} for at in range(2)]
    page = play(
        f'<!doctype html><meta charset="utf-8"><style>{PLAYER_CSS}</style><div id="a">{PLAYER_HTML}</div>'
        f'<div id="b">{PLAYER_HTML}</div><script type="module">{PLAYER_JS}\nconst data = {json.dumps(data)};'
        "window.put = (parentElement, at) => mount({ parentElement, data: data[at] }); put(a, 0); put(b, 1);</script>"
    )
    expect(page.locator("#b .place")).to_have_text("Step 1 of 2")
    keys(page, "ArrowRight")
    page.locator("#b .sentence").click()
    keys(page, "ArrowRight")
    expect(page.locator("#b .place")).to_have_text("Step 2 of 2")
    page.evaluate("void put(b, 2)")
    expect(page.locator("#b .sentence")).to_contain_text("Batch 3")
    expect(page.locator("#a .place")).to_have_text("Step 2 of 43")
    page.wait_for_url("**/*a=2")
