"""The shell's face. Nothing heavy is imported until a command runs, so that `ufim --help` is instant."""

import gc
import os
import signal
import socket
import sys
import threading
import time
from typing import Any

_INTERRUPTED = 130
_SECONDS_TO_TIDY_UP = 0.4


def main() -> None:
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    try:
        from ufim.cli.app import COMMANDS, run

        if sys.argv[1:] and sys.argv[1] in COMMANDS:
            _stop_promptly_on_ctrl_c()
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    gc.freeze()  # spares the interpreter a last search for garbage
    sys.exit(status)


def _silence(stream: Any) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _stop_promptly_on_ctrl_c() -> None:
    """Python only sees a signal between calls into compiled code, so a thread ends the process if one runs long."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)

    def interrupt(*_: Any) -> None:
        _silence(sys.stderr)  # libraries report an interrupt that lands in their callbacks
        raise KeyboardInterrupt

    def watch() -> None:
        with listener, bell:
            while listener.recv(1) != bytes([signal.SIGINT]):
                continue
            time.sleep(_SECONDS_TO_TIDY_UP)
            os._exit(_INTERRUPTED)

    signal.signal(signal.SIGINT, interrupt)
    signal.set_wakeup_fd(bell.fileno())
    threading.Thread(target=watch, daemon=True).start()
