"""Do in a page what a visitor does, and wait for the page to answer."""

import re
import socket
import time

PATIENCE_MS = 90_000  # The first run may have to compile the engine.

# Resolves once no script has run, and nothing has been loading, for a quarter of a second.
_SETTLED = """() => new Promise(resolve => {
    let since = performance.now();
    const timer = setInterval(() => {
        const idle = document.querySelector('[data-test-script-state="notRunning"] [data-testid="stElementContainer"]');
        if (!idle || document.querySelector('[data-testid="stSkeleton"]')) since = performance.now();
        if (performance.now() - since > 250) { clearInterval(timer); resolve(true); }
    }, 10);
})"""


def wait_for_server(process, log):
    """The address that a starting server prints in its log, once it answers there."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        if printed := re.search(r"http://([\d.]+):(\d+)", log.read_text()):
            with socket.socket() as probe:
                if probe.connect_ex((printed[1], int(printed[2]))) == 0:
                    return printed[0]
        time.sleep(0.1)
    raise AssertionError(f"The server did not start:\n{log.read_text()}")


def open_page(context, url):
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(url)
    return settle(page)


def settle(page):
    page.wait_for_function(_SETTLED)
    return page


def go_to(page, title):
    """Switch to another page, as the same visitor."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    return settle(page)


def fill(page, label, value):
    box = page.get_by_label(label, exact=True).and_(page.locator("input, textarea"))
    box.fill(str(value))
    box.blur()
    return settle(page)


def choose(page, label, option):
    """Pick from a select box or a multiselect."""
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")
    return settle(page)


def press(page, name, role="button"):
    """Click a button, or something else by its role: a `tab`, or the `radio` of a segmented control."""
    page.get_by_role(role, name=name).first.click()
    return settle(page)


def help_beside(control):
    """What the ? after a control without a label says."""
    control.locator("xpath=following::*[@data-testid='stTooltipIcon'][1]").hover()
    return control.page.get_by_test_id("stTooltipContent")


def upload(page, name, content, label="Transactions"):
    box = page.get_by_test_id("stFileUploader").filter(has=page.get_by_text(label, exact=True))
    with page.expect_response(lambda response: "upload_file" in response.url and response.request.method == "PUT"):
        box.locator("input").set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    if label == "Transactions":  # that box is emptied once the page has taken its files
        box.get_by_text("per file").wait_for()
    return settle(page)


def download(page, name):
    """The bytes that a download button gives."""
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path().read_bytes()


def edit_first_row(page, value):
    """Type into the last cell of the first row of the editable table on show. A table is a canvas, with no roles."""
    table = page.locator("[data-testid=stDataFrame]:visible").last
    table.locator(".dvn-scroller").click(position={"x": table.bounding_box()["width"] - 60, "y": 48})
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")
    page.locator("#portal input").fill(str(value))
    page.keyboard.press("Enter")
    page.wait_for_timeout(500)  # The table holds edits back for a moment.
    return settle(page)
