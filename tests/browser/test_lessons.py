"""The lessons in a browser: the walk through every step, the keyboard, links and screen sizes."""

import re

import pytest
from playwright.sync_api import expect

from playground.i18n import LANGUAGES
from playground.lessons.parser import load_lesson_text
from playground.lessons.registry import LESSON_TITLES, load_steps
from tests.browser.harness import VIEWER_SELECTOR, open_url

ANSWER_SELECTOR = ".st-key-lesson-answer"
CONTROLS_SELECTOR = ".st-key-lesson-controls"
GET_PICTURE = """() => JSON.stringify([
  [...document.querySelectorAll(".js-plotly-plot")]
    .map((plot) => [plot.data, plot.layout.annotations]),
  [...document.querySelectorAll(".pg-frame")].map((canvas) => canvas.toDataURL()),
])"""
FIND_OVERFLOW = """(canScroll) => {
  const main = document.querySelector('[data-testid="stMain"]');
  const selector = canScroll ? ".katex-display" : ".katex-display, pre";
  const wide = [main, ...main.querySelectorAll(selector)]
    .filter((element) => element.scrollWidth > element.clientWidth + 2);
  const tall = !canScroll && main.scrollHeight > main.clientHeight ? [main] : [];
  return [...tall, ...wide].map((element) => element.tagName);
}"""
IS_DRAWN = """() => document.querySelector('[data-test-script-state="notRunning"]')
  && document.querySelector(".js-plotly-plot")
  && !document.querySelector('[data-pending], .pg-viewer:not([data-ready="true"])')"""


def wait_for_step(page, lesson_id, number, language="en"):
    step_id = list(load_steps(lesson_id))[number - 1]
    title = load_lesson_text(lesson_id, language)[step_id].title
    wait_until_drawn(page, f'[class*="st-key-lesson-{lesson_id}-{step_id}-"] .js-plotly-plot')
    expect(page.get_by_role("heading", level=2)).to_have_text(title)


def wait_until_drawn(page, selector):
    """Poll in every frame. A locator's polling backs off, which would inflate the benchmark."""
    page.wait_for_function(f"(css) => document.querySelector(css) && ({IS_DRAWN})()", arg=selector)


def answer_question(page):
    expect(page.locator(ANSWER_SELECTOR)).to_have_count(0)
    page.locator(".st-key-lesson-question button").last.dispatch_event("click")
    wait_until_drawn(page, ANSWER_SELECTOR)


def assert_key_redraws(page, control, key):
    picture = page.evaluate(GET_PICTURE)
    control.press(key)
    page.wait_for_function(f"(old) => ({GET_PICTURE})() !== old", arg=picture, polling=50)
    page.wait_for_function(IS_DRAWN)
    control.blur()


def move_first_control(page):
    controls = page.locator(CONTROLS_SELECTOR)
    sliders, options = controls.get_by_role("slider"), controls.get_by_role("radio")
    sliders.or_(options).first.wait_for()
    if sliders.count():
        is_at_end = sliders.first.evaluate("(slider) => +slider.value === +slider.max")
        assert_key_redraws(page, sliders.first, "Home" if is_at_end else "End")
    else:
        assert_key_redraws(page, options.last, "Space")


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_step_fits_a_projector(server, page, language):
    page.goto(f"{server.url}/{next(iter(LESSON_TITLES))}?lang={language}")
    for lesson_index, lesson_id in enumerate(LESSON_TITLES):
        if lesson_index:
            page.locator('.st-key-lesson-bar [data-testid="stPageLink"] a').click()
        for number in range(1, len(load_steps(lesson_id)) + 1):
            if number > 1:
                page.keyboard.press("PageDown")
            wait_for_step(page, lesson_id, number, language)
            if language == "en" and page.locator(CONTROLS_SELECTOR).count():
                move_first_control(page)
            answer_question(page)
            page.wait_for_function(f"() => !({FIND_OVERFLOW})(false).length")
            expect(page.locator(".katex-error")).to_have_count(0)


def test_keys_step_unless_a_control_needs_them(server, page):
    open_url(page, f"{server.url}/cost")
    for key, number in [("PageUp", 1), ("ArrowRight", 2), ("PageDown", 3), ("ArrowLeft", 2)]:
        page.keyboard.press(key)
        wait_for_step(page, "cost", number)
    slider = page.get_by_role("slider")
    assert_key_redraws(page, slider, "PageDown")
    slider.click()
    assert_key_redraws(page, slider, "ArrowLeft")
    slider.click()
    page.keyboard.press("PageDown")  # a clicker works after a drag
    wait_for_step(page, "cost", 3)
    page.keyboard.press("ArrowDown")
    wait_for_step(page, "cost", 4)
    field = page.get_by_role("textbox", name="Your answer")
    field.fill("0.71")
    for key in ("ArrowLeft", "PageUp", "Enter"):
        field.press(key)
    expect(page.locator(ANSWER_SELECTOR)).to_contain_text("Yes.")
    wait_for_step(page, "cost", 4)


def test_exercise_replies(server, page):
    open_url(page, f"{server.url}/many-classes?step=2")
    field = page.get_by_role("textbox", name="Your answer")
    for text, reply in [("1.005", "Not yet."), ("no idea", "Type a number."), ("class 1", "Yes.")]:
        expect(page.locator(ANSWER_SELECTOR, has_text="we predict")).to_have_count(0)
        field.fill(text)
        field.press("Enter")
        expect(page.locator(ANSWER_SELECTOR)).to_contain_text(reply)


def test_history_and_the_link_to_the_playground(server, page):
    open_url(page, f"{server.url}/overfitting?step=2")
    page.get_by_role("button", name="Back", exact=True).click()
    wait_for_step(page, "overfitting", 1)
    page.get_by_role("radio", name="4", exact=True).click()
    wait_for_step(page, "overfitting", 4)
    page.go_back()
    wait_for_step(page, "overfitting", 1)
    page.go_forward()
    wait_for_step(page, "overfitting", 4)
    answer_question(page)
    page.get_by_role("slider").fill("6")
    link = page.get_by_role("link", name="Open in the playground")
    expect(link).to_have_attribute("href", re.compile("max_iter=7(&|$)"))
    loss = page.locator(".pg-readout", has_text="validation loss").locator("b").inner_text()
    link.click()
    viewer = page.locator(VIEWER_SELECTOR).first
    expect(viewer).to_have_attribute("data-lam", "0.0001")
    expect(viewer.locator(".pg-readout", has_text="validation loss")).to_contain_text(loss)
    page.go_back()
    wait_for_step(page, "overfitting", 4)
    expect(page.locator(ANSWER_SELECTOR)).to_be_visible()


def test_earlier_drawing_does_not_change_the_linked_model(server, new_page):
    page = new_page()
    open_url(page, f"{server.url}/?seed=1")
    page.get_by_role("button", name="Add points").click()
    page.locator('.pg-pointer[data-mode="draw"]').click()
    expect(page).to_have_url(re.compile("edits="))
    open_url(page, f"{server.url}/overfitting?step=2")
    loss = page.locator(".pg-readout", has_text="training loss").locator("b").inner_text()
    page.get_by_role("link", name="Open in the playground").click()
    viewer = page.locator(VIEWER_SELECTOR).first
    expect(viewer).to_have_attribute("data-degree", "1")
    expect(viewer.locator(".pg-readout", has_text="training loss")).to_contain_text(loss)


def test_code_is_copied_without_the_clipboard_api(server, page):
    open_url(page, f"{server.url}/cost?step=4")
    page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    page.get_by_role("button", name="Copy code").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    field = page.get_by_role("textbox", name="Your answer")
    field.press("ControlOrMeta+v")
    expect(field).to_have_value(re.compile(r"^def compute_cost\(theta, X, y\):.*return -log_L"))


def test_training_is_timed_again(server, page):
    open_url(page, f"{server.url}/svm?step=4")
    answer_question(page)
    assert_key_redraws(page, page.get_by_role("button", name="Time them again"), "Enter")


def test_step_adapts_to_the_screen(server, page):
    open_url(page, f"{server.url}/cost?step=2")
    answer_question(page)
    plot, original_size = page.locator(".pg-layered-plot"), page.viewport_size
    original_height = plot.bounding_box()["height"]
    try:
        page.set_viewport_size({"width": 1920, "height": 1080})
        page.wait_for_function(f"() => !({FIND_OVERFLOW})(false).length")
        assert plot.bounding_box()["height"] > 1.3 * original_height
        for width, height in [(820, 1180), (390, 844)]:
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_function(f"() => !({FIND_OVERFLOW})(true).length")
            assert page.locator(".st-key-lesson-text").bounding_box()["width"] > 0.85 * width
    finally:
        page.set_viewport_size(original_size)
