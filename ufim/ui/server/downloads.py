"""Keep a prepared download until its visitor has left.

Streamlit gives the file of a deferred download to no session, and so drops it after any two runs by anyone.
"""

from streamlit.runtime import get_instance

MIME = "application/octet-stream"
_kept: dict[str, set[str]] = {}


def keep_download(session: str, button: str, content: bytes, file_name: str) -> None:
    """Streamlit stores a file under a hash of its content, type and name, so this adds a reference and no copy."""
    place = f"{session} {button}"
    _kept.setdefault(session, set()).add(place)
    get_instance().media_file_mgr.add(content, MIME, place, file_name, is_for_static_download=True)


def release_downloads(session: str) -> None:
    for place in _kept.pop(session, ()):
        get_instance().media_file_mgr.add(b"", MIME, place)
