"""Keep a prepared download until its visitor has left.

Streamlit gives the file of a deferred download to no session, and so drops it after any two runs by anyone.
"""

from threading import Thread
from types import SimpleNamespace

from streamlit.runtime import Runtime, get_instance
from streamlit.runtime.scriptrunner_utils.script_run_context import SCRIPT_RUN_CONTEXT_ATTR_NAME

MIME = "application/octet-stream"


def keep_download(session: str, button: str, content: bytes, file_name: str) -> None:
    """Streamlit stores a file under a hash of its content, type and name, so this adds a reference and no copy."""
    adding = Thread(target=get_instance().media_file_mgr.add, args=(content, MIME, button, file_name, True))
    # A file belongs to the session of the thread that adds it. The real session lets go of its files on each run.
    setattr(adding, SCRIPT_RUN_CONTEXT_ATTR_NAME, SimpleNamespace(session_id=_owner(session)))
    adding.start()
    adding.join()


def release_downloads(runtime: Runtime, session: str) -> None:
    runtime.media_file_mgr.clear_session_refs(_owner(session))


def _owner(session: str) -> str:
    return f"downloads of {session}"
