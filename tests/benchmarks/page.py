"""The sliders beside the typical app, in one Chromium: python -m tests.benchmarks.page

A step's time runs from the key press to the animation frame after the new picture is in the
document. The seed is new to the server, so nothing comes from an earlier visit.
"""

from statistics import median

from tests.benchmarks.timing import TYPICAL_APP, print_header, print_row
from tests.browser import actions
from tests.browser.harness import DEFAULT_VIEWPORT, launch_chromium, open_url, start_server

# Each returns an id of what is painted, or null if the plot is blank.
GET_OUR_PICTURE = """() => {
  const viewer = document.querySelector("[data-testid=viewer]");
  const { degree, lam, threshold } = viewer?.dataset ?? {};
  return viewer?.querySelector(".point") ? `${degree} ${lam} ${threshold}` : null;
}"""
GET_TYPICAL_PICTURE = """() => document.querySelector(".js-plotly-plot .contour")
  ? document.querySelector(".js-plotly-plot .gtitle")?.textContent : null"""

START_STEP_TIMER = """(source) => {
  const getPicture = eval(source);
  const previous = getPicture();
  window.stepResult = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    let blankCount = 0;
    requestAnimationFrame(function poll() {
      const picture = getPicture();
      if (!picture) blankCount++;
      if (!picture || picture === previous) return requestAnimationFrame(poll);
      setTimeout(() => resolve([performance.now() - timeStamp, blankCount]));
    });
  }, { once: true, capture: true }));
}"""
START_PICTURE_COUNTER = """(source) => {
  const getPicture = eval(source);
  const startTime = performance.now();
  let [previous, count, isCounting] = [getPicture(), 0, true];
  window.stopCounter = () => {
    isCounting = false;
    return (1000 * count) / (performance.now() - startTime);
  };
  requestAnimationFrame(function poll() {
    const picture = getPicture();
    if (picture && picture !== previous) [previous, count] = [picture, count + 1];
    if (isCounting) requestAnimationFrame(poll);
  });
}"""

DEGREE_KEYS = ["ArrowLeft"] * 5 + ["End"] + ["ArrowLeft"] * 5  # each gives a new degree
LAMBDA_KEYS = ["ArrowLeft"] * 11
PIN_QUERY = "pin=seed:23;lam:0.001"


def time_steps(page, slider, get_picture, keys):
    """Return the median wait in milliseconds, and how many steps showed a blank plot."""
    results = []
    slider.focus()
    for key in keys:
        page.evaluate(START_STEP_TIMER, get_picture)
        page.keyboard.press(key)
        results.append(page.evaluate("window.stepResult"))
        page.wait_for_timeout(700)
    return float(median(wait for wait, _ in results)), sum(count > 0 for _, count in results)


def measure_drag_rate(page, track, get_picture, start=0.5, moves_per_pass=35):
    """Return pictures a second. `moves_per_pass` must be low enough for each to change the stop."""
    page.wait_for_timeout(1500)
    box = track.bounding_box()
    page.mouse.move(*actions.get_pixel_position(box, start, 0.5))
    page.mouse.down()
    page.evaluate(START_PICTURE_COUNTER, get_picture)
    for index in range(140 // moves_per_pass):
        end = 0.97 if index % 2 else 0.03
        page.mouse.move(*actions.get_pixel_position(box, end, 0.5), steps=moves_per_pass)
    rate = page.evaluate("stopCounter()")
    page.mouse.up()
    return float(rate)


def measure_steps(page, get_picture, lambda_slider):
    degree_slider = page.get_by_role("slider", name="Polynomial degree")
    degree_ms, degree_blank_count = time_steps(page, degree_slider, get_picture, DEGREE_KEYS)
    degree_slider.press("ArrowLeft")
    page.wait_for_timeout(1500)
    lambda_ms, lambda_blank_count = time_steps(page, lambda_slider, get_picture, LAMBDA_KEYS)
    return lambda_ms, degree_ms, degree_blank_count + lambda_blank_count


def measure_our_drag_rates(page, url):
    rates = {}
    for name, query, label, moves_per_pass in [
        ("λ", "seed=22", "λ", 35),
        ("λ, with a pinned model", f"seed=23&{PIN_QUERY}", "λ", 35),
        ("degree", "seed=24", "Polynomial degree", 10),
        ("threshold", "seed=25", "Threshold", 35),
    ]:
        open_url(page, f"{url}/?{query}")
        slider = page.get_by_role("slider", name=label, exact=True).first
        rates[name] = measure_drag_rate(page, slider, GET_OUR_PICTURE, 0.5, moves_per_pass)
    return rates


def main():
    with (
        start_server() as ours,
        start_server(script=TYPICAL_APP, cwd=TYPICAL_APP.parent) as typical,
        launch_chromium() as browser,
    ):
        page = browser.new_page(viewport=DEFAULT_VIEWPORT)
        open_url(page, f"{ours.url}/?seed=21")
        our_steps = measure_steps(page, GET_OUR_PICTURE, actions.get_lambda_slider(page))
        our_rates = measure_our_drag_rates(page, ours.url)

        page.goto(typical.url)
        page.wait_for_function(GET_TYPICAL_PICTURE)
        page.wait_for_timeout(1500)
        slider = page.get_by_role("slider", name="log10 λ")
        typical_steps = measure_steps(page, GET_TYPICAL_PICTURE, slider)
        track = page.get_by_test_id("stSlider").last
        typical_rate = measure_drag_rate(page, track, GET_TYPICAL_PICTURE, start=25 / 60)

    print_header("At 200 points", "Ours", "Typical app", "Ratio")
    for name, rate in our_rates.items():
        print_row(
            f"Pictures a second, dragging {name}", rate, typical_rate if name == "λ" else "", ""
        )
    for index, name in enumerate(["One step of λ, ms", "One step of degree, ms"]):
        our_ms, typical_ms = our_steps[index], typical_steps[index]
        print_row(name, our_ms, typical_ms, f"{typical_ms / our_ms:.1f}×")
    print_row("Steps with a blank flash, of 22", our_steps[2], typical_steps[2], "")


if __name__ == "__main__":
    main()
