"""The only module that uses Streamlit's private names.

Each function logs a warning and does nothing if its names are missing, so that the site still
starts on a Streamlit that has changed them. The tests check each one.
"""

import gc
import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

# The lazily loaded frontend chunks that a custom component and `st.html` need.
COMPONENT_CHUNK_NAMES = (
    *("BidiComponent", "serialization", "recordbatch", "_arrayReduce"),
    *("Html", "purify.es"),
)


@contextmanager
def tolerate_missing_names(feature: str) -> Iterator[None]:
    try:
        yield
    except (ImportError, AttributeError, TypeError) as error:
        logger.warning("This version of Streamlit does not support %s: %s", feature, error)


def disable_address_lookup() -> None:
    """Stop Streamlit from finding this machine's addresses by way of other hosts.

    It does so for its banner and for a websocket whose origin differs from the `Host` header.
    """
    for name in ("get_external_ip", "get_internal_ip"):
        with tolerate_missing_names(f"disabling {name}"):
            net_util = import_module("streamlit.net_util")
            getattr(net_util, name)
            setattr(net_util, name, lambda: None)


def disable_nagle_algorithm() -> None:
    """Set TCP_NODELAY on the listening socket, or the end of each run is delayed by about 40 ms.

    Streamlit exposes no reference to that socket. Its connections inherit the option.
    """
    for candidate in gc.get_objects():
        if type(candidate) is socket.socket:
            with suppress(OSError):  # it is closed, or not TCP
                candidate.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def release_uploaded_file(uploaded_file: Any) -> None:
    """Free the server's copy of an `UploadedFile`, which Streamlit keeps for the whole session."""
    with tolerate_missing_names("freeing an upload"):
        context = _get_run_context()
        context.uploaded_file_mgr.remove_file(context.session_id, uploaded_file.file_id)


def is_history_navigation() -> bool:
    """Return whether the browser's Back or Forward started the current run."""
    with tolerate_missing_names("detecting Back and Forward"):
        return bool(_get_run_context().is_history_navigation)
    return False


def _get_run_context() -> Any:
    return import_module("streamlit.runtime.scriptrunner").get_script_run_ctx()


def get_frontend_directory() -> Path:
    """Return the directory of Streamlit's index.html and static files. It may not exist."""
    return Path(str(files("streamlit") / "static"))
