"""Every control and view in Chromium: python -m tests.benchmarks.controls [row_count]

A time runs from the user's input to the last change in the document, with the run over, every
slider's series fetched and every figure drawn. Each column has a seed that is new to the server.
"""

import sys
from collections import defaultdict
from functools import partial
from itertools import product

from playground.ui.pages.tabs import TABS, get_view_ids
from tests.benchmarks.timing import print_header, print_row
from tests.browser.harness import DEFAULT_VIEWPORT, launch_chromium, start_server, wait_until_idle
from tests.browser.test_state_walk import set_control

TIMEOUT_MS = 900_000
RECORD_TIMES = """
  for (const name of ["keydown", "pointerdown", "input", "change"]) {
    addEventListener(name, () => (window.inputTime ??= performance.now()), true);
  }
  new MutationObserver(() => (window.changeTime = performance.now())).observe(document, {
    subtree: true, childList: true, attributeFilter: ["data-test-script-state", "data-ready", "d"],
  });
"""
# Each setting is changed, and then restored to the second value without timing.
CHANGES = {
    "lam": ("0.1", "1"),
    "degree": ("7", "6"),
    "noise": ("0.5", "0.3"),
    "seed": ("4321", None),
    "validation": ("20", "30"),
    "test": ("20", "0"),
    "flip": ("0.1", "0"),
    "class_weight": ("balanced", ""),
    "standardize": ("false", "true"),
    "optimizer": ("gd", "newton"),
    "truth": ("true", "false"),
}


def wait_until_finished(page):
    page.wait_for_timeout(200)
    wait_until_idle(page, TIMEOUT_MS)
    page.locator("[data-testid=viewer][data-ready=true]").first.wait_for()
    wait_until_idle(page, TIMEOUT_MS)


def time_action(page, action):
    page.evaluate("window.inputTime = window.changeTime = null")
    action()
    wait_until_finished(page)
    return float(page.evaluate("Math.max(window.changeTime - window.inputTime, 0)"))


def time_controls(page, class_count):
    extra = (
        {"threshold": ("0.7", "0.5")} if class_count == 2 else {"multiclass": ("softmax", "ovr")}
    )
    for section in page.locator('.pg-section > button[aria-expanded="false"]').all()[::-1]:
        section.click()
    for name, (value, original) in (CHANGES | extra).items():
        yield name, time_action(page, partial(set_control, page, name, value))
        if original is not None:
            time_action(page, partial(set_control, page, name, original))


def time_views(page, class_count):
    for view_id in (each for tab_id in TABS for each in get_view_ids(tab_id, class_count)):
        button = page.locator(f'[data-control="view"] button[value="{view_id}"]').first
        yield f"view={view_id}", time_action(page, button.click)


def main(row_count):
    cases, times = list(product([2, 10], ["l2", "l1"])), defaultdict(dict)
    with start_server() as server, launch_chromium() as browser:
        page = browser.new_page(viewport=DEFAULT_VIEWPORT)
        page.add_init_script(RECORD_TIMES)
        page.set_default_timeout(TIMEOUT_MS)
        for seed, case in enumerate(cases, 70):
            class_count, penalty = case
            data = "moons" if class_count == 2 else f"blobs&classes={class_count}"
            page.goto(f"{server.url}/?data={data}&rows={row_count}&penalty={penalty}&seed={seed}")
            wait_until_finished(page)
            for timer in (time_controls, time_views):
                for name, milliseconds in timer(page, class_count):
                    times[name][case] = milliseconds
    print_header(f"{row_count:,} rows, ms", *("{} classes, {}".format(*case) for case in cases))
    for name, by_case in times.items():
        print_row(name, *(by_case.get(case, "") for case in cases))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
