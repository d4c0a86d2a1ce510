"""The viewer with no Streamlit: in a saved file, in a notebook cell and on a plain page."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import playground as pg
from playground.experiment.cache import Cache
from playground.experiment.config import ExperimentConfig
from playground.experiment.experiment import Experiment
from playground.model.problem import ModelConfig
from playground.ui.server.static_files import PACKAGE_DIRECTORY, PLOTLY_SCRIPT
from playground.viewer.spec_builder import build_viewer_spec
from playground.viewer.specs import STYLE_CONSTANTS, encode_spec
from tests import oracles
from tests.browser.actions import (
    assert_colors_match,
    drag_mouse,
    get_degree_slider,
    get_lambda_slider,
    get_pixel_position,
    get_plot_area,
    get_readout,
    get_viewer,
    wait_until_ready,
)

DATA = pg.generate("moons")
PLAIN_PAGE = """<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="viewer/static/viewer.css"><script src="plotly.js"></script>
<body style="--pg-foreground: black; --pg-background: white; --pg-accent: blue">"""


@pytest.fixture(scope="module")
def saved_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("viewer") / "moons.html"
    pg.create_viewer(DATA.X, DATA.y, lam=0.3).save_html(path)
    return path


@pytest.fixture
def open_offline(new_page):
    """A function that opens a file with no network. Any other request fails the test."""
    requests = []

    def open_file(path, fragment="", **options):
        page = new_page(offline=True, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_file
    assert all(re.match(r"file:.*\.html|data:|blob:", url) for url in requests)


@pytest.fixture
def plain_page(new_page, server):
    """A page with the viewer's static files and nothing else, served by interception."""

    def fulfill(route):
        name = route.request.url.partition("/plain/")[2]
        if not name:
            return route.fulfill(body=PLAIN_PAGE, content_type="text/html")
        return route.fulfill(
            path=PLOTLY_SCRIPT if name == "plotly.js" else PACKAGE_DIRECTORY / name
        )

    page = new_page()
    page.route("**/plain/**", fulfill)
    page.goto(f"{server.url}/plain/")
    return page


def assert_viewer_matches_fit(page, degree, lam):
    expect(get_viewer(page)).to_have_attribute("data-degree", str(degree))
    expect(get_viewer(page)).to_have_attribute("data-lam", f"{lam:g}")
    wait_until_ready(page)
    fit = pg.fit(DATA.X, DATA.y, degree=degree, lam=lam)
    assert_colors_match(page, fit)
    for expected in (fit.cost, oracles.compute_optimal_cost(DATA.X, DATA.y, degree, lam)):
        assert float(get_readout(page, "cost J")) == pytest.approx(expected, abs=6e-5)
    probabilities = fit.predict_proba(DATA.X)[np.arange(len(DATA.y)), DATA.y.astype(int)]
    loss = -np.log(probabilities).mean()
    assert float(get_readout(page, "training loss")) == pytest.approx(loss, abs=1e-3)


def test_file_matches_fit_and_keeps_its_sliders_in_the_fragment(saved_path, open_offline):
    assert saved_path.stat().st_size < 8e6
    page = open_offline(saved_path)
    assert_viewer_matches_fit(page, 6, 0.3)
    get_degree_slider(page).press("Home")
    page.wait_for_url("**#degree=1&lam=0.3")
    assert_viewer_matches_fit(page, 1, 0.3)
    get_lambda_slider(page).fill("25")
    page.wait_for_url("**#degree=1&lam=0.01")
    get_degree_slider(page).press("End")
    page.wait_for_url("**#degree=12&lam=0.01")
    page.reload()
    assert_viewer_matches_fit(page, 12, 0.01)
    assert float(get_viewer(page).get_attribute("data-best-lam")) > 0

    page.evaluate("location.hash = 'degree=3&lam=2.1'")
    assert_viewer_matches_fit(page, 3, 2.2)
    page.evaluate("location.hash = 'degree=99&lam=-1'")
    assert_viewer_matches_fit(page, 6, 0.3)

    box, ranges = get_plot_area(page)
    drag_mouse(page, *(get_pixel_position(box, at, at) for at in (0.2, 0.8)), release=False)
    page.mouse.up()
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    get_lambda_slider(page).fill("37")
    assert_viewer_matches_fit(page, 6, 1)
    assert np.ptp(get_plot_area(page)[1][0]) < 0.7 * np.ptp(ranges[0])
    with page.expect_download() as download:
        page.locator(".pg-download").first.click()
    assert download.value.suggested_filename == "boundary.png"


def test_file_fits_a_dark_phone_and_a_sandboxed_frame(saved_path, open_offline):
    options = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "color_scheme": "dark"}
    page = open_offline(saved_path, "#degree=4&lam=0.1", **options)
    assert_viewer_matches_fit(page, 4, 0.1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 21, 28)"

    course_path = saved_path.with_name("course.html")
    course_path.write_text('<iframe src="moons.html" sandbox="allow-scripts" width=900 height=600>')
    frame = open_offline(course_path).frame_locator("iframe")
    get_degree_slider(frame).press("ArrowLeft")
    expect(get_viewer(frame)).to_have_attribute("data-degree", "5")
    expect(get_viewer(frame)).to_have_attribute("data-current", "true")
    assert frame.locator("html").evaluate("node => node.scrollHeight") <= 600


def test_notebook_cells_are_independent_and_keep_labels_as_text(tmp_path, open_offline):
    labels = ["</script><img src=x onerror=f()>", '"<b>$x$</b>&amp;']
    X = pd.DataFrame(DATA.X, columns=["<i>a</i>", "b"])
    y = np.array(labels)[DATA.y.astype(int)]
    viewers = [pg.create_viewer(X, y, 2, hide=["degree", *parts]) for parts in ([], ["verdict"])]
    path = tmp_path / "cells.html"
    path.write_text(
        "<meta charset=utf-8>" + "".join(each._repr_html_() for each in viewers), "utf-8"
    )
    page = open_offline(path)
    shown, hidden = (page.locator("iframe").nth(index).content_frame for index in range(2))
    for frame in (shown, hidden):
        get_viewer(frame).scroll_into_view_if_needed()
        wait_until_ready(frame)
        assert set(labels) <= set(frame.locator(".legendtext").all_text_contents())
        expect(frame.locator(".xtitle").first).to_have_text("<i>a</i>")
        expect(get_degree_slider(frame)).to_have_count(0)
    expect(get_viewer(shown)).to_have_attribute("data-best-lam", re.compile(r"\d"))
    assert get_viewer(hidden).get_attribute("data-best-lam") is None
    assert not re.search("best|good|fit|too low", get_viewer(hidden).text_content())
    get_lambda_slider(hidden).press("End")
    expect(get_viewer(hidden)).to_have_attribute("data-lam", "10000")
    expect(get_viewer(shown)).to_have_attribute("data-lam", "1")


def test_two_viewers_on_a_plain_page(plain_page):
    results, specs = [], []

    def add_result(deferred):
        results.append(deferred.function(*deferred.arguments))
        return str(len(results) - 1)

    for degree in (1, 3):
        experiment = Experiment.from_config(ExperimentConfig(model=ModelConfig(degree)), Cache())
        specs.append(json.loads(encode_spec(build_viewer_spec(experiment), add_result)))
    plain_page.evaluate(
        """async ({ specs, results, style }) => {
          const { Viewer } = await import("./viewer/static/viewer.js");
          window.sent = specs.map(() => []);
          specs.forEach((spec, index) => new Viewer(document.body, {
            style,
            loadPlotly: async () => Plotly,
            fetchResource: async (url) => ({ result: JSON.parse(results[url]) }),
            send: (event) => sent[index].push(event),
            getPending: () => [],
          }).update(spec));
        }""",
        {"specs": specs, "results": results, "style": STYLE_CONSTANTS},
    )
    viewers = plain_page.locator('[data-testid="viewer"][data-ready="true"]')
    expect(viewers).to_have_count(2)
    viewers.last.get_by_role("slider", name="λ").press("End")
    expect(viewers.last).to_have_attribute("data-lam", "10000")
    expect(viewers.first).to_have_attribute("data-lam", "1")
    plain_page.wait_for_function("sent[1].length")
    expected = {"type": "change", "slider": "lam", "value": 10000, "index": 61}
    assert plain_page.evaluate("sent") == [[], [expected]]
    wait_until_ready(plain_page)
    plain_page.evaluate("scrollTo(0, 0)")
    assert_colors_match(plain_page, oracles.create_pipeline(1, 1).fit(*experiment.dataset.training))


def test_plotly_adapter_agrees_with_the_drawn_plot(plain_page):
    actual, expected = plain_page.evaluate("""async () => {
      const { getPlotlyAxes } = await import("./viewer/static/plotly_adapter.js");
      const node = document.body.appendChild(document.createElement("div"));
      const before = getPlotlyAxes(node);
      const layout = { xaxis: { range: [0, 10] }, yaxis: { type: "log", range: [0, 3] } };
      await Plotly.newPlot(node, [{ x: [3], y: [100] }], layout);
      const { x, y } = getPlotlyAxes(node);
      const getBox = (selector) => node.querySelector(selector).getBoundingClientRect();
      const [origin, area, point] = [".main-svg", ".nsewdrag", ".point"].map(getBox);
      const [left, top] = [point.x + point.width / 2 - area.x, point.y + point.height / 2 - area.y];
      return [
        [before, x.offset, y.offset, x.length, y.length,
          x.toPixel(3), y.toPixel(100), x.toValue(left)],
        [null, area.x - origin.x, area.y - origin.y, area.width, area.height, left, top, 3],
      ];
    }""")
    assert actual == pytest.approx(expected, abs=0.1)


def test_store_evicts_the_least_recently_used_and_cancels_superseded_requests(plain_page):
    result = plain_page.evaluate("""async () => {
      const { SnapshotStore, MAX_ENTRY_COUNT } = await import("./viewer/static/snapshot_store.js");
      const signals = {};
      let notify;
      const fetchResource = (url, signal) => {
        signals[url] = signal;
        if (url !== "slow") return Promise.resolve({ result: { figure: url } });
        notify();
        return new Promise((_, reject) => (signal.onabort = reject));
      };
      const store = new SnapshotStore({ fetchResource }, () => store.isComplete && notify());
      const load = (...ids) => new Promise((resolve) => {
        notify = resolve;
        store.request(ids.map((id) => ({ id, url: id })));
      });
      await load("slow");
      for (let i = 0; i < MAX_ENTRY_COUNT + 5; i++) await load("kept", `series ${i}`);
      const isStored = (id) => Boolean(store.get({ id }));
      const stored = ["kept", "series 0", "series 9"].map(isStored);
      return [signals.slow.aborted, store.size - MAX_ENTRY_COUNT, ...stored];
    }""")
    assert result == [True, 0, True, False, True]
