"""The Data page: how a file was read, and what happens when it cannot be."""

from playwright.sync_api import expect

from tests.browser.driving import choose, download, fill, go_to, press, settle, upload
from tests.browser.test_explorer import paste

FRAMES = b"video,frame,label,score,size\nv1,1,cat,0.9,3\nv1,2,dog,0.8,4\nv2,1,dog,0.9,5\nv2,2,cat,0.7,6\n"
ATTRIBUTES = "Item attributes (optional)"


def facts(page):
    return page.locator(".ufim-facts")


def test_two_readings_are_shown_and_one_is_picked(visit):
    page = upload(visit("data"), "frames.csv", FRAMES)
    question = page.locator(".st-key-not-loaded")
    expect(question).to_contain_text('comes under more than one "video"')
    expect(question).to_contain_text("v1 1  {cat: 0.9}")
    expect(question).to_contain_text("1  {cat: 0.9, dog: 0.9}")
    press(page, "Read it this way")
    expect(facts(page)).to_contain_text("4 transactions")

    choose(page, "Role of column 4", "Other")
    assert download(page, "Save transactions").splitlines()[1] == b"v1 1,cat,1.0,v1,1"
    page.get_by_text("Reading options").click()
    fill(page, "Keep only rows where", "label == 'cat'")
    expect(facts(page)).to_contain_text("2 transactions")
    expect(page.get_by_test_id("stMain")).to_contain_text("Rows left out by “Keep only rows where”: 2.")


def test_the_preview_is_of_the_loaded_file_alone(visit):
    page = upload(visit("data"), "good.csv", b"tid,item\n1,tea\n")
    go_to(go_to(page, "Itemsets"), "Data")
    expect(page.locator(".ufim-column").last).to_contain_text("tea")
    upload(page, "bad.txt", b"a:0.9 b:0.8\nb:7\n")
    expect(page.locator(".ufim-error")).to_contain_text("Line 2")
    expect(page.locator(".ufim-name")).to_have_text(["bad.txt", "good.csv"])
    press(page, "Discard")
    expect(page.locator(".ufim-column").last).to_contain_text("tea")
    press(press(page, "Samples", "tab"), "Load sample")
    expect(page.locator(".ufim-column")).to_have_count(0)


def test_several_files_are_one_database(visit):
    page = visit("data")
    files = [{"name": f"{n}.csv", "mimeType": "text/csv", "buffer": b"invoice,item\n7,a\n8,b\n"} for n in (1, 2)]
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.locator(".ufim-warning")).to_contain_text("occurs in 1.csv and in 2.csv")
    page.get_by_role("button", name="Read it this way").last.click()
    expect(facts(settle(page))).to_contain_text("4 transactions")


def test_each_file_has_its_own_encoding(visit):
    page = upload(visit("data"), "old.txt", "crème:1\n".encode("cp1252"))
    page.get_by_role("combobox", name="Encoding").click()  # not `choose`, whose Escape would empty the box again
    page.get_by_role("option", name="cp1252").click()
    expect(page.locator(".ufim-name")).to_have_text(["old.txt"])
    upload(page, "new.txt", "brûlée:1\n".encode("utf-8-sig"))
    assert "brûlée" in download(page, "Save transactions").decode()


def test_attributes_wait_for_their_transactions(visit):
    page = upload(visit("data"), "species.csv", b"item,mass\nwren,9\n", ATTRIBUTES)
    expect(page.locator(".ufim-note")).to_contain_text("wait for your transactions")
    upload(page, "heard.txt", b"wren:0.5 owl:1\n")
    expect(facts(page)).to_contain_text("1 attribute")


def test_attributes_join_pasted_data_beside_a_refused_file(visit):
    page = press(paste(visit("data"), "a:0.9 b:0.8"), "Upload", "tab")
    upload(page, "bad.txt", b"a:0.9 b:0.8\nb:7\n")
    upload(page, "prices.csv", b"item,price\na,1\n", ATTRIBUTES)
    upload(page, "kinds.csv", b"item,kind\na,tea\n", ATTRIBUTES)
    expect(facts(page)).to_contain_text("2 attributes")
