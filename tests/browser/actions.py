"""User actions on the playground page, and queries of what it displays."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import VIEWER_SELECTOR, wait_until_idle

PLOT = "document.querySelector('[data-testid=viewer] .js-plotly-plot')"


def get_viewer(page):
    return page.locator(VIEWER_SELECTOR).first


def get_lambda_slider(page):
    return get_viewer(page).locator('input[type="range"][aria-label="λ"]')


def get_degree_slider(page):
    return page.get_by_role("slider", name="Polynomial degree")


def get_readout(page, name):
    return get_viewer(page).locator(".pg-readout", has_text=name).first.locator("b").inner_text()


def type_lambda(page, text):
    get_viewer(page).get_by_label("Type a value").select_text()
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    wait_until_idle(page)


def click_text(page, text):
    page.get_by_text(text, exact=True).locator("visible=true").last.click()
    wait_until_idle(page)


def upload_file(page, content, name="points.csv"):
    field = page.locator('input[type="file"]').element_handle()
    field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.wait_for_function("field => !field.isConnected", arg=field)  # it is replaced once read
    wait_until_idle(page)


def get_share_link(page):
    click_text(page, "Share")
    return page.get_by_label("Link", exact=True).input_value()


def get_plot_area(page):
    """Return the plot area's bounding box in pixels, and the ranges of its two axes."""
    box = get_viewer(page).locator(".js-plotly-plot .nsewdrag").first.bounding_box()
    return box, page.evaluate(f"[{PLOT}.layout.xaxis.range, {PLOT}.layout.yaxis.range]")


def get_pixel_position(box, x_fraction, y_fraction):
    """The fractions are measured from the top left corner of `box`."""
    return box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]


def count_plotted_points(page):
    return get_viewer(page).locator(".js-plotly-plot").first.locator(".scatterlayer .point").count()


def drag_mouse(page, start, end, steps=8, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=steps)
    if release:
        page.mouse.up()
        wait_until_idle(page)


def sample_plot_colors(page):
    """Return a 25 × 25 grid in data coordinates, and the RGB color at each, with points hidden."""
    box, (x_range, y_range) = get_plot_area(page)
    hidden = ".scatterlayer, .annotation, .hoverlayer, .pg-labels { visibility: hidden }"
    screenshot = np.asarray(Image.open(io.BytesIO(page.screenshot(style=hidden))).convert("RGB"))
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0.03, 0.97, 25)] * 2))
    columns, rows = get_pixel_position(box, x, y)
    grid = np.column_stack([x_range[0] + x * np.ptp(x_range), y_range[1] - y * np.ptp(y_range)])
    return grid, screenshot[rows.astype(int), columns.astype(int)].astype(int)


def wait_until_ready(page):
    """Wait until the viewer has all its series, and every figure is drawn."""
    expect(get_viewer(page)).to_have_attribute("data-ready", "true")
    expect(page.locator(".pg-plotly[data-pending]:visible")).to_have_count(0)


def assert_colors_match(page, model):
    """Check the plot against a binary `model`. In both themes, only class 1 is redder than blue."""
    grid, colors = sample_plot_colors(page)
    probabilities = model.predict_proba(grid)[:, 1]
    redness = colors[:, 0] - colors[:, 2]
    is_light_theme = colors.mean() > 128
    is_on_line = is_light_theme & (colors.max(axis=1) < 110) & (np.abs(redness) < 40)
    mask = (np.abs(probabilities - 0.5) > 0.25) & ~is_on_line
    is_positive = probabilities[mask] > 0.5
    assert min(is_positive.sum(), (~is_positive).sum()) > 30
    assert ((redness[mask] > 0) == is_positive).all()
