"""The Start, Data, Itemsets and Experiments pages, used as a visitor would."""

import csv
import gzip
import io
import json
import random
import shlex
import subprocess
import sys
import time

import pytest

import ufim
from tests import oracle
from tests.browser.driving import (
    PATIENCE_MS,
    choose,
    download,
    edit_first_row,
    fill,
    go_to,
    help_beside,
    press,
    settle,
    upload,
)

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

HEARD = [
    {"wren": 0.9, "robin": 0.8},
    {"wren": 0.5, "robin": 1.0, "owl": 0.7},
    {"owl": 0.6, "robin": 0.4},
    {"wren": 1.0},
]
MASSES = {"wren": 9, "robin": 18, "owl": 420}
DETECTIONS = "start,site,offset,common_name,confidence\n" + "".join(
    f"2024-05-0{1 + row // 2} 06:00:00,s{row % 2},3,{name},{chance}\n"
    for row, heard in enumerate(HEARD)
    for name, chance in heard.items()
)
AWKWARD = ["<b>x</b>", "$a$", "![](http://pictures.invalid/x.png)", "=1+1", ":red[x]", "a,b", "007", "牛奶"]


def paste(page, text):
    press(page, "Paste", "tab")
    fill(page, "Transactions, as text", text)
    return press(page, "Load text")


def lines_of(rows):
    return "\n".join(" ".join(f"{name}:{chance}" for name, chance in row.items()) for row in rows)


def itemsets_of(page):
    press(page, "Download")
    rows = json.loads(download(page, "JSON"))
    page.keyboard.press("Escape")
    return {frozenset(row["items"]): row["expected_support"] for row in rows}


def as_floats(expected):
    return pytest.approx({itemset: float(support) for itemset, support in expected.items()})


@pytest.mark.parametrize("path", ["", "data", "itemsets", "trees", "constraints", "maximal", "streams"])
def test_a_link_opens_any_page_on_a_working_example(visit, path):
    page = visit(path)
    expect(page.get_by_test_id("stTopNavLink")).to_have_count(9)
    expect(page.locator("h1")).to_have_text(path.capitalize() or "Frequent itemsets in uncertain data")
    expect(page.locator(".ufim-error")).to_have_count(0)


def test_the_start_page_reaches_one_expected_support_in_two_ways(visit):
    page = visit()
    expect(page.locator(".ufim-box").filter(has_text="= 1.22")).to_have_count(2)
    fill(page, "Car 1: oil leak", "0,3")
    expect(page.locator(".ufim-box").filter(has_text="= 0.77")).to_have_count(2)
    choose(page, "Itemset", "{oil leak}")
    expect(page.locator(".ufim-box").filter(has_text="= 1.7")).to_have_count(2)
    fill(page, "Car 1: oil leak", 1.5)
    expect(page.get_by_text("A probability is a number from 0 to 1")).to_be_visible()
    for cell in ("Car 3: worn tyres", "Car 2: oil leak"):
        fill(page, cell, 0.125)
    choose(go_to(go_to(page, "Data"), "Start"), "Itemset", "{worn tyres, oil leak}")
    expect(page.locator(".ufim-box").filter(has_text="0.9 × 0.3 + 0.5 × 0.125 + 0.125 × 0.4")).to_be_visible()
    expect(page.locator(".xtick").filter(has_text="support 3")).to_be_visible()


def test_cells_and_attributes_can_be_edited(visit):
    page = press(paste(visit("data"), "a:0.9 b:0.8"), "Transactions", "tab")
    press(edit_first_row(page, 0.25), "Apply changes")
    assert download(page, "Save transactions").splitlines()[1:] == [b"1,a,0.25", b"1,b,0.8"]
    fill(press(page, "Attributes", "tab"), "New attribute", "price")
    press(edit_first_row(page, 12.5), "Apply changes")
    assert download(page, "Save attributes").splitlines() == [b"\xef\xbb\xbfitem,price", b"a,12.5", b"b,"]


def test_from_upload_to_download(visit, tmp_path):
    files = {
        "heard.csv.gz": gzip.compress(DETECTIONS.encode()),
        "species.csv": ("item,mass\n" + "".join(f"{name},{mass}\n" for name, mass in MASSES.items())).encode(),
    }
    page = upload(visit("data"), "heard.csv.gz", files["heard.csv.gz"])
    expect(page.locator(".ufim-warning")).to_contain_text("Say which column")
    choose(page, "Role of column 1", "Transaction")
    choose(page, "Role of column 2", "Transaction")
    upload(page, "species.csv", files["species.csv"], "Item attributes (optional)")
    expect(page.locator(".ufim-facts")).to_contain_text("4 transactions")
    expect(page.locator(".ufim-facts")).to_contain_text("2 attributes")  # the offset is one too

    go_to(page, "Itemsets")
    fill(page, "Minimum count", 0.4)
    assert {len(itemset) for itemset in itemsets_of(page)} == {2}
    choose(page, "Filter by length", "Any length")
    expect(page.get_by_role("spinbutton", name="Share, %")).to_have_value("10")
    fill(page, "Constraint", "avg(mass) <= 220")
    question = {"min_count": 0.4, "constraints": [("avg", "mass", "<=", 220)], "attributes": {"mass": MASSES}}
    expected = oracle.mine(HEARD, **question)
    assert itemsets_of(page) == as_floats(expected)

    press(page, "Python and shell")
    _, *arguments = shlex.split(page.locator("code", has_text="ufim mine").inner_text())
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    shell = [sys.executable, "-c", "from ufim.cli import main; main()", *arguments, "--to", "json"]
    printed = json.loads(subprocess.run(shell, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert [frozenset(row["items"]) for row in printed] == list(expected)
    page.keyboard.press("Escape")

    press(page, "What the uncertainty is worth", "tab")
    cut = [{name: 1 for name, chance in heard.items() if chance >= 0.5} for heard in HEARD]
    invented = set(oracle.mine(cut, **question)) - set(expected)
    expect(page.locator(".ufim-facts").last).to_contain_text(f"{len(invented)} invented")

    choose(page, "Filter by item", "owl")
    assert set(itemsets_of(page)) == {itemset for itemset in expected if "owl" in itemset}
    go_to(go_to(page, "Data"), "Itemsets")
    expect(page.get_by_role("textbox", name="Constraint")).to_have_value("avg(mass) <= 220")


def test_the_doors_show_their_whole_labels(visit):
    clipped = """doors => doors.filter(door => getComputedStyle(door).overflowX != "visible").length"""
    labels = visit().locator(".st-key-doors a :is(span:has(p), div, p)")
    assert labels.count() >= 7 and labels.evaluate_all(clipped) == 0


def test_a_switch_without_a_label_still_has_its_help(visit):
    switch = visit("trees").get_by_role("radio", name="What if")
    expect(help_beside(switch)).to_contain_text("U-Apriori: Generates and counts candidates")


def test_a_departed_visitors_data_is_released(visit, server):
    page = press(go_to(paste(visit("data"), "departing:0.9"), "Streams"), "My data", "radio")
    press(go_to(page, "Trees"), "My data", "radio")
    assert server.holds("departing")
    page.close()
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.holds("departing"):
        assert time.monotonic() < deadline
        time.sleep(1)


def test_visitors_who_mine_at_once_each_get_their_own_answer(visit):
    pages, tables = [], []
    for name in ("apple", "nut"):
        draw = random.Random(name)
        tables.append([{f"{name}{n}": draw.randint(1, 10) / 10 for n in draw.sample(range(7), 4)} for _ in range(40)])
        pages.append(visit("data"))
        expect(pages[-1].locator(".ufim-name")).to_contain_text("Garage")
        go_to(paste(pages[-1], lines_of(tables[-1])), "Itemsets")
    # A click in every page at one moment, as the driver can give only one after another.
    moment = 1000 * time.time() + 500
    for page in pages:
        press_at = "(box, moment) => { setTimeout(() => box.click(), moment - Date.now()) }"
        page.get_by_role("radio", name="Top k").evaluate(press_at, moment)
    for page, rows in zip(pages, tables, strict=True):
        expect(page.locator(".ufim-facts")).to_contain_text("50 itemsets")
        assert itemsets_of(settle(page)) == as_floats(oracle.mine(rows, top=50))


def test_awkward_names_are_plain_text(visit):
    table = io.StringIO()
    rows = [(row, name, 0.9) for row, pair in enumerate(zip(AWKWARD[::2], AWKWARD[1::2], strict=True)) for name in pair]
    csv.writer(table).writerows([("transaction", "item", "probability"), *rows])
    page = upload(visit("data"), "<i>$x$.csv", table.getvalue().encode())
    expect(page.locator(".ufim-name")).to_have_text("<i>$x$.csv")
    go_to(page, "Itemsets")
    expect(page.locator(".ufim-good")).to_contain_text("{![](http://pictures.invalid/x.png), =1+1} is in the result")
    assert set().union(*itemsets_of(page)) == set(AWKWARD)
    for view in ("Matrix", "Network", "Lattice"):
        press(page, view, "tab")
        for name in ("<b>x</b>", "$a$", ":red[x]"):
            expect(page.locator(".stPlotlyChart:visible")).to_contain_text(name)
    for view in ("Summary", "Rules", "What the uncertainty is worth"):
        press(page, view, "tab")
        expect(page.locator(".ufim-error, .katex, [data-testid=stMain] img")).to_have_count(0)


def test_every_kind_of_question(visit):
    page = go_to(paste(visit("data"), lines_of(HEARD)), "Itemsets")
    fill(fill(page, "Minimum count", 1), "Share, %", 0)
    expect(page.get_by_test_id("stToast")).to_contain_text("must be above 0")
    expect(page.get_by_role("spinbutton", name="Share, %")).to_have_value("25")
    for toggle in ("Frequent by probability", "Maximal itemsets only", "Probability columns"):
        page.get_by_text(toggle, exact=True).click()
        settle(page)
    fill(page, "Minimum probability, τ", 0.5)
    choose(page, "Algorithm", "todis-max")
    expect(page.locator(".ufim-facts")).to_contain_text("by todis-max")
    assert itemsets_of(page) == as_floats(oracle.mine(HEARD, min_count=1, min_probability=0.5, maximal=True))
    press(page, "Download")
    assert b"frequent_probability" in download(page, "CSV")
    page.keyboard.press("Escape")

    press(page, "Top k", "radio")
    fill(page, "How many itemsets", 2)
    assert itemsets_of(page) == as_floats(oracle.mine(HEARD, top=2))
    choose(page, "Inspect an itemset", "owl")
    expect(page.locator(".ufim-warning")).to_contain_text("is not among the top 2")


def test_sites_explain_a_pair_away_and_groups_stay_text(visit):
    heard = [("<b>x</b>", "duck coot"), ("$a$", "jay owl"), ("$a$", "")] * 20
    rows = [f"{n},{site},{name}" for n, (site, names) in enumerate(heard) for name in names.split() or ["wind"]]
    page = upload(visit("data"), "sites.csv", "\n".join(["transaction,site,item", *rows]).encode())
    expect(page.locator(".ufim-facts")).to_contain_text("60 transactions")
    press(go_to(page, "Itemsets"), "Groups", "tab")
    for text in ("<b>x</b>", "$a$", "▲ 100%"):
        expect(page.locator(".stPlotlyChart:visible")).to_contain_text(text)
    page.get_by_text("Only what beats chance").click()
    assert set(itemsets_of(press(settle(page), "Table", "tab"))) == {frozenset(["jay", "owl"])}


def test_a_limit_refuses_and_the_page_lives_on(visit):
    page = go_to(paste(visit("data"), " ".join(f"item{n}" for n in range(60))), "Itemsets")
    expect(page.locator(".ufim-error")).to_contain_text("more than 1,000,000 itemsets")
    expect(page.locator(".ufim-error")).to_contain_text("with “Maximal itemsets only”, “Top k” or “Most items”.")
    page.get_by_text("Maximal itemsets only", exact=True).click()
    assert [len(itemset) for itemset in itemsets_of(settle(page))] == [60]


def test_an_experiment_can_be_cancelled_and_run_again(visit):
    page = visit("experiments")
    page.get_by_role("button", name="Run it").click()
    press(page, "Cancel")
    expect(page.locator(".ufim-note")).to_contain_text("Cancelled")
    press(fill(page, "Transactions", 100), "Run it")
    expect(page.locator(".ufim-box")).to_have_count(2)
    assert len(download(page, "Download CSV").splitlines()) == 11


def test_a_downloaded_csv_opens_rightly_in_a_spreadsheet_and_reads_back(visit):
    rows = [{"café": 0.9, "a;=1+1;": 0.8}] * 3
    table = "transaction,item,probability\n" + "".join(f"{n},café,0.9\n{n},a;=1+1;,0.8\n" for n in range(3))
    page = upload(visit("data"), "names.csv", table.encode())
    expect(page.locator(".ufim-facts")).to_contain_text("3 transactions")
    data = download(page, "Save transactions")
    found = download(press(go_to(page, "Itemsets"), "Download"), "CSV")
    assert list(ufim.read(data)) == rows
    for saved in (data, found):
        assert saved.startswith(b"\xef\xbb\xbf") and "café".encode() in saved and b";=" not in saved
