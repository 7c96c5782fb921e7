"""Worked solutions and homework. The keys are read as a marker reads them, and checked against the oracle."""

import html
import re
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

import ufim
from tests import oracle
from tests.lessons.examples import NAMES, example
from ufim.lessons.growth import growth_lesson
from ufim.lessons.handouts.homework import file_stem, homework, students_in
from ufim.lessons.handouts.topics import TOPICS
from ufim.lessons.handouts.worked import worked_solution

CLASS = [f"Student {number}" for number in range(10)]


@cache
def files(topic):
    return {path: content.decode() for path, content in homework(CLASS, topic, seed=3).items()}


def text_of(page):
    return html.unescape(re.sub("<.*?>", " ", page.partition("<body>")[2]))


def marked(topic):
    """For each student: the name, the transactions, and the key's answers."""
    for name in CLASS:
        lines = files(topic)[f"{name}.txt"].splitlines()
        rows = [{cell[0]: float(cell[2:]) for cell in line.split()} for line in lines]
        answers = files(topic)[f"keys/{name}.html"].partition('class="answers"')[2].partition("</table>")[0]
        yield name, rows, dict(re.findall("<td>(.*?)</td><td>(.*?)</td>", answers))


def itemsets(text):
    return {
        frozenset(items.split(", ")): float(support or 0) for items, support in re.findall(r"\{(.*?)\} ?([\d.]*)", text)
    }


def assert_lists(text, expected):
    assert itemsets(text) == pytest.approx({each: float(support) for each, support in expected.items()}, abs=6e-4)


def prefixes(rows, order):
    """A tree has a node for each."""
    paths = [tuple((item, row[item]) for item in order if item in row) for row in rows]
    return [path[: length + 1] for path in paths for length in range(len(path))]


def test_uf_growth_keys_are_right_and_equally_hard():
    sizes, counts = set(), set()
    for _, rows, answers in marked("uf-growth"):
        expected = oracle.mine(rows, min_count=1)
        assert_lists(answers["Frequent itemsets"], expected)
        order = [min(each) for each in expected if len(each) == 1]
        nodes = prefixes(rows, order)
        assert answers["Order"] == ", ".join(order) and int(answers["Nodes"]) == len(set(nodes)) < len(nodes)
        assert max(map(len, expected)) >= 3 and len(oracle.mine(rows, min_count=0.85)) > len(expected)
        assert any(a[:-1] == b[:-1] and a[-1][0] == b[-1][0] for a, b in combinations(set(nodes), 2))
        sizes.add(len(set(nodes)))
        counts.add(len(expected))
    assert max(sizes) - min(sizes) <= 1 and max(counts) - min(counts) <= 1


def test_constraint_keys_are_right():
    for name, rows, answers in marked("constraints"):
        prices = {line[0]: int(line[2:]) for line in files("constraints")[f"{name}-attributes.csv"].splitlines()[1:]}
        bound = int(re.search(r"avg\(price\) <= (\d+)", text_of(files("constraints")[f"{name}.html"]))[1])
        expected = oracle.mine(
            rows, min_count=1, constraints=[("avg", "price", "<=", bound)], attributes={"price": prices}
        )
        assert_lists(answers["Valid frequent itemsets"], expected)
        order = sorted((min(each) for each in oracle.mine(rows, min_count=1, max_len=1)), key=prices.get)
        assert answers["Order R"] == ", ".join(order) and int(answers["Nodes"]) == len(set(prefixes(rows, order[::-1])))


def test_probabilistic_keys_are_right():
    for _, rows, answers in marked("probabilistic"):
        for label, maximal in {"Probabilistic frequent": False, "Maximal": True}.items():
            assert set(itemsets(answers[label])) == set(
                oracle.mine(rows, min_count=2, min_probability=0.5, maximal=maximal)
            )
        label = next(iter(answers))
        masses = oracle.distribution(filter(None, oracle.chances(rows, *itemsets(label))))
        assert list(map(float, answers[label].split(", "))) == pytest.approx(list(map(float, masses)), abs=6e-5)
        assert float(answers["P(support ≥ 2)"]) == pytest.approx(float(sum(masses[2:])), abs=6e-5)
        assert int(answers["Probabilistic support"]) == max(i for i in range(4) if sum(masses[i:]) >= Fraction(1, 2))


def test_stream_keys_are_right():
    for _, rows, answers in marked("streams"):
        assert_lists(answers["Frequent itemsets"], oracle.mine(rows[2:], min_count=1))
        before, after = set(prefixes(rows[:4], "abcd")), set(prefixes(rows[2:], "abcd"))
        told = [int(answers[label]) for label in ("Nodes after batch 2", "Nodes after batch 3", "Dead nodes")]
        assert told == [len(before), len(after), len(before - after)]


@pytest.mark.parametrize("topic", TOPICS)
def test_data_differs_and_depends_only_on_seed_and_name(topic):
    tables = [files(topic)[f"{name}.txt"] for name in CLASS]
    assert len(set(tables)) == len(CLASS) and all(re.fullmatch(r"([a-e]:0\.\d\s)+", each) for each in tables)
    path = f"{CLASS[4]}.txt"
    assert homework([CLASS[4]], topic, 3)[path].decode() == tables[4] != homework([CLASS[4]], topic, 4)[path].decode()
    assert "Answers" not in files(topic)[f"{CLASS[4]}.html"] and "<svg" not in files(topic)[f"{CLASS[4]}.html"]


def test_a_name_is_only_text():
    names = [
        "<b>x</b>",
        "../../x",
        "/x",
        "a/b",
        "a\\b",
        "a_b",
        "..",
        "CON",
        "nul.txt",
        "keys",
        "李 明",
        "é" * 200,
        "x\0",
    ]
    made = homework(names, "probabilistic")
    assert len({path.casefold() for path in made}) == 3 * len(names)
    for path in made:
        assert re.fullmatch(r"(keys/)?[^/\\<>:\0.][^/\\<>:\0]*", path) and len(path.encode()) < 200
    assert {"李 明.html", "keys.html", "a_b.html"} <= set(made) and not {"CON.html", "nul.txt.html"} & set(made)
    page = made[f"{file_stem(names[0])}.html"].decode()
    assert "&lt;b&gt;x&lt;/b&gt;" in page and names[0] not in page


@pytest.mark.parametrize(
    ("text", "topic", "message"),
    [("\n \n", "streams", "0 names"), ("Kim\n kim ", "streams", 'called "Kim"'), ("Kim", "stream", '"streams"')],
)
def test_what_cannot_be_set_is_refused(text, topic, message):
    with pytest.raises(ufim.UfimError, match=message):
        homework(students_in(text), topic)


def test_a_solution_has_the_table_the_tree_each_projection_and_the_result():
    page = worked_solution(example("uf-growth"))
    captions = re.findall("<figcaption>(.*?)<", page)
    assert captions[0] == "Transactions" and captions[-1] == "Frequent itemsets: 9" and "UF-tree: 10 nodes" in captions
    assert [each for each in captions if each.startswith("Prefix")] == [
        f"Prefix paths of {{{each}}}" for each in ("d", "c, d", "c", "b, c", "b")
    ]
    assert "{d}-projected tree" in captions and "{a, c, d}: 0.42 × 0.9 × 3 = 1.134 ≥ 1" in text_of(page)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "timeline"])
def test_every_lesson_has_a_solution_and_a_blank_sheet_without_it(name):
    lesson = example(name)
    solved, blank = worked_solution(lesson), worked_solution(lesson, blank=True)
    assert lesson.frames[-1].sentence in text_of(solved) and "<svg" in solved
    assert 'class="chip' in blank and 'class="space"' in blank
    assert "<svg" not in blank and "<li>" not in blank and lesson.frames[-1].sentence not in text_of(blank)


def test_items_stay_text_on_paper():
    lesson = growth_lesson(ufim.Database.from_transactions([["<i>x", "<i>y"]] * 2), min_count=1)
    assert "<i>" not in worked_solution(lesson) + worked_solution(lesson, blank=True)
