"""Start the explorer's server."""

import contextlib
import errno
import ipaddress
import socket
import threading
import time
import webbrowser
from pathlib import Path

from ufim.model.errors import UfimError

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_EVERY_ADDRESS = ("0.0.0.0", "::")


def launch(port: int | None = None, host: str = LOOPBACK, browser: bool = True, page: str = "start") -> None:
    """Serve the explorer until Ctrl-C. Without a port, take the first free one from 8501."""
    port, address = _free_port(host, _USUAL_PORTS if port is None else [port])
    private = ipaddress.ip_address(address).is_loopback
    own = "localhost" if host in _EVERY_ADDRESS else host
    url = f"http://{f'[{own}]' if ':' in own else own}:{port}" + f"/{page}" * (page != "start")
    print(f"The ufim explorer is at {url}  (Ctrl-C stops it)", flush=True)
    if host in _EVERY_ADDRESS:
        print(f"Others reach it at http://{socket.gethostname()}:{port}, or at this machine's address.", flush=True)
    if not private:
        print("There is no password: anyone who can reach this port can use it.", flush=True)
    if browser:
        threading.Thread(target=_open_when_ready, args=(own, port, url), daemon=True).start()

    from click import Abort
    from streamlit.web.cli import main

    # A class may know this machine by any name. On loopback, only its own names are answered.
    names = ["localhost", LOOPBACK, host] if private else ["*"]
    flags = [f"--server.address={address}", f"--server.port={port}", *(f"--server.allowedHosts={n}" for n in names)]
    # Streamlit's own greeting asks a public service for this machine's outside address.
    quiet = ["--server.headless=true", "--logger.hideWelcomeMessage=true", "--logger.level=warning"]
    with contextlib.suppress(Abort):  # Ctrl-C
        main(["run", str(_app_file()), *flags, *quiet], standalone_mode=False, windows_expand_args=False)


def _app_file() -> Path:
    package = Path(__file__).resolve().parents[2]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _free_port(host: str, ports: range | list[int]) -> tuple[int, str]:
    """The first of these ports that can be listened on, and the host's numeric address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        if not 0 <= port <= 65535:
            raise UfimError(f"A port is a number up to 65535, not {port}.")
        try:
            with socket.create_server((host, port), family=family) as probe:
                return probe.getsockname()[1], probe.getsockname()[0]
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise UfimError(
                    f'"{host}" is not an address of this machine. For all of them, use --host 0.0.0.0.'
                ) from None
    raise UfimError(f"Port {ports[0]} is in use or not allowed. Choose another with --port.")


def _open_when_ready(host: str, port: int, url: str) -> None:
    while True:
        with contextlib.suppress(OSError), socket.create_connection((host, port)):
            break
        time.sleep(0.1)
    webbrowser.open(url)
