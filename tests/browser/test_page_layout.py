"""The page's layout, modes and language in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import get_plot_area, get_viewer
from tests.browser.harness import DEFAULT_VIEWPORT, open_url, wait_until_idle

HAS_HORIZONTAL_OVERFLOW = """() => {
  const main = document.querySelector('[data-testid="stMain"]');
  return main.scrollWidth > main.clientWidth;
}"""


@pytest.fixture
def resize(page):
    yield lambda width, height: page.set_viewport_size({"width": width, "height": height})
    page.set_viewport_size(DEFAULT_VIEWPORT)


def test_plot_is_large_and_grows_with_the_window(page, server, resize):
    open_url(page, server.url)
    box, _ = get_plot_area(page)
    assert box["width"] >= 560 and box["height"] >= 460
    expect(page.get_by_role("tab").first).to_be_in_viewport()
    resize(1920, 1080)
    page.wait_for_function("document.querySelector('.nsewdrag').getBBox().height > 700")
    for size in [(820, 1180), (390, 844)]:
        resize(*size)
        page.wait_for_function(f"!({HAS_HORIZONTAL_OVERFLOW})()")


def test_embedded_scene_fits_its_frame_without_the_answer(page, server, resize):
    resize(900, 600)
    open_url(page, f"{server.url}/?hide=controls,tabs,verdict")
    expect(get_viewer(page)).to_have_attribute("data-ready", "true")
    expect(get_viewer(page)).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    assert not re.search("best λ|good|overfit", page.inner_text("body"), re.IGNORECASE)


def test_section_shows_only_changed_controls_until_it_is_opened(page, server):
    open_url(page, f"{server.url}/?rows=150")
    rows, seed = (page.get_by_role("textbox", name=name) for name in ("Rows", "Seed"))
    expect(seed).to_be_hidden()
    for text, expected in [("１２０", "120"), ("x", "120")]:
        rows.fill(text)
        rows.press("Enter")
        expect(rows).to_have_value(expected)
        expect(rows).to_be_focused()
    expect(page.get_by_text("“x” was not accepted")).to_be_visible()
    page.get_by_role("button", name="Rows and split").click()
    page.get_by_role("button", name="Seed +1").click(click_count=3)
    expect(page).to_have_url(re.compile("rows=120&seed=3&"))


def test_view_is_built_on_scroll_and_survives_a_reload(page, server):
    open_url(page, server.url)
    expect(page.locator('[class*="st-key-view-body"]')).to_have_count(0)
    page.get_by_test_id("stMain").evaluate("node => node.scrollBy(0, 30)")
    expect(page.locator(".st-key-view-body-three-fits")).to_be_attached()
    page.get_by_role("tab", name="Model").click()
    page.get_by_role("radio", name="Cost and weights").click()
    expect(page).to_have_url(re.compile("view=weights"))
    page.reload()
    expect(page.locator(".st-key-view-body-weights")).to_be_attached()


def test_presentation_starts_and_escape_ends_it(page, server):
    open_url(page, server.url)
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    wait_until_idle(page)
    expect(get_viewer(page)).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.get_by_role("radio", name="Moons")).to_be_visible()
    assert "present" not in page.url


def test_language_follows_the_browser_and_then_the_switch(new_page, server):
    page = new_page(locale="zh-CN")
    open_url(page, f"{server.url}/sigmoid?step=2")
    expect(page.locator("html")).to_have_attribute("lang", "zh")
    page.get_by_role("radio", name="English").click()
    expect(page).to_have_url(re.compile(r"/sigmoid\?step=2&lang=en$"))
    page.get_by_role("link", name="Logistic Playground").click()
    page.get_by_role("radio", name="XOR").click()
    expect(page).to_have_url(re.compile(r"data=xor.*lang=en$"))
    page.get_by_text("Lessons", exact=True).click()
    page.locator('a[href*="/cost"]').last.click()
    expect(page).to_have_url(re.compile(r"/cost\?lang=en$"))
    page.get_by_role("link", name="Logistic Playground").click()
    expect(page.get_by_role("radio", name="XOR")).to_be_checked()
    for expected_url in [r"/cost", r"data=xor"]:
        for _ in range(2):  # a link between pages adds an entry without parameters
            page.go_back()
            wait_until_idle(page)
        expect(page).to_have_url(re.compile(expected_url))
