"""A new visitor's first picture, beside the typical app: python -m tests.benchmarks.first_load

Each visit has an empty browser cache, and ours has a seed that is new to the server. A time runs
from the navigation to the animation frame after the picture is in the document.
"""

from statistics import median

from tests.benchmarks.timing import TYPICAL_APP, print_header, print_row
from tests.browser.harness import DEFAULT_VIEWPORT, launch_chromium, start_server

VISIT_COUNT = 5
# Bytes a second, and milliseconds of latency. Chromium's throttling can stall at zero latency.
NETWORKS = {"Loopback": (-1, 0), "10 Mbit/s": (10e6 / 8, 5)}
OUR_MILESTONES = {
    "boundary and points": "[data-testid=viewer][data-lam]",
    "with Plotly's axes": "[data-testid=viewer] .js-plotly-plot .point",
}
TYPICAL_MILESTONE = ".js-plotly-plot .contour"

RECORD_MILESTONES = """
  window.milestoneTimes = %s.map((selector) => new Promise((resolve) => {
    requestAnimationFrame(function poll() {
      if (!document.querySelector(selector)) return requestAnimationFrame(poll);
      setTimeout(() => resolve(performance.now()));
    });
  }));
"""


def time_visit(browser, url, selectors, bytes_per_second, latency):
    """Return the milliseconds until each of `selectors` matches."""
    page = browser.new_page(viewport=DEFAULT_VIEWPORT)
    page.add_init_script(RECORD_MILESTONES % list(selectors))
    throughput = {"downloadThroughput": bytes_per_second, "uploadThroughput": bytes_per_second}
    page.context.new_cdp_session(page).send(
        "Network.emulateNetworkConditions", {"offline": False, "latency": latency, **throughput}
    )
    page.goto(url, wait_until="commit")
    times = page.evaluate("Promise.all(window.milestoneTimes)")
    page.close()
    return times


def main():
    print_header("First picture, ms", "Ours", "Typical app", "Ratio")
    with (
        start_server() as ours,
        start_server(script=TYPICAL_APP, cwd=TYPICAL_APP.parent) as typical,
        launch_chromium() as browser,
    ):
        seeds = iter(range(100, 200))
        for network, conditions in NETWORKS.items():
            our_times, typical_times = [], []
            for _ in range(VISIT_COUNT):
                url = f"{ours.url}/?seed={next(seeds)}"
                our_times.append(time_visit(browser, url, OUR_MILESTONES.values(), *conditions))
                typical_times += time_visit(browser, typical.url, [TYPICAL_MILESTONE], *conditions)
            theirs = float(median(typical_times))
            for milestone, times in zip(OUR_MILESTONES, zip(*our_times, strict=True), strict=True):
                our = float(median(times))
                print_row(f"{network}, {milestone}", our, theirs, f"{theirs / our:.1f}×")


if __name__ == "__main__":
    main()
