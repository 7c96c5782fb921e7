"""The course, from its file and on its page, and the figures that a player saves."""

import io
import shutil
import subprocess
import zipfile
from html import escape
from xml.etree import ElementTree

import pytest

import ufim
from tests.browser.driving import press, settle
from tests.browser.playing import at_step
from tests.browser.test_player import PHONE, PROJECTOR, play  # noqa: F401
from tests.lessons.examples import example
from ufim.lessons.course import CHAPTERS, course_html
from ufim.lessons.growth import growth_lesson

expect = pytest.importorskip("playwright.sync_api").expect


def turn_to(page, number):
    page.get_by_role("navigation", name="Chapters").get_by_role("link").nth(number - 1).click()
    expect(page.locator(".kicker")).to_contain_text(f"Chapter {number}")


@pytest.mark.parametrize("size", [PROJECTOR, PHONE])
def test_every_chapter_plays_offline_and_fits(play, size):  # noqa: F811
    page = play(course_html(), size=size, reduced_motion="reduce")
    for number in range(1, len(CHAPTERS) + 1):
        turn_to(page, number)
        expect(page.locator(".scene")).to_have_count(page.locator(".player").count())
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        page.get_by_role("button", name="Next", exact=True).first.click()
        expect(page.locator(".place").first).to_contain_text("tep 2 of")
    expect(page.reload() and page.locator(".kicker")).to_contain_text("Chapter 9")


def test_keys_scroll_the_prose_and_an_exercise_names_a_mistake(play):  # noqa: F811
    page = play(course_html())
    expect(page.locator(".scene")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("End")
    page.wait_for_function("scrollY > 1000")
    at_step(page, 1)
    exercise = page.locator(".exercise").first
    for given, said in [("3", "as if all were certain"), ("2", "Right")]:
        expect(exercise.locator(".why")).to_be_hidden()
        exercise.get_by_label("Your answer").fill(given)
        page.keyboard.press("Enter")
        expect(exercise.locator(".marking")).to_contain_text(said)
    expect(exercise.locator(".why")).to_be_visible()


@pytest.mark.parametrize("source", ["src", "srcdoc"])
def test_it_works_inside_a_frame(play, tmp_path, source):  # noqa: F811
    (tmp_path / "course.html").write_text(course_html(), encoding="utf-8")
    given = "course.html" if source == "src" else escape(course_html())
    frame = play(
        f'<meta charset="utf-8"><iframe sandbox="allow-scripts" width="900" height="600" {source}="{given}"></iframe>'
    ).frame_locator("iframe")
    frame.locator(".exercise").first.get_by_label("Your answer").fill("2")
    frame.locator(".exercise").first.get_by_role("button", name="Check").click()
    expect(frame.locator(".marking").first).to_contain_text("Right")
    turn_to(frame, 4)
    frame.get_by_role("button", name="t6 has a:0.9").click()
    expect(frame.locator(".player").nth(1)).to_contain_text("UF-tree: 9 nodes")


def test_start_leads_into_the_course_and_the_course_into_the_explorer(visit):
    page = press(visit(), "Begin with chapter 1")
    page.get_by_role("link", name="5. Smaller trees").click()
    page.get_by_text("Chapter 5 ·").wait_for()
    expect(settle(page).locator(".scene")).to_have_count(2)
    assert page.url.endswith("course?chapter=5")
    press(page, "Homework").get_by_label("Students").fill("First Student\nSecond Student")
    with page.expect_download() as saved:
        press(page, "Set the homework").get_by_role("button", name="Save the zip").click()
    assert "keys/Second Student.html" in zipfile.ZipFile(saved.value.path()).namelist() and "Student" not in page.url
    page.keyboard.press("Escape")
    page.get_by_text("Try it on your own data").click()
    expect(page.get_by_role("radio", name="PUF-growth")).to_be_checked()


def figures_of(page):
    with page.expect_download() as saved:
        page.get_by_role("button", name="Figures").click()
    archive = zipfile.ZipFile(io.BytesIO(saved.value.path().read_bytes()))
    return {name: archive.read(name) for name in archive.namelist()}


def test_all_key_steps_are_saved_in_three_formats(play):  # noqa: F811
    files = figures_of(play(example("uf-growth")))
    assert len(files) % 3 == 0 and len(files) > 30 and files["png/041-uf-tree-10-nodes.png"].startswith(b"\x89PNG")
    assert {"support", "2.8", "×3"} <= set(ElementTree.fromstring(files["svg/041-uf-tree-10-nodes.svg"]).itertext())
    assert rb"{\bfseries $\times$3};" in files["tex/041-uf-tree-10-nodes.tex"]


def test_names_stay_text_in_tikz(play, tmp_path):  # noqa: F811
    lesson = growth_lesson(ufim.Database.from_transactions([["\\input{x}", "5% & $_#^~", "é<"]] * 2), min_count=1)
    pictures = b"\n".join(
        content for name, content in figures_of(play(lesson)).items() if name.endswith(".tex")
    ).decode()
    assert r"\textbackslash{}input$\{$x$\}$" in pictures and r"5\% \& \$\_\#" in pictures
    if shutil.which("pdflatex"):
        source = rf"\documentclass{{article}}\usepackage{{tikz,amssymb}}\begin{{document}}{pictures}\end{{document}}"
        (tmp_path / "all.tex").write_text(source, encoding="utf-8")
        subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, check=True, capture_output=True)
