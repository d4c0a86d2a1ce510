"""A seeded walk over every control, with Back, Forward, reloads and a server restart.

After each step the URL, the controls and J must agree with a model of the history and the API.
`BROWSER_WALKS=20 pytest -m slow` runs more seeds.
"""

import os
import random
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import playground as pg
from playground.data.split_dataset import SplitDataset
from playground.i18n import translate, use_language
from tests.browser.actions import get_viewer
from tests.browser.harness import open_url, wait_until_idle

pytestmark = pytest.mark.filterwarnings("ignore::playground.ConvergenceWarning")

WALK_COUNT = int(os.environ.get("BROWSER_WALKS", "2"))
# Each control's values, as in the URL. The first is the default.
VALUES = {
    "data": ["moons", "xor", "spirals", "circle", "blobs"],
    "rows": ["200", "80", "120"],
    "noise": ["0.3", "0.5", "0.8"],
    "classes": ["3", "4"],
    "balance": ["", "0.3"],
    "flip": ["0", "0.1"],
    "seed": ["0", "7", "11"],
    "validation": ["30", "10"],
    "test": ["0", "20"],
    "penalty": ["l2", "l1"],
    "standardize": ["true", "false"],
    "class_weight": ["", "balanced"],
    "multiclass": ["ovr", "softmax"],
    "positive": ["1", "0"],
    "terms": ["", "x1,x2,x1^2"],
    "optimizer": ["newton", "gd", "cg", "lbfgs", "sgd"],
    "learning_rate": ["", "0.0001", "0.05"],
    "batch_size": ["32", "8"],
    "max_iter": ["1000", "40"],
    "degree": ["6", "2", "3"],
    "lam": ["1", "0.1", "10"],
    "threshold": ["0.5", "0.7"],
    "truth": ["false", "true"],
    "reveal": ["false", "true"],
    "view": ["", "coefficients", "rows"],
    "lang": ["", "en", "zh"],
}
DEFAULTS = {name: values[0] for name, values in VALUES.items()}
# The settings under which a control exists.
REQUIREMENTS = {
    "classes": {"data": "blobs"},
    "multiclass": {"data": "blobs"},
    "balance": {"data": "xor"},
    "positive": {"data": "circle"},
    "threshold": {"data": "spirals"},
    "learning_rate": {"optimizer": "gd"},
    "batch_size": {"optimizer": "sgd"},
    "reveal": {"test": "20"},
}
PERMANENT_CONTROLS = VALUES.keys() - REQUIREMENTS.keys()
READ_CONTROLS = """() => {
  const values = {};
  for (const node of document.querySelectorAll("[data-control]:not(.pg-section, .pg-button, h3)")) {
    if (node.closest('[class*="st-key-view-body"]')) continue;
    const selected = node.querySelector('[aria-checked="true"], [aria-selected="true"]');
    const inputs = [...node.querySelectorAll("input")], [input] = inputs;
    const checked = inputs.filter((each) => each.checked).map((each) => each.value);
    values[node.dataset.control] = node.querySelector(".pg-checkbox-group")
      ? (checked.length === inputs.length ? "" : checked.join())
      : input?.type === "checkbox" ? String(input.checked) : (selected ?? input ?? node).value;
  }
  const { lam, degree } = document.querySelector('[data-testid="viewer"]').dataset;
  return { ...values, lam: String(Number(lam)), degree };
}"""


def compute_cost(settings):
    """Return J from the public API."""
    is_blobs = settings["data"] == "blobs"
    seed, optimizer = int(settings["seed"]), settings["optimizer"]
    data = pg.generate(
        settings["data"],
        rows=int(settings["rows"]),
        noise=float(settings["noise"]),
        seed=seed,
        classes=int(settings["classes"]) if is_blobs else 2,
        positive_share=float(settings["balance"]) if settings["balance"] and not is_blobs else None,
        flip_rate=float(settings["flip"]),
    )
    shares = {name: int(settings[name]) / 100 for name in ("validation", "test")}
    X, y = SplitDataset.from_dataset(data, shares["validation"], seed, shares["test"]).training
    has_learning_rate = optimizer in ("gd", "sgd") and settings["learning_rate"]
    return pg.fit(
        X,
        y,
        degree=int(settings["degree"]),
        lam=float(settings["lam"]),
        penalty=settings["penalty"],
        multiclass=settings["multiclass"] if is_blobs else "ovr",
        standardize=settings["standardize"] == "true",
        terms=settings["terms"].split(",") if settings["terms"] else None,
        class_weight=settings["class_weight"] or None,
        optimizer=optimizer,
        learning_rate=float(settings["learning_rate"]) if has_learning_rate else None,
        max_iter=int(settings["max_iter"]),
        batch_size=int(settings["batch_size"]),
        seed=seed,
    ).cost


def set_control(page, name, value):
    if name in ("lam", "degree", "threshold"):
        return set_viewer_slider(page, name, value)
    control = page.locator(f'[data-control="{name}"]').first
    if not control.is_visible():
        page.locator(".pg-section", has=control).locator("> button").click()
    if name == "optimizer":
        control.select_option(value)
    elif name == "terms":
        control.evaluate(
            """(node, value) => {
              const inputs = [...node.querySelectorAll("input")];
              for (const input of inputs) {
                input.checked = !value || value.split(",").includes(input.value);
              }
              inputs[0].dispatchEvent(new Event("change", { bubbles: true }));
            }""",
            value,
        )
    elif name in ("truth", "reveal"):
        control.click()
    elif (button := control.locator(f'button[value="{value}"]')).count():
        button.click()
    elif (slider := control.locator('[type="range"]')).count():
        slider.fill(value or "0.5")
    else:
        control.locator("input").fill(value)
        control.locator("input").press("Enter")
        expect(control.locator("input")).to_be_focused()


def set_viewer_slider(page, name, value):
    if name == "lam":
        field = get_viewer(page).locator('input[type="text"]').first
        field.fill(value)
        field.press("Enter")
    else:
        index = int(value) - 1 if name == "degree" else round(100 * float(value)) - 1
        with use_language(page.evaluate("document.documentElement.lang")):
            label = translate("Polynomial degree") if name == "degree" else translate("Threshold")
        get_viewer(page).get_by_role("slider", name=label).fill(str(index))


class Walk:
    """`entries[index]` holds the settings that the browser's current history entry must show."""

    def __init__(self, page, server, language):
        self.page, self.server = page, server
        self.entries, self.index = [DEFAULTS | {"lang": language}], 0
        open_url(page, f"{server.url}/?lang={language}")

    @property
    def settings(self):
        return self.entries[self.index]

    def change(self, name, value):
        if value == self.settings[name]:
            return
        set_control(self.page, name, value)
        settings = self.settings | {name: value} | ({"positive": "1"} if name == "data" else {})
        if (settings["penalty"], settings["optimizer"]) == ("l1", "cg"):
            settings["optimizer"] = "newton"
        self.entries[self.index + 1 :] = [settings]
        self.index += 1
        self.check()

    def go(self, *offsets):
        """Press Back (-1) or Forward (1) for each offset, without waiting for the page between."""
        for offset in offsets:
            if 0 <= self.index + offset < len(self.entries):
                self.index += offset
                self.page.evaluate(
                    """(offset) => new Promise((resolve, reject) => {
                      setTimeout(() => reject(new Error("no such history entry")), 15000);
                      addEventListener("popstate", () => resolve(), { once: true });
                      history.go(offset);
                    })""",
                    offset,
                )
        self.check()

    def reload(self):
        self.page.reload()
        self.check()

    def restart(self):
        """Return once the browser has reconnected, so that the next change is the first."""
        app = self.page.get_by_test_id("stApp")
        self.server.stop()
        expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
        self.server.start()
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)

    def check(self):
        expected, cost = self.settings, compute_cost(self.settings)
        expected_controls = expected | {
            "balance": expected["balance"] or "0.5",
            "view": expected["view"] or "three-fits",
        }

        def get_mismatches():
            query = DEFAULTS | dict(parse_qsl(urlsplit(self.page.url).query))
            controls = self.page.evaluate(READ_CONTROLS)
            mismatches = {f"URL {name}": v for name, v in query.items() if v != expected[name]}
            mismatches |= {name: v for name, v in controls.items() if v != expected_controls[name]}
            mismatches |= dict.fromkeys(PERMANENT_CONTROLS - controls.keys(), "missing")
            costs = re.findall(r"\d\.\d{4}\b", get_viewer(self.page).inner_text())
            if not any(abs(float(text) - cost) < 1.01e-4 for text in costs):
                mismatches["J"] = costs, cost
            return mismatches

        # An event may still be queued in the browser while the page looks idle.
        for _ in range(10):
            wait_until_idle(self.page, timeout=90_000)
            if not (mismatches := get_mismatches()):
                return
        pytest.fail(f"{mismatches} at {self.page.url}; expected {expected}")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WALK_COUNT))
def test_walk(seed, page, server):
    """Each pair of seeds covers every control, once in each language."""
    rng = random.Random(seed)
    names = random.Random(seed // 2).sample(list(VALUES), len(VALUES))[seed % 2 :: 2]
    walk = Walk(page, server, ["en", "zh"][seed % 2])
    restart_name, reload_name = rng.sample(names, 2)
    for name in names:
        for required_name, value in REQUIREMENTS.get(name, {}).items():
            walk.change(required_name, value)
        excluded = {walk.settings[name], "cg" if walk.settings["penalty"] == "l1" else None}
        excluded |= {""} if name in ("view", "lang") else set()
        if name == restart_name:
            walk.restart()
        walk.change(name, rng.choice([value for value in VALUES[name] if value not in excluded]))
        if name == reload_name:
            walk.reload()
        if rng.random() < 0.5:
            walk.go(*rng.choice([(-1,), (-1, 1), (-1, -1), (-1, -1, 1), (-1, 1, -1, 1)]))
            walk.go(1)


def test_replaced_optimizer_does_not_trap_back(page, server):
    open_url(page, f"{server.url}/?seed=3")
    open_url(page, f"{server.url}/?optimizer=cg&penalty=l1")
    expect(page.get_by_text("Using Newton instead")).to_be_visible()
    expect(page.get_by_role("combobox", name="Optimizer")).to_have_value("newton")
    page.go_back()
    wait_until_idle(page)
    assert page.url.endswith("/?seed=3")


def test_back_before_a_change_has_reached_the_url(page, server):
    open_url(page, f"{server.url}/?seed=3")
    page.get_by_role("radio", name="XOR").click()
    expect(page).to_have_url(re.compile("data=xor"))
    for delay_ms in (0, 20, 80):
        page.evaluate(
            """(delay) => new Promise((resolve) => {
              addEventListener("popstate", () => setTimeout(resolve, 1000), { once: true });
              document.querySelector('[value="spirals"]').click();
              setTimeout(() => history.back(), delay);
            })""",
            delay_ms,
        )
        page.wait_for_function(
            """() => document.querySelector('[data-control="data"] [aria-checked="true"]').value
              === (new URLSearchParams(location.search).get("data") ?? "moons")"""
        )
        page.get_by_role("radio", name="Line").click()
        expect(page).to_have_url(re.compile("data=line"))
