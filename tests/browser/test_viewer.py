"""The viewer in the Streamlit page."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

import playground as pg
from playground.data.split_dataset import SplitDataset
from tests import oracles
from tests.browser import actions
from tests.browser.actions import (
    assert_colors_match,
    count_plotted_points,
    drag_mouse,
    get_degree_slider,
    get_lambda_slider,
    get_pixel_position,
    get_plot_area,
    get_readout,
    get_viewer,
    wait_until_ready,
)
from tests.browser.harness import open_url, start_server, wait_until_idle
from tests.shared_files import shared_file
from tests.ui.helpers import encode_csv

DATASET = SplitDataset.from_dataset(pg.generate("moons"), 0.3, seed=0)
MOONS = DATASET.training
HOLD_MESSAGES = """window.sockets = [];
  window.WebSocket = class extends WebSocket {
    constructor(...parameters) { super(...parameters); sockets.push(this); }
    send(message) { window.held?.push(() => super.send(message)) ?? super.send(message); }
  };"""


def open_viewer(page, server, query=""):
    open_url(page, f"{server.url}/?{query}")
    wait_until_ready(page)
    return get_viewer(page)


def drag_slider(page, slider, start, end):
    """Drag between two fractions of the track, without releasing."""
    box = slider.bounding_box()
    positions = (get_pixel_position(box, fraction, 0.5) for fraction in (start, end))
    drag_mouse(page, *positions, release=False)


def assert_cost_is_optimal(page, degree, lam):
    expected = oracles.compute_optimal_cost(*MOONS, degree, lam)
    assert float(get_readout(page, "cost J")) == pytest.approx(expected, abs=6e-5)


def select_tool(page, name):
    get_viewer(page).locator(f'button[name="{name}"]').click()


def test_plot_matches_the_model_after_a_zoom_and_a_resize(server, new_page):
    page, model = new_page(color_scheme="dark"), oracles.create_pipeline(6, 1).fit(*MOONS)
    open_viewer(page, server)
    assert_colors_match(page, model)
    box, ranges = get_plot_area(page)
    x_scale, y_scale = np.divide([box["width"], box["height"]], np.ptp(ranges, axis=1))
    assert x_scale == pytest.approx(y_scale, rel=0.01)

    drag_mouse(page, get_pixel_position(box, 0.1, 0.3), get_pixel_position(box, 0.5, 0.7))
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    assert np.ptp(get_plot_area(page)[1][0]) < 0.5 * np.ptp(ranges[0])
    assert_colors_match(page, model)
    page.set_viewport_size({"width": 1200, "height": 700})
    wait_until_idle(page)
    assert_colors_match(page, model)
    actions.click_text(page, "Reset zoom")
    assert get_plot_area(page)[1] == [pytest.approx(each) for each in ranges]


def test_boundary_and_points_are_painted_before_plotly_loads(server, new_page):
    page, routes = new_page(), []
    page.route("**/plotly.min.js", lambda route: routes.append(route))
    with page.expect_request("**/plotly.min.js"):
        page.goto(server.url)
    expect(get_viewer(page)).to_have_attribute("data-lam", "1")
    canvas = get_viewer(page).locator(".pg-frame")
    count_class_pixels = """canvas => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffd6832b).length;
    }"""
    assert canvas.evaluate(count_class_pixels) > 2000
    estimated = canvas.bounding_box()
    page.unroute("**/plotly.min.js")  # this resumes the request
    wait_until_ready(page)
    assert canvas.evaluate(count_class_pixels) == 0
    assert get_plot_area(page)[0] == pytest.approx(estimated, abs=2)


def test_plot_follows_each_slider_before_its_release(server, page):
    viewer = open_viewer(page, server)
    cursor = viewer.locator(".pg-cursor").first
    get_cursor_x = "node => parseFloat(node.style.backgroundPositionX)"
    initial_x = cursor.evaluate(get_cursor_x)
    drag_slider(page, get_lambda_slider(page), 0.6, 0.4)
    stop = int(get_lambda_slider(page).input_value())
    lam = float(f"{10 ** ((stop - 37) / 6):.2g}")
    expect(viewer).to_have_attribute("data-lam", f"{lam:g}")
    assert lam < 0.05 and "lam=0" not in page.url
    assert cursor.evaluate(get_cursor_x) < initial_x - 20
    expect(viewer.locator(".pg-outdated")).to_have_count(1)
    assert_colors_match(page, oracles.create_pipeline(6, lam).fit(*MOONS))
    assert_cost_is_optimal(page, 6, lam)
    page.mouse.up()
    expect(viewer).to_contain_text("Newton converged")
    wait_until_ready(page)

    drag_slider(page, get_degree_slider(page), 0.45, 0.2)
    expect(viewer).to_have_attribute("data-degree", "3")
    assert "degree=6" in page.url
    assert viewer.get_attribute("data-best-lam") is None  # it belongs to degree 6
    assert_cost_is_optimal(page, 3, lam)
    page.mouse.up()
    expect(viewer).to_have_attribute("data-current", "true")
    wait_until_ready(page)

    slider = page.get_by_role("slider", name="Threshold")
    drag_slider(page, slider, 0.5, 0.9)
    threshold = (int(slider.input_value()) + 1) / 100
    expect(viewer).to_have_attribute("data-threshold", f"{threshold:g}")
    X, y = DATASET.validation
    probabilities = oracles.create_pipeline(3, lam).fit(*MOONS).predict_proba(X)[:, 1]
    expected = confusion_matrix(y == "1", probabilities >= threshold)
    expect(viewer.locator("td")).to_have_text([str(count) for count in expected.ravel()])
    expect(viewer.locator("table")).to_be_in_viewport(ratio=1)
    page.mouse.up()
    page.wait_for_url(re.compile(f"threshold={threshold:g}"))


def test_keyboard_reaches_every_slider_and_enter_keeps_the_focus(server, page):
    viewer = open_viewer(page, server, "optimizer=bfgs&lam=1000")

    def tab_to(target):
        for _ in range(120):
            page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(page.get_by_role("button", name="Play: λ"))
    page.keyboard.press("Space")
    page.wait_for_url("**lam=10000**")
    field = viewer.get_by_label("Type a value")
    tab_to(field)
    for text in ["０。１２３", "many"]:
        actions.type_lambda(page, text)
        expect(viewer).to_have_attribute("data-lam", "0.123")
        expect(field).to_have_value("0.123")
        expect(field).to_be_focused()
    tab_to(get_degree_slider(page))
    page.keyboard.press("ArrowLeft")
    page.wait_for_url("**degree=5**")
    expect(viewer).to_contain_text("BFGS converged")
    tab_to(viewer.get_by_label("Iteration", exact=True))
    page.keyboard.press("Home")
    expect(viewer).to_have_attribute("data-iteration", "0")
    assert get_readout(page, "cost J") == f"{np.log(2):.4f}"
    expect(viewer.locator(".pg-badge")).to_be_hidden()  # the verdict is on the optimum
    page.go_back()
    expect(get_degree_slider(page)).to_have_attribute("aria-valuetext", "6")
    expect(viewer).to_have_attribute("data-current", "true")


def test_hover_gives_the_probability(server, page):
    viewer = open_viewer(page, server)
    page.mouse.move(*get_pixel_position(get_plot_area(page)[0], 0.5, 0.47))
    text = viewer.locator(".pg-hover-text").inner_text()
    x, y, percent = map(float, re.fullmatch(r"\((.+), (.+)\): P\(1\) = (\d+)%", text).groups())
    expected = oracles.create_pipeline(6, 1).fit(*MOONS).predict_proba([[x, y]])[0, 1]
    assert percent == pytest.approx(100 * expected, abs=3)


def test_no_change_blanks_the_plot(server, page):
    open_viewer(page, server)
    page.evaluate("""() => {
      window.blankCount = 0;
      (function checkFrame() {
        const canvas = document.querySelector("[data-testid=viewer] canvas");
        const isPainted = canvas?.getContext("2d").getImageData(0, 0, 200, 1).data.some(Boolean);
        if (!isPainted || !document.querySelector("[data-testid=viewer] .point")) blankCount++;
        requestAnimationFrame(checkFrame);
      })();
    }""")
    get_degree_slider(page).press("ArrowRight")
    for name in ["Iris", "Tumors", "Circle"]:
        page.get_by_role("radio", name=name).click()
        wait_until_idle(page)
    assert page.evaluate("blankCount") == 0


def test_upload_in_very_unequal_units(server, new_page):
    page, X = new_page(), MOONS.X * [10, 30_000] + [40, 70_000]
    open_viewer(page, server, "validation=0")
    actions.upload_file(page, encode_csv(X, MOONS.y))
    expect(get_viewer(page).locator(".xtitle").first).to_have_text("a")
    assert_colors_match(page, oracles.create_pipeline(6, 1).fit(X, MOONS.y))


def test_microchip_costs_match_the_textbook(server, new_page):
    content, page = shared_file("ex2data2.txt").read_bytes(), new_page()
    viewer = open_viewer(page, server, "validation=0&standardize=false")
    actions.upload_file(page, content)
    for lam, cost in [("0", "0.2193"), ("100", "0.6865"), ("1", "0.5290")]:
        actions.type_lambda(page, lam)
        expect(viewer).to_contain_text(cost)
    expect(viewer).to_contain_text("83.1% correct (baseline 51%)")


def test_chart_click_and_point_pick_reach_the_server(server, page):
    viewer = open_viewer(page, server, "view=degree-map")
    cells = page.locator(".pg-clickable .nsewdrag")
    cells.scroll_into_view_if_needed()
    wait_until_idle(page)
    page.mouse.click(*get_pixel_position(cells.bounding_box(), 48.5 / 61, 9.5 / 12), delay=50)
    expect(viewer).to_have_attribute("data-degree", "3")
    expect(viewer).to_have_attribute("data-lam", "100")
    with page.expect_download() as download:
        page.locator(".pg-clickable .pg-download").click()
    assert len(Image.open(download.value.path()).getcolors(1_000_000)) > 100

    page.get_by_role("tab", name="Model").click()
    page.locator('.pg-pointer[data-mode="pick"]').click(position={"x": 20, "y": 20})
    expect(page.get_by_role("textbox", name="x₁")).to_have_value(re.compile(r"[-−]1\.[456]"))


def test_tools_apply_at_once_and_no_click_is_lost(server, new_page):
    page = new_page()
    viewer = open_viewer(page, server, "data=draw")
    box, ranges = get_plot_area(page)
    for index in range(20):
        select_tool(page, f"class:{index % 2}")
        page.mouse.click(*get_pixel_position(box, 0.05 + 0.045 * index, 0.3 + 0.4 * (index % 2)))
    points = viewer.locator(".js-plotly-plot").first.locator(".scatterlayer .point")
    expect(points).to_have_count(20)
    heights = page.evaluate(
        f"[...{actions.PLOT}.querySelectorAll('.scatterlayer .trace')].map((trace) =>"
        " [...trace.querySelectorAll('.point')].map((point) => point.getBoundingClientRect().y))"
    )
    upper, lower = filter(None, heights)
    assert len(upper) == 10 and max(upper) < min(lower)
    assert get_plot_area(page) == (box, ranges)

    select_tool(page, "erase")  # one pointer event spans the whole upper row
    drag_mouse(page, *(get_pixel_position(box, x, 0.3) for x in (0.01, 0.99)), steps=1)
    expect(points).to_have_count(10)
    select_tool(page, "undo")
    expect(points).to_have_count(20)
    select_tool(page, "clear")
    expect(points).to_have_count(0)


def test_touch_draws_with_one_finger_only_and_a_swipe_scrolls(server, new_page):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    viewer = open_viewer(page, server)
    session = page.context.new_cdp_session(page)

    def swipe(*starts):
        for step in range(10):
            points = [{"x": x, "y": y - 12 * step} for x, y in starts]
            event = {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            session.send("Input.dispatchTouchEvent", event)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    main = page.get_by_test_id("stMain")
    select_tool(page, "draw")
    box = get_plot_area(page)[0]
    swipe(*(get_pixel_position(box, x, 0.8) for x in (0.3, 0.6)))
    page.touchscreen.tap(*get_pixel_position(box, 0.1, 0.1))
    expect(viewer.locator('button[name="undo"]')).to_be_enabled()
    wait_until_idle(page)
    assert count_plotted_points(page) == 201

    select_tool(page, "zoom")
    for plot in viewer.locator(".nsewdrag").all()[:2]:
        plot.scroll_into_view_if_needed()
        wait_until_idle(page)
        offset = main.evaluate("node => node.scrollTop")
        swipe(get_pixel_position(plot.bounding_box(), 0.5, 0.8))
        page.wait_for_function(
            "([node, offset]) => node.scrollTop > offset + 50", arg=[main.element_handle(), offset]
        )


def test_image_shows_the_replay_step_and_the_pin(server, page):
    viewer = open_viewer(page, server, "pin=degree:1&truth=true")
    assert viewer.locator(".pg-pinned-value").last.inner_text() == (
        f"{oracles.compute_optimal_cost(*MOONS, 1, 1):.4f}"
    )

    def download_svg():
        page.get_by_role("button", name="Download", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Figure (SVG)").click()
        page.keyboard.press("Escape")
        return ElementTree.parse(download.value.path()).getroot()

    final = download_svg()
    page.get_by_role("slider", name="Iteration").press("Home")
    page.get_by_role("button", name="Step forward").click()
    expect(viewer).to_have_attribute("data-iteration", "1")
    replayed = download_svg()
    text = " ".join(replayed.itertext())
    for expected in ["step = 1", "true boundary", "Pinned: λ = 1, degree 1", "○ validation"]:
        assert expected in text
    images = [root.find(".//{*}image").attrib for root in (final, replayed)]
    assert images[0] != images[1]


def test_pinned_readouts_keep_their_layout_during_a_drag(server, page):
    viewer = open_viewer(page, server, "pin=lam:1")
    # At the pinned λ the scores are equal, and their rows must be shown all the same.
    details = viewer.locator(".pg-pinned-detail:visible")
    expect(details).to_have_text([re.compile("correct")] * 2)
    box = viewer.locator(".pg-readouts").first.bounding_box()
    drag_slider(page, get_lambda_slider(page), 0.6, 0.2)
    expect(details).to_have_count(2)
    assert viewer.locator(".pg-readouts").first.bounding_box() == box
    page.mouse.up()


def test_side_by_side_image_holds_both_plots(server, page):
    viewer = open_viewer(page, server, "pin=degree:1&compare=side")
    expect(viewer.locator(".pg-readout", has_text="cost J").locator("b")).to_have_text(
        [f"{oracles.compute_optimal_cost(*MOONS, degree, 1):.4f}" for degree in (6, 1)]
    )
    with page.expect_download() as download:
        viewer.locator(".pg-download").first.click()
    left, right = np.hsplit(np.asarray(Image.open(download.value.path()).convert("RGB")), 2)
    assert min(left.std(), right.std()) > 20
    assert (left != right).mean() > 0.1


def test_first_change_after_a_restart_is_kept(new_page):
    with start_server() as server:
        page = new_page()
        page.add_init_script(HOLD_MESSAGES)
        viewer = open_viewer(page, server, "degree=3&lam=0.5")
        get_degree_slider(page).press("ArrowRight")
        page.wait_for_url("**degree=4**")
        wait_until_ready(page)
        server.restart()
        page.wait_for_function("sockets.length > 1 && sockets.at(-1).readyState === 1")
        get_lambda_slider(page).press("End")
        page.wait_for_url("**lam=10000**")
        expect(viewer).to_have_attribute("data-current", "true")
        wait_until_ready(page)
        assert_cost_is_optimal(page, 4, 10_000)


def test_slider_holds_its_value_while_replies_are_delayed(server, new_page):
    page = new_page()
    page.add_init_script(HOLD_MESSAGES)
    viewer = open_viewer(page, server)
    page.evaluate("window.held = []")
    for count, key in enumerate(["ArrowLeft", "ArrowLeft"], 1):
        get_degree_slider(page).press(key)
        page.wait_for_function(f"held.length === {count}")
    # The λ series is of degree 6, so it must not be painted under degree 4.
    get_lambda_slider(page).press("End")
    page.wait_for_function("held.length === 3")
    expect(viewer).to_have_class(re.compile("pg-stale"))
    expect(viewer).to_have_attribute("data-lam", "1")
    page.evaluate("held[0]()")
    page.wait_for_url("**degree=5**")
    wait_until_idle(page)
    expect(get_degree_slider(page)).to_have_attribute("aria-valuetext", "4")
    page.evaluate("held[2]()")
    expect(viewer).to_have_attribute("data-current", "true")
    assert_cost_is_optimal(page, 4, 10_000)


def test_heavy_work_shows_progress_and_is_cancelled(server, page):
    page.goto(f"{server.url}/?data=blobs&classes=10&rows=100000&degree=12")
    progress_bar = page.locator(".st-key-progress").get_by_role("progressbar")
    expect(progress_bar).to_be_visible(timeout=20_000)
    page.get_by_role("radio", name="Iris").click()
    expect(get_viewer(page)).to_contain_text("setosa")
