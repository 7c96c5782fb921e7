"""`ufim --host`, on a server of its own."""

import http.client
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.browser.driving import open_page, upload, wait_for_server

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
