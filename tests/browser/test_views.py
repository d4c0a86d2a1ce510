"""The views' controls and layout in a browser."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.actions import get_pixel_position, get_viewer, upload_file
from tests.browser.harness import open_url, wait_until_idle
from tests.shared_files import shared_file


def get_view(page, view_id):
    return page.locator(f".st-key-view-body-{view_id}")


def type_text(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def click_plot(page, view, x_fraction, y_fraction):
    area = view.locator(".nsewdrag").first
    area.scroll_into_view_if_needed()
    page.mouse.click(*get_pixel_position(area.bounding_box(), x_fraction, y_fraction), delay=50)


def test_coefficients_and_prediction_of_an_upload(page, server):
    open_url(page, server.url)
    upload_file(page, shared_file("ex2data1.txt").read_bytes(), "ex2data1.txt")
    page.get_by_role("tab", name="Model").click()
    page.get_by_role("button", name="Fit plain logistic regression").click()
    view = get_view(page, "coefficients")
    for text in ("−25.1613", "0.2062", "0.2015"):
        expect(view).to_contain_text(text)
    type_text(page, "Predict at", "45, 85")
    expect(view).to_contain_text("0.776")

    wait_until_idle(page)
    click_plot(page, view, 0.5, 0.5)
    expect(page.get_by_label("Predict at")).not_to_have_value("45, 85")
    point = parse_qs(urlsplit(page.url).query)["probe"][0].split(",")
    assert list(map(float, point)) == pytest.approx([65, 65], abs=2)


def test_typed_panel_lambdas_survive_a_reload(page, server):
    open_url(page, f"{server.url}/?view=three-fits")
    type_text(page, "Type three values of λ", "０，1, 100")
    view = get_view(page, "three-fits")
    expect(view).to_contain_text("λ = 100 · underfit")
    expect(page.get_by_label("Type three values of λ")).to_be_focused()
    page.reload()
    expect(view).to_contain_text("λ = 0 · overfit")
    view.get_by_role("button", name="Reset").click()
    expect(view).to_contain_text("λ = 1e−6 · overfit")


def test_clicking_the_degree_map_loads_that_model(page, server):
    open_url(page, f"{server.url}/?view=degree-map&rows=60")
    click_plot(page, get_view(page, "degree-map"), 0.5, 1 - 2.5 / 12)
    expect(get_viewer(page)).to_have_attribute("data-degree", "3")
    expect(get_viewer(page)).to_have_attribute("data-lam", "0.1")
