"""Process-wide set-up, for as long as the server runs."""

import gc
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from playground.model.threads import limit_blas_threads
from playground.ui.server import streamlit_adapter
from playground.ui.server.static_files import compress_largest_files

WILDCARD_ADDRESSES = (None, "", "0.0.0.0", "::")


@asynccontextmanager
async def manage_lifespan(app: object) -> AsyncIterator[None]:
    streamlit_adapter.disable_address_lookup()
    streamlit_adapter.disable_nagle_algorithm()
    gc.freeze()  # the libraries' objects are never freed, so collections can skip them
    threading.Thread(target=compress_largest_files, daemon=True).start()
    print(format_banner(), flush=True)
    with limit_blas_threads():
        yield


def format_banner() -> str:
    """Replace Streamlit's banner, which would ask another host for this machine's address."""
    address, port = st.get_option("server.address"), st.get_option("server.port")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    prefix = st.get_option("server.baseUrlPath").strip("/")
    if address in WILDCARD_ADDRESSES:
        hosts = {"on this machine": "localhost", "on the network": socket.gethostname()}
    else:
        hosts = {"at": f"[{address}]" if ":" in address else address}
    return "\n".join(
        f"Open Logistic Playground {where} {scheme}://{host}:{port}/{prefix}"
        for where, host in hosts.items()
    )
