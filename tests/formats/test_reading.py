"""Every shape of file, in the ways that people and spreadsheets write it."""

import gzip
import io
import unicodedata
from datetime import datetime

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from ufim.formats import FORMAT_NAMES, Ambiguous, LineError, limits, recognise

UNCERTAIN = [{"a": 0.9, "b": 0.5}, {"b": 1.0, "c": 0.25}, {"a": 0.5}]
CERTAIN = [{"bread": 1, "whole milk": 1}, {"bread": 1, "eggs": 1, "jam": 1}, {"eggs": 1}]
LONG = "tid,item,prob\n1,a,0.9\n1,b,0.5\n2,b,1\n2,c,0.25\n3,a,0.5\n"

SPELLINGS = [
    ("pairs", "a:0.9 b:0.5\nb:1 c:0.25\na:0.5\n"),
    ("pairs", "b:0.5   a:0.9 \n\n  c:.25\tb:1.0\n \na:5e-1"),
    ("pairs", "# a note\n% another\na(0.9) b(0.5)\nb(1) c(0.25)\n# more\na(0.5)\n"),
    ("pairs", "@CONVERTED_FROM_TEXT\n@ITEM=1=a\n@ITEM=2=b\n@ITEM=3=c\n1(0.9) 2(0.5)\n2(1) 3(0.25)\n1(0.5)\n"),
    ("pairs", "t1 {a:0.9, b:0.5}\nt2 {b:1, c:0.25}\nt3 {a:0.5}\n"),
    ("long", "Transactions\tContents\nt1\t{a: 0.9, b: 0.5}\nt2\t{b: 1, c: 0.25}\nt3\t{a: 0.5}\n"),
    ("pairs", "TID Items\nt1 a:0.9 b:0.5\nt2 b:1 c:0.25\nt3 a:0.5\n"),
    ("pairs", "t1: a:0.9, b:0.5\nt2: b:1, c:0.25\nt3: a:0.5\n"),
    ("pairs", "ann a:0.9 b:0.5\nbob b:1 c:0.25\ncy a:0.5\n"),
    ("pairs", "1\ta(0.9)\tb(0.5)\n2\tb(1)\tc(0.25)\n3\ta(0.5)\n"),
    ("pairs", "2024-01-31 10:00 a:0.9 b:0.5\n2024-01-31 11:00 b:1 c:0.25\n2024-02-01 09:30 a:0.5\n"),
    ("pairs", "a: 0.9 b: 0.5\nb: 1 c: 0.25\na: 0.5\n"),
    ("pairs", "a (0.9) b (0.5)\nb (1) c (0.25)\na (0.5)\n"),
    ("pairs", "a:0,9 b:0,5\nb:1 c:0,25\na:0,5\n"),
    ("pairs", "a:0,9; b:0,5\nb:1; c:0,25\na:0,5\n"),
    ("pairs", "a:90% b:50%\nb:100% c:25%\na:50%\n"),
    ("pairs", "a:0.9, b:0.5\nb:1 c:0.25\na:0.5\n"),
    ("pairs", "a:0.9,b:0.5\nb:1,c:0.25\na:0.5,\n,\n"),
    ("pairs", '"a:0.9","b:0.5"\n"b:1","c:0.25"\n"a:0.5",""\n'),
    ("pairs", '{"a": 0.9, "b": 0.5}\n{"b": 1, "c": 0.25}\n{"a": 0.5}\n'),
    ("pairs", "My data\n\n```\na:0.9 b:0.5\nb:1 c:0.25\na:0.5\n```\n"),
    ("pairs", "a:0.9 b:0.5 c:0\nb:1 c:0.25 c:0.1\na:0.5 a:0.5\n"),
    ("split", "a b:0.9 0.5\nb c:1 0.25\na:0.5\n"),
    ("split", "a b:1.4:0.9 0.5\nb c:1.25:1 0.25\na:0.5:0.5\n"),
    ("split", "1\ta\tb:1.4:0.9\t0.5\n2\tb\tc:1.25:1\t0.25\n3\ta:0.5:0.5\n"),
    ("long", LONG),
    ("long", LONG.replace(",", ";").replace(".", ",")),
    ("long", LONG.replace(",", "\t")),
    ("long", LONG.replace(",", "  ")),
    ("long", LONG.replace(",", ", ")),
    ("long", LONG.replace("\n", ",\n") + ",,,\n,,,\n"),
    ("long", LONG.replace("tid,item,prob", "Invoice No ,PRODUCT,Confidence (0-1)")),
    ("long", LONG.replace("2,b", "\n  \n# a note\n2, b ")),
    ("long", "Export of 1 May,,\nSource,till 2,\n,,\n" + LONG),
    ("long", LONG.replace("3,a", "tid,item,prob\n3,a")),
    ("long", "sep=,\n" + LONG),
    ("long", LONG.partition("\n")[2]),
    ("long", '"image","label","score"\n"x","a","0,9"\n"y","b","100%"\n"x","b","0,5"\n"y","c","0,25"\n"z","a","0,5"\n'),
    ("long", ",tid,item,p\n0,1,a,0.9\n1,1,b,0.5\n2,2,b,1\n3,2,c,0.25\n4,3,a,0.5\n5,3,c,\n"),
    ("long", "order,item,p\n#1,a,0.9\n#1,b,0.5\n#2,b,1\n#2,c,0.25\n#3,a,0.5\n"),
    ("long", 'tid,items\n1,"a:0.9, b:0.5"\n2,"b:1, c:0.25"\n3,a:0.5\n'),
    ("wide", "a b c\n0.9 0.5 0\n0 1 0.25\n0.5 0 0\n"),
    ("wide", "id,a,b,c\nx,0.9,0.5,\ny,,1,0.25\nz,0.5,,\n"),
    ("wide", ",a,b,c\n0,0.9,0.5,NA\n1,NA,1,0.25\n2,0.5,NA,NA\n"),
    ("wide", "a;b;c\n0,9;0,5;0\n0;1;0,25\n0,5;0;0\n;;\n"),
    ("wide", "a,b,c,remarks\n---,---,---,---\n0.9,0.5,0,late\n0,1,0.25,\n0.5,0,0,checked\n"),
    ("wide", "when,a,b,c\n2024-01-01,0.9,0.5,0\n2024-01-01,0,1,0.25\n2024-01-02,0.5,0,0\n"),
]

BASKETS = [
    "bread,whole milk\nbread,eggs,jam\neggs\n",
    "bread, whole milk,\nbread, eggs, jam\neggs,,\n,,\n",
    "bread,NaN,whole milk\nbread,eggs,jam\neggs,NaN,NaN\n",
    "bread;whole milk\nbread;eggs;jam\neggs\n",
    "bread\twhole milk\nbread\teggs\tjam\neggs\n",
    'bread "whole milk"\nbread eggs jam\neggs\n',
    "Item 1,Item 2,Item 3\nbread,whole milk,\nbread,eggs,jam\neggs,,\n",
    "0,1,2\nbread,whole milk,\nbread,eggs,jam\neggs,,\n",
    "1,bread,whole milk\n2,bread,eggs,jam\n3,eggs\n",
    "T100: bread, whole milk\nT200: bread, eggs, jam\nT300: eggs\n",
    "t1 {bread, whole milk}\nt2 {bread, eggs, jam}\nt3 {eggs}\n",
    "['bread', 'whole milk']\n['bread', 'eggs', 'jam']\n['eggs']\n",
    '"bread,whole milk"\n"bread,eggs,jam"\n"eggs"\n',
    'TID,Items\n1,"bread,whole milk"\n2,"bread,eggs,jam"\n3,eggs\n',
    "tid,items\n1,bread,whole milk\n2,bread,eggs,jam\n3,eggs\n",
    "invoice,product\n7,bread\n7,whole milk\n8,bread\n8,eggs\n8,jam\n9,eggs\n",
    "7,bread\n7,whole milk\n8,bread\n8,eggs\n8,jam\n9,eggs\n",
    "bread,whole milk,eggs,jam\nTrue,True,False,False\nTrue,False,True,True\nFalse,False,True,False\n",
]

AWKWARD_NAMES = ["NA", "null", "007", "whole milk", "a,b", "crème", "牛奶", "<b>x</b>", "$a$", "![](x.png)", "=1+1"]


def read(text, **options):
    return ufim.read(text.encode(), **options)


def assert_reads_again(source, db):
    again = ufim.read(source, **db.options)
    assert (list(again), again.options) == (list(db), db.options)


def workbook(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("cover").write(0, 0, "Exported from the till")
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return file.getvalue()


@pytest.mark.parametrize(("shape", "text"), SPELLINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_spelling_gives_the_same_data(shape, text, end):
    data = text.replace("\n", end).encode("utf-8-sig" if end == "\r\n" else "utf-8")
    db = ufim.read(data)
    assert (list(db), db.options["format"], recognise(data).options.format) == (UNCERTAIN, shape, shape)
    assert_reads_again(data, db)


@pytest.mark.parametrize("text", BASKETS)
def test_certain_data(text):
    db = read(text)
    assert list(db) == CERTAIN
    assert_reads_again(text.encode(), db)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 5 9\n2 5\n3 9 \n", [["1", "5", "9"], ["2", "5"], ["3", "9"]]),
        ("1\t5\n2\t5\n3\t9\n", [["1", "5"], ["2", "5"], ["3", "9"]]),
        ("x y\ny x\n", [["x", "y"], ["x", "y"]]),
        ("transaction,item,probability\nb,0.5,1.0\n", [["0.5"]]),
        (
            '[\n{"item": 1.0, "probability": 1.0},\n{"item": 1.0, "p": 1.0}\n]\n',
            [["item", "probability"], ["item", "p"]],
        ),
        ("i1 i2\ni2 i3\n", [["i1", "i2"], ["i2", "i3"]]),
        ("1\t5 9\n2\t5\n", [["5", "9"], ["5"]]),
        ("size:big colour:red\nsize:small\n", [["colour:red", "size:big"], ["size:small"]]),
        ("GO:0008150:0.5 x:y:1\n", [["GO:0008150", "x:y"]]),
        ("date,label\nlabel,tea\ntea,date\n", [["date", "label"], ["label", "tea"], ["date", "tea"]]),
        ("item,score,date\n0.5,1,0\n0,0,1\n", [["item", "score"], ["date"]]),
        ("0,2\n2,0,1\n", [["0", "2"], ["0", "1", "2"]]),
        ("tid,item,p\n0,0,1\n0,1,1\n1,2,0.5\n", [["0", "1"], ["2"]]),
        ('tid, item\n1, "a"\n1, "b, c"\n', [["a", "b, c"]]),
        ('tid, item\n1, "a"\n', [["a"]]),
        ("x^2:0.5 y:1\n", [["x^2", "y"]]),
        ("whole milk:0.5\nbread:1\n", [["whole milk"], ["bread"]]),
        ("10,20,30\n0.5,0,1\n0,0,0\n", [["10", "30"], []]),
        ("time,order,label\n0.5,0,1\n0.2,0.3,0\n", [["label", "time"], ["order", "time"]]),
        ('tid,item\n1,12" pizza\n1,"two\nlines"\n2,7" pie\n', [['12" pizza', "two\nlines"], ['7" pie']]),
        ("tid,item\n01,a\n1,b\n", [["a"], ["b"]]),
    ],
)
def test_what_could_be_misread(text, expected):
    assert [list(row) for row in read(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "tid,item,p\n" + "".join(f'1,"{name}",1\n' for name in AWKWARD_NAMES),
        "\t".join(f"{name}:1" for name in AWKWARD_NAMES),
        " ".join(f'"{name}"(1)' for name in AWKWARD_NAMES),
        ",".join(f'"{name}"' for name in AWKWARD_NAMES),
        "\t".join(AWKWARD_NAMES) + "\n" + "\t".join("1" for _ in AWKWARD_NAMES),
    ],
)
def test_names_are_kept_as_typed(text):
    assert list(read(text)) == [dict.fromkeys(AWKWARD_NAMES, 1)]


@pytest.mark.parametrize("value", ["7", "-0.1", "inf", "abc"])
@pytest.mark.parametrize(
    "template",
    [
        "# note\na:0.5 b:0.5\na:0.5 b:{}\n",
        "a(0.5)\n\nb({}) a(0.5)\n",
        "a b:0.5 0.5\na b:0.5 0.5\na b:0.5 {}\n",
        "tid,item,p\n\n1,b,{}\n2,a,0.5\n",
        "a,b\n0.5,0.5\n0.5,{}\n",
    ],
)
def test_a_bad_probability_is_told_with_its_line(template, value):
    with pytest.raises(LineError, match=f'^Line 3: .*"{value}"'):
        read(template.format(value))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a(0.5) b(0.5)\na(0.5) b(0.", r'Line 2: "b\(0."'),
        ("a(0.5) b(0.5)\na(0.5) b(0.4", r'Line 2: "b\(0.4"'),
        ("a:0.5 b:0.5\na:0.5 b:", 'Line 2: "b:"'),
        ("a:0.5 b:0.5\na:0.5 b", 'Line 2: "b"'),
        ("a:0.5 b:0.5\na:0.5 b:0.", "Line 2: .*cut off"),
        ("t1 {a:0.5}\nt2 {a:0.5, b:0.5", "Line 2: .*closing"),
        ("a b:0.5 0.5\na b:0.5 0.5\na b:0.5", "Line 3: .*2 items and 1 prob"),
        (LONG + "4,a", "Line 7: .*2 cells"),
        (LONG + "4,a,0,5\n", "Line 7: .*4 cells"),
        ('tid,item\n1,a\n2,"b\n3,c\n', "Line 3: a quote"),
        ('tid,item,p\n1,"two\nlines",1\n2,a,9\n', "Line 4: "),
        ("tid,item\n1,a\n,b\n", "Line 3: .*no transaction"),
        ("a:85 b:90\n", "Line 1: .*85%"),
        ("a:abc b:0.5\n", 'Line 1: .*"abc"'),
        ("a,b\n85,90\n70,0\n", "Line 2: .*85%"),
        (LONG + "Total,,3.15\n", 'Line 7: .*"3.15"'),
        ("22-0.9 88-0.5\n22-0.4\n", 'Line 1: "22-0.9".*shapes'),
        ("A B C 0.5\nB C 0.6\n", 'Line 1: "0.5".*shapes'),
        ("A B 0.5\nB C 0.6\n", 'Line 1: "0.5".*shapes'),
        ("ABC(0.6)[0.5]\nBC(0.7)[0.5]\n", "Line 1: .*shapes"),
        ("2\n1\t2\t1 0.9 4 0.7\n2\t1\t2 0.8\n", "Line 2: .*shapes"),
        ("a 0.9, b 0.8\nb 0.5\n", "Line 1: .*shapes"),
        ("0.5,0.1\n0.2,0.9\n", "Line 1: .*shapes"),
        ("0 1 1\n1 0 1\n", "Line 1: .*header"),
        ("a:0.9,b:0.8\n" * 50 + "a:0.9 b:0.8\n", "Line 51: "),
        ("a b\n" * 300 + "a:0.5\n", "Line 301: "),
        ('a,"two\nlines"\nb,c\n', "Line 1: "),
        pytest.param("tid,item,p\n1,a," + "1" * 100_000 + "x", "Line 2: ", id="a huge cell"),
        ("", "no transactions"),
        ("tid,item,p\n", "no transactions"),
        ("a,a\n0.5,1\n", "2 columns are named"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ufim.UfimError, match=message):
        read(text)


def test_the_shape_can_be_overridden():
    assert list(read("0.5 a:1\n", format="baskets")) == [{"0.5": 1, "a:1": 1}]
    assert list(read("1,5\n1,7\n2,5\n", format="long")) == [{"5": 1, "7": 1}, {"5": 1}]
    assert list(read("a\n0.5\n", format="wide")) == [{"a": 0.5}]
    with pytest.raises(ufim.UfimError, match="pairs, split, baskets"):
        read("a", format="sideways")


def test_unclear_columns_are_listed_and_can_be_named():
    text = "start,site,offset,common_name,confidence\n2024-05-01 06:00,A,3,wren,0.5\n2024-05-01 06:00,B,9,wren,0.7\n"
    with pytest.raises(Ambiguous, match="start, site, offset") as caught:
        read(text)
    assert caught.value.choices[0].options == {"transaction": ["start", "site"]}
    seen = recognise(text.encode())
    assert seen.preview.shape == (2, 5) and "transaction=" in str(seen) and seen.options.item == "common_name"
    db = read(text, transaction=["start", "SITE"])
    assert (list(db), db.label(1)) == ([{"wren": 0.5}, {"wren": 0.7}], "2024-05-01 06:00 B")
    with pytest.raises(ufim.UfimError, match='Did you mean "site"'):
        read(text, transaction="sight")


@pytest.mark.parametrize(
    "text",
    [
        "foo,bar,baz\nx,a,0.5\nx,b,0.5\ny,a,0.1\n",
        "foo,bar\n2,15\n2,16\n3,15\n",
        "Kunde,Ware\n" + "ann,brot\nann,milch\nbob,brot\n" * 2,
        "tid,item,shop,weight\n1,a,x,0.5\n1,b,x,0.7\n",
    ],
)
def test_columns_are_not_guessed(text):
    with pytest.raises(Ambiguous):
        read(text)


def test_a_probability_column_can_be_declined():
    assert read(LONG, probability="").transaction(0) == {"a": 1, "b": 1}


def test_notes_account_for_every_line_and_column():
    text = "Till 2\n\ntid,item,p,qty,shop,aisle,size\n# x\n1,a,0.5,1,n,A,2\n1,a,0.4,1,n,A,1\n\n,,,,,,\n"
    text += "2,a,NA,1,s,A,2\n2,A,1,1,s,B,2\n3,b,1,-1,s,B,2\n"
    assert read(text).notes == (
        'Read as a long table, with a row for each item of a transaction. Transaction: "tid"; item: "item"; '
        'probability: "p"; quantity: "qty".',
        'Kept for each transaction: "shop".',
        'Kept for each item, as attributes: "aisle".',
        'Not kept, as they vary within transactions and for an item (see item_columns=): "size".',
        "Lines skipped above the data: 1.",
        "Comment lines skipped: 1.",
        "Empty lines skipped: 1.",
        "Empty rows skipped: 1.",
        "Rows left out for a quantity of 0 or less: 1.",
        "Rows without a probability, read as absent: 1.",
        "Repeats of an item within a transaction, each keeping its highest probability: 1.",
        'Some names look alike but count as different items, such as "A" and "a".',
    )


def test_accents_are_one_name_however_they_are_stored():
    assert read(f"crème:0.5\n{unicodedata.normalize('NFD', 'crème')}:0.5").items == ("crème",)


def test_encodings():
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        data = "a:1\ncrème:0.5\n".encode(encoding)
        assert ufim.read(data, encoding=encoding).items == ("a", "crème")
        with pytest.raises(ufim.UfimError, match="encoding="):
            ufim.read(data)
    with pytest.raises(ufim.UfimError, match="no encoding"):
        read("a", encoding="klingon")


def test_sources(tmp_path):
    (path := tmp_path / "data.gz").write_bytes(gzip.compress(LONG.encode()))
    pl.read_csv(LONG.encode()).write_parquet(parquet := io.BytesIO())
    for source in (path, str(path), io.StringIO(LONG), parquet):
        assert list(ufim.read(source)) == UNCERTAIN
    for damaged in (path.read_bytes()[:-9], parquet.getvalue()[:-9], workbook([["a"]])[:-30]):
        with pytest.raises(ufim.UfimError, match=r"damaged|not a workbook"):
            ufim.read(damaged)
    with pytest.raises(ufim.UfimError, match="No such file"):
        ufim.read(tmp_path / "absent.csv")


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1000)
    pl.DataFrame({"a": [0.5] * 1000}).write_parquet(parquet := io.BytesIO())
    for data in (gzip.compress(b"a b\n" * 1000), workbook([["a"]]), parquet.getvalue()):
        with pytest.raises(ufim.UfimError, match="once unpacked"):
            ufim.read(data)


def test_workbooks():
    day = datetime(2024, 1, 31)
    rows = [["A title"], [], ["TID", "Item", "Prob", "Date"], [1, "007", 0.1234567890123, day], [1, 7, "85%", day]]
    db = ufim.read(workbook(rows))
    assert (list(db), db.batches(period="day").names) == ([{"007": 0.1234567890123, "7": 0.85}], ["2024-01-31"])
    assert 'the largest was read: "Sheet2"' in db.notes[-1]
    with pytest.raises(LineError, match="Line 6"):
        ufim.read(workbook([*rows, [2, "a", 3, day]]))
    assert list(ufim.read(workbook([list(row) for row in CERTAIN]))) == CERTAIN
    assert list(ufim.read(workbook([["a:0.9 b:0.5"], ["b:1 c:0.25"], ["a:0.5"]]))) == UNCERTAIN


def test_a_row_of_na_is_a_transaction():
    assert list(read("a,b\n0.5,NA\n0.1,0.2\nNA,NA\n")) == [{"a": 0.5}, {"a": 0.1, "b": 0.2}, {}]
    assert list(read("tid,a,b\nt1,0.5,NA\nt2,NA,NA\n")) == [{"a": 0.5}, {}]


@pytest.mark.parametrize("gap", ["NA", "NaN", "-", "#N/A"])
@pytest.mark.parametrize("chance", [0.5, 1])
def test_a_wide_table_of_mostly_gaps(gap, chance):
    text = "bread,milk,jam\nx,_,_\n_,x,_\n_,_,x\nx,_,_\n".replace("x", str(chance)).replace("_", gap)
    assert list(read(text)) == [{item: chance} for item in ("bread", "milk", "jam", "bread")]


def test_r_pads_baskets_with_a_bare_na():
    text = '"","V1","V2","V3"\n"1","bread","NA",NA\n"2","jam",NA,NA\n"3","tea","jam","bread"\n'
    assert list(map(sorted, read(text))) == [["NA", "bread"], ["jam"], ["bread", "jam", "tea"]]


def test_the_item_column_may_come_first():
    assert list(read("product,invoice\nbread,1\n,\nmilk,1\n")) == [{"bread": 1, "milk": 1}]


def test_a_table_that_may_be_long_or_wide_is_refused():
    text = "tid,item,score\n1,1,0.5\n2,0,0.7\n"
    with pytest.raises(Ambiguous, match="long or wide"):
        read(text)
    assert list(read(text, format="wide")) == [{"item": 1, "score": 0.5}, {"score": 0.7}]
    assert list(read(text, item="item")) == [{"1": 0.5}, {"0": 0.7}]


FRAGMENTS = [
    *"ab1 \t,;:(){}[]\"'%#@|\\\n\n\n\r\0é",
    "0.5",
    "0,5",
    "t1",
    "nan",
    "tid",
    "item",
    "items",
    "p",
    "2024-01-31",
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join) | st.text(max_size=30),
    st.sampled_from(["", "", "a:0.5 b:1\n", "a(1)\n", "tid,item,p\n", "a,b\n0,1\n"]),
    st.sampled_from([None, None, None, *FORMAT_NAMES]),
)
def test_any_text_gives_data_or_a_plain_error(text, start, shape):
    try:
        db = read(start + text, format=shape)
    except ufim.UfimError as error:
        assert str(error)
    else:
        assert ((db.probabilities > 0) & (db.probabilities <= 1)).all()
        assert all(db.items) and list(db.items) == sorted(set(db.items))
        assert_reads_again((start + text).encode(), db)


def pairs(template, separator):
    return lambda row: separator.join(template.format(*pair) for pair in row.items())


LINE_STYLES = [
    pairs("{}:{}", " "),
    pairs("{}: {}", " "),
    pairs("{}:{}", ","),
    pairs("{}: {}", ", "),
    pairs("{}({})", " "),
    pairs("{}({})", "\t"),
    lambda row: "{" + pairs("{}:{}", ", ")(row) + "}",
    lambda row: " ".join(row) + ":" + " ".join(map(str, row.values())),
    lambda row: " ".join(row) + f":{sum(row.values()):.2f}:" + " ".join(map(str, row.values())),
]
NAME_POOLS = [["1", "2", "3", "10"], list("abcp"), ["i1", "i2", "t1", "x_3"], ["item", "date", "score", "crème"]]
plain_rows = st.sampled_from(NAME_POOLS).flatmap(
    lambda names: st.lists(
        st.dictionaries(st.sampled_from(names), st.sampled_from([0.5, 0.25, 1, 1.0]), min_size=1),
        min_size=1,
        max_size=4,
    )
)


@settings(max_examples=300)
@given(plain_rows, st.sampled_from(LINE_STYLES), st.sampled_from(["", "", "{} ", "t{}\t", "T{}: "]))
def test_small_files_read_back(rows, style, lead):
    assert list(read("".join(f"{lead.format(n)}{style(row)}\n" for n, row in enumerate(rows, 1)))) == rows
