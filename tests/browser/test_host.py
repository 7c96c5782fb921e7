"""The explorer under another address, on servers of its own."""

import http.client
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.browser.driving import open_page, upload, wait_for_server

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, 127.0.0.2 may be no address.")


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("host") / "log.txt"
    command = ["-c", "from ufim.cli import main; main()", "--host", "127.0.0.2", "--port", "0", "--no-browser"]
    with log.open("w") as output, subprocess.Popen([sys.executable, *command], stdout=output, stderr=output) as process:
        try:
            yield wait_for_server(process, log)
        finally:
            process.kill()


def test_the_explorer_works_at_that_address(browser, url):
    assert urlsplit(url).hostname == "127.0.0.2"
    with browser.new_context() as context:
        page = upload(open_page(context, f"{url}/data"), "mine.txt", b"a:7")
        assert 'the probability of "a" is "7"' in page.locator(".ufim-error").inner_text()


@pytest.mark.parametrize(("name", "status"), [("127.0.0.2", 101), ("localhost", 101), ("other.invalid", 403)])
def test_only_the_machines_own_names_get_a_session(url, name, status):
    address = urlsplit(url)
    host = f"{name}:{address.port}"
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-WebSocket-Key": "A" * 22 + "==", **upgrade}
    connection.request("GET", "/_stcore/stream", headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_streamlit_run_under_another_name_says_which_setting_to_change(browser, tmp_path):
    with socket.create_server(("127.0.0.2", 0)) as probe:
        port = probe.getsockname()[1]
    log = tmp_path / "log.txt"
    log.write_text(f"http://127.0.0.2:{port}\n")  # Streamlit's greeting is off, as it may ask for an outside address.
    flags = [
        "--server.address=127.0.0.2",
        f"--server.port={port}",
        "--server.headless=1",
        "--logger.hideWelcomeMessage=1",
    ]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", *flags]
    with log.open("a") as output, subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=output) as process:
        try:
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(wait_for_server(process, log))
                assert '"127.0.0.2", which is not in its setting server.allowedHosts' in page.inner_text("body")
        finally:
            process.kill()
