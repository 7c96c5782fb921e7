"""What stands above and beside baskets is no item, and a clean file keeps every one of its own."""

import io
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from ufim.formats import Ambiguous, LineError
from ufim.formats.stream import BatchReader

WORDS = [["bread", "whole milk"], ["bread", "eggs", "jam"], ["eggs"], ["jam", "bread"], ["tea", "eggs"], ["jam", "tea"]]
CAPITALS = [[item.title() for item in row] for row in WORDS]
SPACED = [[item.split()[-1] for item in row] for row in WORDS]
LETTERS = [list(row) for row in ("abc", "bd", "a", "cd", "abd", "bc")]
NUMBERS = [row.split() for row in ("1 5 9", "2 5", "1 2 9 12", "5 9", "3", "1 5 12")]
FILES = [(WORDS, ","), (WORDS, ";"), (WORDS, "\t"), (CAPITALS, ","), (SPACED, " ")]
FILES += [(rows, separator) for rows in (LETTERS, NUMBERS) for separator in " ,"]


def text_of(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def padded(rows):
    return [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]


def baskets(text, **options):
    return [set(row) for row in ufim.read(text.encode(), **options)]


def sets(rows):
    return [set(row) for row in rows]


@pytest.mark.parametrize(("rows", "separator"), FILES)
@pytest.mark.parametrize(
    "title",
    [
        "Table 1",
        "Example 3.1: a small shop",
        "What people bought:",
        "basket",
        "Items",
        "Weekly sales, week 3",
        "Till 2 on 2024-01-31",
        "These were bought last week.",
        "Acme report\n",
        "Sales report, March 2024\n",
        "Market basket data\nExported 31.01.2024\n",
        "Receipts\n========",
        "Acme\nItem 1,Item 2,Item 3,Item 4",
    ],
)
def test_a_title_is_skipped_or_asked_about(title, rows, separator):
    assert_is_read_or_asked(f"{title}\n{text_of(rows, separator)}", rows)


def assert_is_read_or_asked(text, rows):
    try:
        assert baskets(text) == sets(rows)
    except Ambiguous as question:
        assert baskets(text, **question.choices[0].options) == sets(rows)


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Acme,,\n,,", WORDS),
        ("corner shop,,\n,,", WORDS),
        ("Acme report,,", WORDS),
        ("Bought at Acme on a rainy day", WORDS),
        ("acme", NUMBERS),
        ("Acme", LETTERS),
    ],
)
def test_a_title_is_known_by_its_contrast(title, rows):
    assert_is_read_or_asked(f"{title}\n{text_of(padded(rows))}", rows)


@pytest.mark.parametrize("title", ["My data", "Table 1", "Visits (synthetic)", "Example 3.1: six visits", "acme\n"])
@pytest.mark.parametrize("lines", ["a:0.9 b:0.5\nb:1\n", "t1 {a:0.9, b:0.5}\nt2 {b:1}\n", "a b:0.9 0.5\nb:1\n"])
def test_a_title_above_probabilities(title, lines):
    assert list(ufim.read(f"{title}\n{lines}".encode())) == [{"a": 0.9, "b": 0.5}, {"b": 1}]


@pytest.mark.parametrize(
    "first", ["a:inf", "a: abc", "Caviar:abc", "data:abc sales:abc", "Caviar:85", "bread:", "bread a"]
)
def test_a_bad_first_line_is_not_passed_over_as_a_title(first):
    with pytest.raises(LineError, match="Line 1:"):
        baskets(f"{first}\na:0.9 bread:0.5\nb:1\na:0.5\n")


def test_a_line_that_may_be_a_title_or_a_basket_is_refused_with_both_ways_out():
    text = "caviar\n\n" + text_of(WORDS)
    with pytest.raises(Ambiguous, match=r'Line 1, "caviar", .*\n.*skip=1\n.*skip=0'):
        baskets(text)
    assert baskets("# " + text) == sets(WORDS)
    assert baskets(text, format="baskets") == sets([["caviar"], *WORDS])
    assert baskets("Table 1\n" + text_of(WORDS), format="baskets")[0] == {"Table 1"}


@pytest.mark.parametrize("rows", [WORDS, CAPITALS, padded(WORDS)])
@pytest.mark.parametrize(
    "first",
    [
        *("caviar", "007", "牛奶", "date", "data cable", "shopping bags", "cream of wild mushroom soup", "item7"),
        *("table salt", "notes"),
    ],
)
def test_a_first_basket_of_rare_items_is_kept(first, rows):
    assert baskets(f"{first}\n{text_of(rows)}") == [set(first.split(",")), *(set(row) - {""} for row in rows)]


@pytest.mark.parametrize(
    "text",
    [
        "999\n" + text_of(NUMBERS, " "),
        "999\n\n" + text_of(NUMBERS, " "),
        "85123A\n" + text_of(NUMBERS, " "),
        "tea\n\n" + text_of(SPACED, " "),
        "caviar\n# a comment\n" + text_of(SPACED, " "),
        ("caviar\n" + text_of(SPACED, " ")).replace("\n", "\n\n"),
        "item1 item2\nitem1 item3\nitem3\n",
        "0 1 2 3\n4 5\n6 7 8\n9 10\n2 11\n",
        "1 2\n2 3\n3 1\n",
        "22423 85123A 71053\n22423 84879 21730\n71053 22752 POST\n",
        "a b z\na c z\na z\na d z\n",
        "25 male smoker\n31 female none\n25 female none\n47 male none\n",
    ],
)
def test_a_clean_file_keeps_every_item(text):
    assert baskets(text) == [set(line.split()) for line in text.splitlines() if line and line[0] != "#"]


LEADING = {
    "row numbers": lambda n: [f"{n + 1}"],
    "an index": lambda n: [f"{n}"],
    "hundreds": lambda n: [f"{1000 + 100 * n}"],
    "a typed list": lambda n: [f"{n + 1}."],
    "order codes": lambda n: [f"ORD-{n * 5 % 7:03}"],
    "dates": lambda n: [f"2024-01-{n // 2 + 1:02}"],
    "short dates": lambda n: [f"1/{n // 2 + 20}/24"],
    "month names": lambda n: [f"{n + 1} Jan 2024"],
    "a twelve-hour clock": lambda n: [f"1/31/2024 {n + 1}:30 PM"],
    "clock times": lambda n: [f"{n + 7}:30"],
    "an index and dates": lambda n: [f"{n}", "2024-01-31"],
}


@pytest.mark.parametrize(("rows", "separator"), FILES)
@pytest.mark.parametrize("kind", LEADING)
def test_leading_columns_are_no_items(kind, rows, separator):
    assert_is_read_or_asked(text_of([LEADING[kind](n) + row for n, row in enumerate(rows)], separator), rows)


def test_leading_dates_cut_batches_however_they_are_spelled():
    db = ufim.read(text_of([f"{n // 3 + 30} Jan 2024", *row] for n, row in enumerate(WORDS)).encode())
    assert db.batches(period="day").names == ["2024-01-30", "2024-01-31"]


@pytest.mark.parametrize("rows", [WORDS, LETTERS])
@pytest.mark.parametrize(
    "options", [{}, {"index": False}, {"header": False}, {"sep": ";", "na_rep": "NaN"}, {"quoting": 1}]
)
def test_what_pandas_exports(rows, options):
    assert baskets(pd.DataFrame(padded(rows)).replace("", None).to_csv(**options)) == sets(rows)


@pytest.mark.parametrize(
    ("header", "before"),
    [
        ("Customer,Item 1,Item 2,Item 3", ["ann"]),
        ("Item(s),Item 1,Item 2,Item 3", ["3"]),
        ("Shop,Till,Product 1,Product 2,Product 3", ["north", "2"]),
        (",V1,V2,V3", ["x"]),
    ],
)
def test_a_header_tells_which_columns_are_no_items(header, before):
    text = f"{header}\n{text_of(before + row for row in padded(WORDS))}"
    assert baskets(text) == sets(WORDS)
    batches = BatchReader(size=3).from_stream(io.BufferedReader(io.BytesIO(text.encode())))
    assert [set(row) for batch in batches for row in batch] == sets(WORDS)


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        (WORDS, lambda n: f"2024-01-{n + 1:02}"),
        (WORDS, lambda n: f"{n + 1}"),
        (WORDS, lambda n: f"{3 * n + 2}.50"),
        (padded(WORDS), lambda n: "north"),
        (padded(WORDS), lambda n: ["cash", "card"][n % 2]),
        (NUMBERS, lambda n: f"{n + 1}"),
    ],
)
def test_a_last_column_without_items_is_refused(rows, last):
    text = text_of([*row, last(n)] for n, row in enumerate(rows))
    with pytest.raises(LineError, match=f'a cell like "{last(5)}".*\\n.*format="baskets"'):
        baskets(text)
    assert last(5) in baskets(text, format="baskets")[5]


@pytest.mark.parametrize("cell", [lambda n: "2024-01-31", lambda n: f"{n}:30"])
def test_a_column_without_items_among_them_is_refused(cell):
    with pytest.raises(LineError, match=f'a cell like "{cell(5)}"'):
        baskets(text_of([row[0], cell(n), *row[1:]] for n, row in enumerate(WORDS)))


@pytest.mark.parametrize("index", [True, False])
def test_numbers_that_pandas_has_given_a_point(index):
    text = pd.DataFrame([dict(enumerate(map(int, row))) for row in NUMBERS]).to_csv(index=index)
    assert "1,5.0,9.0" in text
    assert baskets(text) == sets(NUMBERS)


def test_quoted_ids_and_empty_rows():
    db = ufim.read(b'"1","bread","jam"\n"2","jam",""\n"","",""\n"3","tea","bread"\n')
    assert (list(db.labels), list(map(sorted, db))) == (["1", "2", "3"], [["bread", "jam"], ["jam"], ["bread", "tea"]])


def test_a_wide_table_s_totals():
    table = "id,a,b\nt1,0.9,0.1\nt2,0.8,NA\n"
    assert list(ufim.read(f"{table}Total,1.7,0.1\n".encode())) == [{"a": 0.9, "b": 0.1}, {"a": 0.8}]
    assert len(ufim.read(f"{table}Total,0.3,0.1\n".encode())) == 3


def test_a_header_s_slots_may_come_in_any_order():
    assert baskets("Item 3,Item 2,Item 1\n" + text_of(row[::-1] for row in padded(WORDS))) == sets(WORDS)


def test_a_space_that_does_not_break_is_a_space():
    assert baskets("whole\N{NO-BREAK SPACE}milk,tea\nwhole milk\n") == [{"whole milk", "tea"}, {"whole milk"}]


def test_a_named_column_after_the_items_is_refused():
    with pytest.raises(LineError, match='Line 1: the column "Shop"'):
        baskets("Item 1,Item 2,Item 3,Shop\n" + text_of([*row, "north"] for row in padded(WORDS)))


@settings(max_examples=200)
@given(st.integers(0, 10**6), st.sampled_from([" ", ",", "\t"]), st.sampled_from(["{}", "i{}", "item{}", "thing_{}"]))
def test_random_baskets_read_back(seed, separator, name):
    rng = random.Random(seed)
    items = range(2, rng.choice([8, 30, 1000]))
    order = rng.choice([sorted, list])
    rows = [[name.format(n) for n in order(rng.sample(items, rng.randint(1, 5)))] for _ in range(rng.randint(7, 30))]
    assert baskets(text_of(rows, separator)) == sets(rows)
