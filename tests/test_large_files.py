"""Files of many blocks, made by shrinking the blocks. Whatever falls on a border must read as it does elsewhere."""

import csv
import io
import os
import threading

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from ufim.formats import LineError, grids, pieces, tidy_tokens
from ufim.formats.places import Places
from ufim.model import cells, keys
from ufim.model.parallel import mapped
from ufim.model.series import numbers


@pytest.fixture(autouse=True, scope="module")
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ufim.formats.text.BLOCK_BYTES", 61)
        patch.setattr("ufim.formats.head.HEAD_LINES", 8)
        patch.setattr("ufim.formats.numerals._CACHED_BYTES", 7)
        patch.setattr("ufim.formats.lines._LISTS_AT_ONCE", 3)
        patch.setattr("ufim.model.parallel.ROWS_AT_ONCE", 16)
        patch.setattr("ufim.model.cells._CELLS_PER_STRETCH", 8)
        yield


def labels(db):
    return [db.label(row) for row in range(len(db))]


NUMBERS = st.integers(0, 9).map(str)
NAMES = NUMBERS | st.sampled_from(["007", "07", "+7", "-7", "7.0", "1" * 25, "crème", "牛奶", "a,b", 'x"\n' * 30 + "y"])
CHANCES = st.sampled_from([0, 0.05, 0.5, 1])


@settings(max_examples=60)
@given(
    numbered=st.lists(st.tuples(NUMBERS, NUMBERS, CHANCES), min_size=12, max_size=40),
    named=st.lists(st.tuples(NAMES, NAMES, CHANCES) | st.just(()), max_size=12),
    in_order=st.booleans(),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from([None, "utf-16"]),
)
def test_a_long_table(numbered, named, in_order, ending, quoting, encoding):
    rows = (sorted(numbered) if in_order else numbered) + named + numbered[:3]
    file = io.StringIO()
    csv.writer(file, lineterminator="\n", quoting=quoting).writerows([("tid", "item", "probability"), *rows])
    text = file.getvalue()
    expected = {}
    for name, item, chance in filter(None, rows):
        if chance > expected.setdefault(name, {}).get(item, 0):
            expected[name][item] = chance

    def read(text):
        return ufim.read(text.replace("\n", ending).encode(encoding or "utf-8"), encoding=encoding)

    db = read(text)
    assert list(zip(labels(db), db, strict=True)) == list(expected.items())
    assert db.items == tuple(sorted({row[1] for row in rows if row}))
    for bad in ("1,2,7\n", "1,2\n", '1,"2,1\n', ",2,1\n"):
        with pytest.raises(LineError, match=f"Line {text.count(chr(10)) + 1}:"):
            read(text + bad + "3,4,0.5\n")


def test_lines_join_up():
    text = "".join(f"t{n} é{n % 7}:0.5 {n}:1\n\n" for n in range(100)) + "@ITEM=99=last\n"
    assert list(ufim.read(text.encode())) == [{f"é{n % 7}": 0.5, str(n).replace("99", "last"): 1} for n in range(100)]
    for bad, problem in ((b"t100 a:2\n", "not a number from 0 to 1"), (b"t100 \xe9:1\n", "not UTF-8")):
        with pytest.raises(LineError, match=f"Line 202: .*{problem}"):
            ufim.read(text.encode() + bad)


@pytest.mark.parametrize("odd", ["# note\n", ",,\n", "-,-,-\n", "tid,item,p\n", "1,1,0%\n"])
def test_an_odd_row_changes_nothing(odd):
    rows = [f"{n * 7 % 30},{n % 11},0.{n}\n" for n in range(1, 100)]
    shares = []
    plain = ufim.read("".join(["tid,item,p\n", *rows]).encode())
    db = ufim.read(
        "".join(["tid,item,p\n", *rows[:50], odd, *rows[50:]]).encode(), progress=lambda *at: shares.append(at[0])
    )
    assert (list(db), db.items, labels(db)) == (list(plain), plain.items, labels(plain))
    assert shares == sorted(shares)
    assert len(set(shares)) > 10


def outcome(text):
    try:
        db = ufim.read(text.encode())
    except ufim.UfimError as error:
        return str(error)
    return list(db), db.items, labels(db), db.notes


ODD_ROWS = ["", "  ", "# note", '# "a",b;c,d;e,f', "tid,item,p", ",,", " , , ", "-,-,-", "1,2", "1,2,0.5,", "1,2,0.5,6"]
ODD_NAMES = ["007", "+7", "x", " 3", '"a,b"', '"x\n\n# y"', '12" pizza', '"a""b"', ' "p, q"', '""', "", '"', "9" * 12]
ODD_CHANCES = ["", "NA", "n/a", "85%", '"0,5"', "0.5 ", "-", "TRUE", "1e-2", "015", "abc", "nan"]
ODD_CELLS = st.tuples(*map(st.sampled_from, (["4", *ODD_NAMES], ["5", *ODD_NAMES], ["0.5", *ODD_CHANCES])))


@settings(max_examples=250)
@given(
    odd=st.lists(st.sampled_from(ODD_ROWS) | ODD_CELLS.map(",".join), min_size=1, max_size=3),
    separator=st.sampled_from([",", ";", ", ", " ", "   "]),
    ending=st.sampled_from(["\n", "\r\n", "\r\r\n"]),
    block_bytes=st.sampled_from([61, 1 << 20]),
)
def test_odd_rows_read_in_bulk_as_one_by_one(odd, separator, ending, block_bytes):
    plain = [f"{n // 3},{n % 7},0.{n}" for n in range(1, 30)]
    text = "\n".join(["tid,item,p", *plain, *odd, *plain[:2], ""]).replace(",", separator).replace("\n", ending)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ufim.formats.text.BLOCK_BYTES", block_bytes)
        found = outcome(text)
        patch.setattr(pieces, "regular_rows", lambda *_: None)
        assert found == outcome(text)


@settings(max_examples=250)
@given(
    odd=st.tuples(st.sampled_from(["5", "07", "a b", *ODD_NAMES]), st.sampled_from(["0.5", *ODD_CHANCES])),
    name=st.sampled_from(["{}", "i{}", '"i {}"']),
    token=st.sampled_from(["{}:{}", "{}: {}", "{}({})", "{} ({})", "{}"]),
    separator=st.sampled_from([" ", "  ", "\t", ", ", ";"]),
)
def test_odd_tokens_read_in_bulk_as_one_by_one(odd, name, token, separator):
    rows = [[(name.format(n), "0.5"), (name.format(n + 1), "25%")] for n in range(30)]
    rows.insert(28, [rows[0][0], odd])
    text = "".join(separator.join(token.format(*cell) for cell in row) + "\n" for row in rows)
    with pytest.MonkeyPatch.context() as patch:
        found = outcome(text)
        patch.setattr(tidy_tokens, "_rows", lambda *_, **__: None)
        assert found == outcome(text)


@pytest.mark.parametrize("odd", ["# note", "", "tid,item,p", "1,x,85%", '1,"x\ny",1', '1,12" pizza,1', '1, "a, b",1'])
def test_only_odd_rows_reach_python(odd, monkeypatch):
    monkeypatch.setattr("ufim.formats.text.BLOCK_BYTES", 2000)
    rows, seen = grids.Grid.rows, []
    monkeypatch.setattr(grids.Grid, "rows", lambda *given: (seen.append(row) or row for row in rows(*given)))
    text = "tid,item,p\n" + "".join(f"{n},a,0.5\n{n},b,0.5\n{n},c,0.5\n{odd}\n" for n in range(2000))
    assert len(ufim.read(text.encode())) == 2000
    assert len(seen) <= 400  # the sample that settles the columns


@pytest.mark.parametrize("words", [("True", "False"), ("TRUE", "FALSE"), ("yes", "no")])
def test_a_wide_table_of_words(words):
    text = "a,b\n" + f"{words[0]},{words[1]}\n" * 300 + f"0.5,{words[0]}\n"
    assert list(ufim.read(text.encode())) == [{"a": 1}] * 300 + [{"a": 0.5, "b": 1}]


@pytest.mark.parametrize(
    ("text", "again", "expected"),
    [
        (",tid,item,p\n0,1,a,0.5\n1,1,b,1\n", ",tid,item,p\n0,2,a,1\n", [{"a": 0.5, "b": 1}, {"a": 1}]),
        ("a,b\n0.5,\n,\n,1\n", "a,b\n1,\n", [{"a": 0.5}, {}, {"b": 1}, {"a": 1}]),
        ("tid,a,b\n1,0.5,0\n", " , , \n2,0,1\n", [{"a": 0.5}, {"b": 1}]),
    ],
)
def test_a_second_header_or_a_row_of_spaces_is_no_transaction(text, again, expected):
    assert list(ufim.read((text + again).encode())) == expected


@pytest.mark.parametrize("space", [" ", "\t", "\xa0", "\u2003", "\u3000"])
@pytest.mark.parametrize("odd", ["-,-", "tid,item"])
def test_an_idle_row_may_start_with_any_space(space, odd, monkeypatch):
    monkeypatch.setattr("ufim.formats.text.BLOCK_BYTES", 1 << 20)
    text = "tid,item\n" + "".join(f"t{n},a\nt{n},b\n" for n in range(600))
    assert outcome(f"{text}{space}{odd}\nz,a\n") == outcome(f"{text}z,a\n")


def test_an_empty_line_in_a_table_of_one_column_is_no_transaction():
    assert list(ufim.read(b"a\n0.5\n\n1\n", format="wide")) == [{"a": 0.5}, {"a": 1}]


@given(size=st.sampled_from([1, 63, 64, 65, 128, 200]), data=st.data())
def test_places_agree_with_sets(size, data):
    one, other = (data.draw(st.sets(st.integers(0, size - 1))) for _ in range(2))
    first, second = (Places.of(np.isin(np.arange(size), list(each))) for each in (one, other))
    counts = [sum(place < at for place in one) for at in range(size + 1)]
    for found, expected in [
        (first & second, one & other),
        (first | second, one | other),
        (first - second, one - other),
        (first.after(and_start=True), {0, *(place + 1 for place in one)} - {size}),
        (first.before(), {place - 1 for place in one} - {-1}),
        (first.odd_so_far(), {at for at in range(size) if counts[at + 1] % 2}),
    ]:
        assert (found.indices().tolist(), len(found), bool(found)) == (sorted(expected), len(expected), bool(expected))
    assert first.count_before(np.arange(size + 1)).tolist() == counts
    assert first.has(np.arange(size)).tolist() == [at in one for at in range(size)]


def test_a_mistake_in_a_listed_transaction_has_its_line():
    text = "tid,items\n" + "".join(f"{n},a:0.5 b:1\n" for n in range(20))
    assert list(ufim.read(text.encode())) == [{"a": 0.5, "b": 1}] * 20
    with pytest.raises(LineError, match="Line 22: the probability"):
        ufim.read(f"{text}20,a:2\n".encode())


def test_percentages_equal_their_quotients():
    text = "tid,item,p\n" + "".join(f"{n},a,{n / 10}%\n" for n in range(1, 300)) + "300,a,0.5\n"
    assert ufim.read(text.encode()).probabilities.tolist() == [*(n / 10 / 100 for n in range(1, 300)), 0.5]


@pytest.mark.parametrize("copies", [1, 100])
def test_odd_numbers_read_alike_among_few_and_many(copies):
    texts = ["0.5", " 0.25 ", "0,75", "5 %", "yes", "", None, "n/a", "abc"] * copies
    expected = [0.5, 0.25, 0.75, 0.05, 1, np.nan, np.nan, np.nan, np.inf] * copies
    assert np.array_equal(numbers(pl.Series(texts)), expected, equal_nan=True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_path_that_can_be_read_only_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["a:0.5\n" * 40], daemon=True).start()
    assert list(ufim.read(pipe)) == [{"a": 0.5}] * 40


def test_abandoned_work_is_not_waited_for():
    release, finished = threading.Event(), []
    results = mapped(lambda job: job and finished.append(release.wait(20)), range(2))
    next(results)
    results.close()
    assert not finished
    release.set()


def test_keys_whose_hashes_collide_stay_apart(monkeypatch):
    hash_rows = pl.DataFrame.hash_rows
    monkeypatch.setattr(pl.DataFrame, "hash_rows", lambda frame, seed: hash_rows(frame, seed) * min(seed, 1))
    rows, heads = keys.transactions_of(pl.DataFrame({"id": list("babca")}))
    assert (rows.tolist(), heads["id"].to_list()) == ([0, 1, 0, 2, 1], ["b", "a", "c"])


def test_many_keys_are_numbered_by_first_appearance():
    ids = np.random.default_rng(0).integers(-(2**63), 2**63, 700).repeat(2)[np.random.default_rng(1).permutation(1400)]
    rows, heads = keys.transactions_of(pl.DataFrame({"id": ids}))
    assert heads["id"].to_list() == list(dict.fromkeys(ids.tolist()))
    assert (heads["id"].to_numpy()[rows] == ids).all()


@pytest.mark.parametrize("bits", [20, 62])
def test_keys_of_any_width_are_sorted(bits):
    unsorted = np.random.default_rng(0).integers(0, 2**bits, 1000)
    order = cells._sort_nearly_sorted(result := unsorted.copy(), bits)
    assert result.tolist() == unsorted[order].tolist() == sorted(unsorted)
