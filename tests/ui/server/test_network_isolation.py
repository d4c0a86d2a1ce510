"""No documented way to start contacts another host. An audit hook blocks and logs any attempt."""

import sys

import pytest

from tests.browser.harness import start_server
from tests.shared_files import ROOT

# The bind address is replaced, so that the test never listens beyond loopback.
GUARD = """
import runpy, sys
from streamlit.web.server.starlette import starlette_server

def block_other_hosts(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if "127.0.0.1" not in repr(arguments):
            print("BLOCKED", event, flush=True)
            raise OSError("blocked by the test")

sys.addaudithook(block_other_hosts)
starlette_server._get_bind_address = lambda address: "127.0.0.1"
"""
STREAMLIT_RUN = [sys.executable, "-c", f"{GUARD}runpy.run_module('streamlit', run_name='__main__')"]
COMMAND = [sys.executable, "-c", f"{GUARD}from playground.ui.server.cli import main; main()"]


@pytest.mark.parametrize("command", [[*STREAMLIT_RUN, "run", ROOT / "app.py"], COMMAND])
def test_headless_start_on_all_interfaces_contacts_no_host(command):
    with start_server(command=command, address="0.0.0.0") as server:
        assert f"http://localhost:{server.port}/" in server.read_log()
        assert "BLOCKED" not in server.read_log()


def test_guard_detects_the_lookup_in_streamlits_banner():
    command = [*STREAMLIT_RUN, "run", ROOT / "app.py", "--logger.hideWelcomeMessage=false"]
    with start_server(command=command, address="0.0.0.0") as server:
        assert "BLOCKED" in server.read_log()
