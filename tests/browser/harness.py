"""A server on loopback and a Chromium to drive it, for the tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.shared_files import ROOT

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
DEFAULT_VIEWPORT = {"width": 1366, "height": 768}
VIEWER_SELECTOR = '[data-testid="viewer"]'


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_up(url, process):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert process.poll() is None, "the server exited"
        try:
            return opener.open(url, timeout=1).close()
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(url)


class Server:
    """A Streamlit process that can be restarted on the same port."""

    def __init__(self, command, cwd, port, prefix, log_path):
        self.port, self.url = port, f"http://127.0.0.1:{port}/{prefix}".rstrip("/")
        self._command, self._cwd, self._log_path = command, cwd, log_path
        self._process = None

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        with self._log_path.open("a") as log:
            self._process = subprocess.Popen(self._command, cwd=self._cwd, stdout=log, stderr=log)
        wait_until_up(f"{self.url}/_stcore/health", self._process)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def read_log(self):
        return self._log_path.read_text()


@contextmanager
def start_server(
    *flags, script=ROOT / "app.py", command=None, cwd=ROOT, prefix="", address="127.0.0.1"
):
    """Yield a running `Server`."""
    port = find_free_port()
    command = [
        *(command or [sys.executable, "-m", "streamlit", "run", script]),
        f"--server.port={port}",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        # With no address, a headless Streamlit would look up this machine's public one.
        *([f"--server.address={address}"] if address else []),
        *([f"--server.baseUrlPath={prefix}"] if prefix else []),
        *flags,
    ]
    with tempfile.TemporaryDirectory() as directory:
        server = Server(command, cwd, port, prefix, Path(directory, "log"))
        try:
            server.start()
            yield server
        finally:
            server.stop()


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        try:
            yield browser
        finally:
            browser.close()


def wait_until_idle(page, timeout=30_000):
    """Wait until no script run is active and every figure is drawn, for 300 ms on end."""
    page.wait_for_function(
        """() => {
          const app = document.querySelector('[data-testid="stApp"]');
          const plots = [...document.querySelectorAll(".pg-plotly")];
          const idle = app?.dataset.testScriptState === "notRunning" && plots.length
            && !plots.some((plot) => plot.hasAttribute("data-pending") && plot.clientWidth);
          if (!idle || !window.idleSince) window.idleSince = performance.now();
          return performance.now() - window.idleSince > 300 && !(window.idleSince = 0);
        }""",
        polling=50,  # polling on animation frames would keep the browser rendering
        timeout=timeout,
    )


def open_url(page, url):
    page.goto(url)
    wait_until_idle(page)
