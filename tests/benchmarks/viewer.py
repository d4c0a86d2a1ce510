"""The interactive file's build time and size, and each slider's frame rate in the file and page.

Run: python -m tests.benchmarks.viewer
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import expect

import playground as pg
from tests.benchmarks.timing import print_header, print_row
from tests.browser.actions import get_pixel_position, get_viewer, wait_until_ready
from tests.browser.harness import DEFAULT_VIEWPORT, launch_chromium, start_server

SLIDERS = {"lam": "λ", "degree": "Polynomial degree", "threshold": "Threshold"}
# Counts the animation frames in which the data attribute `name` has changed.
COUNT_FRAMES = """(viewer, name) => {
  let [last, count] = [viewer.dataset[name], 0];
  const start = performance.now();
  let request = requestAnimationFrame(function countFrame() {
    if (viewer.dataset[name] !== last) [last, count] = [viewer.dataset[name], count + 1];
    request = requestAnimationFrame(countFrame);
  });
  window.getRate = () => {
    cancelAnimationFrame(request);
    return (1000 * count) / (performance.now() - start);
  };
}"""
TIME_KEY_PRESS = """viewer => {
  const before = viewer.dataset.degree;
  window.latency = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    requestAnimationFrame(function checkFrame() {
      if (viewer.dataset.degree === before) requestAnimationFrame(checkFrame);
      else setTimeout(() => resolve(performance.now() - timeStamp));
    });
  }, { once: true, capture: true }));
}"""


def measure_frame_rate(page, name):
    """Drag so that each pointer event reaches another stop."""
    slider = page.get_by_role("slider", name=SLIDERS[name], exact=True)
    box = slider.bounding_box()
    page.mouse.move(*get_pixel_position(box, 0.5, 0.5))
    page.mouse.down()
    get_viewer(page).evaluate(COUNT_FRAMES, name)
    for fraction in (0.06, 0.94) * 7:
        page.mouse.move(*get_pixel_position(box, fraction, 0.5), steps=10)
    rate = page.evaluate("getRate()")
    page.mouse.move(*get_pixel_position(box, 0.5, 0.5))
    page.mouse.up()
    page.wait_for_timeout(1000)
    wait_until_ready(page)
    return f"{rate:.0f}"


def measure_degree_step(page):
    latencies = []
    for key in ["ArrowLeft", "ArrowRight"] * 3:
        get_viewer(page).evaluate(TIME_KEY_PRESS)
        page.get_by_role("slider", name=SLIDERS["degree"]).press(key)
        latencies.append(page.evaluate("latency"))
        page.wait_for_timeout(1000)
    return f"{median(latencies):.0f}"


def main():
    expect.set_options(timeout=30_000)
    data = pg.generate("moons")
    with tempfile.TemporaryDirectory() as directory:
        path, viewer = Path(directory, "moons.html"), pg.create_viewer(data.X, data.y)
        start = time.process_time()
        viewer.save_html(path)
        print(
            f"File: {time.process_time() - start:.1f} s of CPU, {path.stat().st_size / 1e6:.1f} MB"
        )
        print_header("Host", "λ (frames/s)", "degree", "threshold", "One step of degree (ms)")
        with start_server() as server, launch_chromium() as browser:
            urls = {"file": path.as_uri(), "page": server.url, "pinned": f"{server.url}/?pin=lam:0"}
            for host, url in urls.items():
                page = browser.new_page(viewport=DEFAULT_VIEWPORT, locale="en-US")
                page.goto(url)
                wait_until_ready(page)
                rates = [
                    "–" if (host, name) == ("file", "threshold") else measure_frame_rate(page, name)
                    for name in SLIDERS
                ]
                print_row(host, *rates, measure_degree_step(page))
                page.close()


if __name__ == "__main__":
    main()
