"""A smoke test in a stock Firefox, over WebDriver BiDi. Set FIREFOX to its command to run it."""

import json
import os
import subprocess
import time

import pytest
from websockets.sync.client import connect

import playground as pg
from playground.data.split_dataset import SplitDataset
from tests import oracles
from tests.browser.harness import DEFAULT_VIEWPORT, find_free_port
from tests.ui.helpers import encode_csv

pytestmark = pytest.mark.skipif("FIREFOX" not in os.environ, reason="FIREFOX is not set")

VIEWER = "document.querySelector('[data-testid=viewer]')"
IS_READY = f"{VIEWER}?.dataset.ready === 'true' && !!{VIEWER}.querySelector('.point')"
TIMEOUT_SECONDS = 60
# Firefox's own background services resolve no host name. The server's address needs none.
PREFERENCES = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "The condition timed out."
        time.sleep(0.1)


class Firefox:
    def __init__(self, socket):
        self.socket, self.errors = socket, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", context=self.context, viewport=DEFAULT_VIEWPORT)

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv(TIMEOUT_SECONDS)))["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, expression):
        """Return the value of a primitive, or the reference of a node."""
        options = {"target": {"context": self.context}, "awaitPromise": True}
        result = self.send("script.evaluate", expression=expression, **options)["result"]
        return {"sharedId": result["sharedId"]} if result["type"] == "node" else result.get("value")

    def open_url(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")
        wait_until(lambda: self.evaluate(IS_READY))

    def perform_mouse_actions(self, *actions):
        source = {"type": "pointer", "id": "mouse", "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def assert_cost(self, X, y):
        """Wait until the viewer shows the optimal J of the degree and λ that it names."""
        degree, lam = (self.evaluate(f"{VIEWER}.dataset.{name}") for name in ("degree", "lam"))
        expected = oracles.compute_optimal_cost(X, y, int(degree), float(lam))
        cost = f"[...{VIEWER}.querySelectorAll('.pg-readout b')].at(-1).textContent"
        wait_until(lambda: abs(float(self.evaluate(cost)) - expected) < 6e-5)

    def drag_sliders(self, X, y):
        for name, label in [("lam", "λ"), ("degree", "Polynomial degree")]:
            value = f"{VIEWER}.dataset.{name}"
            initial = self.evaluate(value)
            element = self.evaluate(f"{VIEWER}.querySelector('input[aria-label=\"{label}\"]')")
            move = {
                "type": "pointerMove",
                "y": 0,
                "origin": {"type": "element", "element": element},
            }
            self.perform_mouse_actions(
                move | {"x": 0}, {"type": "pointerDown", "button": 0}, move | {"x": -60}
            )
            assert self.evaluate(value) != initial
            self.assert_cost(X, y)
            self.perform_mouse_actions({"type": "pointerUp", "button": 0})
            wait_until(lambda: self.evaluate(f"{VIEWER}.dataset.current === 'true' && {IS_READY}"))


@pytest.fixture
def firefox(tmp_path):
    port, log_path = find_free_port(), tmp_path / "log"
    (tmp_path / "user.js").write_text(PREFERENCES)
    flags = ["--headless", "--no-remote", "--profile", tmp_path, f"--remote-debugging-port={port}"]
    with log_path.open("w") as log:
        process = subprocess.Popen([os.environ["FIREFOX"], *flags], stdout=log, stderr=log)
    try:
        wait_until(lambda: "BiDi listening" in log_path.read_text())
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()


def test_load_drag_upload_reload_and_saved_file(firefox, server, tmp_path):
    moons, circle = pg.generate("moons"), pg.generate("circle")
    firefox.open_url(f"{server.url}/?lang=en")
    firefox.drag_sliders(*SplitDataset.from_dataset(moons, 0.3).training)

    csv_path, html_path = tmp_path / "circle.csv", tmp_path / "moons.html"
    csv_path.write_bytes(encode_csv(circle.X, circle.y))
    field = firefox.evaluate("document.querySelector('input[type=file]')")
    firefox.send("input.setFiles", context=firefox.context, element=field, files=[str(csv_path)])
    training = SplitDataset.from_dataset(circle, 0.3).training
    firefox.assert_cost(*training)
    wait_until(lambda: firefox.evaluate("!!document.querySelector('.pg-storage[data-state=idle]')"))
    firefox.send("browsingContext.reload", context=firefox.context, wait="complete")
    wait_until(lambda: firefox.evaluate(IS_READY))
    firefox.assert_cost(*training)

    pg.create_viewer(moons.X, moons.y).save_html(html_path)
    firefox.open_url(html_path.as_uri())
    firefox.drag_sliders(moons.X, moons.y)
    assert not firefox.errors
