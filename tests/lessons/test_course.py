"""The chapters' text: that it is whole, and that what it claims of its numbers still holds."""

import html
import json
import re
from fractions import Fraction

import pytest

from tests import oracle
from ufim.lessons.course import CHAPTERS, chapter_payload, course_html
from ufim.lessons.course.facts import data
from ufim.lessons.streams.pointer import pointer_lesson
from ufim.lessons.worlds import worlds_lesson

NUMBERS = range(1, len(CHAPTERS) + 1)


def prose(number):
    return " ".join(html.unescape(re.sub("<.*?>", " ", chapter_payload(number)["html"])).split())


def questions(number):
    return [
        json.loads(html.unescape(each)) for each in re.findall('data-question="(.*?)"', chapter_payload(number)["html"])
    ]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_chapter_opens_with_a_question_plays_and_ends_with_exercises(number):
    chapter = chapter_payload(number)
    assert re.match(r"<h1>[^<]*\?</h1>", chapter["html"]) and chapter["players"]
    assert not re.search(r"[$\\|]|\*\*|\d\.\d{6}|None|&lt;/", prose(number))
    assert len(questions(number)) == 3
    for question in questions(number):
        assert question["answer"] in question["choices"] if question["choices"] else question["answer"] > 0
        assert all(wrong != pytest.approx(question["answer"], abs=0.006) for wrong, _ in question["mistakes"])


def test_the_numeric_answers():
    answers = [each["answer"] for number in NUMBERS for each in questions(number) if not each["choices"]]
    assert answers == pytest.approx([2, 1.1, 1.01, 4950, 2, 1, 1.01, 2, 0.42, 0.42, 0.56, 1, 9, 2.2, 3])


@pytest.mark.parametrize(
    ("term", "first"),
    [("minsup", 1), ("lattice", 2), ("header table", 3), ("prefix path", 3), ("UF-tree", 4), ("succinct", 6), ("λ", 7)],
)
def test_no_chapter_uses_a_term_before_the_one_that_defines_it(term, first):
    assert next(number for number in NUMBERS if term in prose(number)) == first


def test_the_comparisons_that_the_prose_draws():
    assert "Naive 30 31 15" in prose(6) and "ACUF-growth 9 16 5" in prose(6)
    computed = dict(re.findall(r"(\S+) (\d+) \{A, E\}", prose(8)))
    assert min(computed.keys() - {"APMFIM"}, key=lambda name: int(computed[name])) == "TODIS-MAX"
    assert "UF-streaming misses {a, e}." in prose(9)


def test_the_file_is_small_and_whole():
    page = course_html("https://class.example/</script>")
    assert len(page.encode()) < 1_000_000 and page.count("</script>") == 1
    assert not re.search(r"(src|href)=\\?\"http", page)


def test_the_mean_of_the_worlds_closes_on_the_expected_support():
    db = data("a:0.9 b:0.8", "a:0.5 b", "b:0.4")
    *_, settled, exact = worlds_lesson(db, "ab").frames
    assert sum(oracle.chances(list(db), "ab")) == Fraction("1.22") and exact.arithmetic_text.endswith("= 1.22")
    assert float(settled.arithmetic.removeprefix("mean: ")) == pytest.approx(1.22, abs=0.05)


def test_a_slide_moves_the_window_and_no_pointer():
    frames = pointer_lesson([data("a", "b"), data("a"), data("a")], window=2).frames
    before, slid, filled = ({each.key: each.x for each in frame.main.body.shapes} for frame in frames[1:])
    assert {key for key in before if before[key] != slid[key]} == {"pointer/window", "pointer/name"}
    assert filled["pointer/a/1.0/pointer"] > slid["pointer/a/1.0/pointer"] and "b:1 is behind" in frames[-1].sentence
