import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import playground as pg
from tests.browser.actions import (
    click_text,
    count_plotted_points,
    drag_mouse,
    get_pixel_position,
    get_plot_area,
    get_readout,
    get_share_link,
    get_viewer,
    upload_file,
)
from tests.browser.harness import open_url, start_server, wait_until_idle
from tests.ui.helpers import encode_csv

MARKUP_LABELS = ["<b>x</b>", "![a](b)", "=1+1", '"); quit()', "$x$ %{y}"]
STORED_FILE_COUNT = """() => new Promise((resolve) => {
  indexedDB.open("logistic-playground").onsuccess = ({ target }) => {
    const request = target.result.transaction("files").objectStore("files").count();
    request.onsuccess = () => resolve(request.result);
  };
})"""


@pytest.fixture
def page(page):
    """The shared page, which must not keep one test's data for the next."""
    yield page
    page.keyboard.press("Escape")
    click_text(page, "Forget my data")
    expect(page.get_by_text("Forget my data")).to_have_count(0)
    wait_until_stored(page)


def encode_generated(name, row_count):
    data = pg.generate(name, row_count)
    return encode_csv(np.column_stack([data.X, data.X.prod(axis=1)]), data.y, "a,b,c,kind")


def get_point_markers(page):
    return get_viewer(page).locator(".js-plotly-plot").first.locator(".scatterlayer .point")


def wait_until_stored(page):
    wait_until_idle(page)
    expect(page.locator(".pg-storage")).to_have_attribute("data-state", "idle")


def select_tool(page, name):
    get_viewer(page).locator(f'button[name="{name}"]').click()


def draw_point(page, x_fraction, y_fraction):
    count = count_plotted_points(page)
    select_tool(page, "draw")
    page.mouse.click(*get_pixel_position(get_plot_area(page)[0], x_fraction, y_fraction))
    expect(get_point_markers(page)).to_have_count(count + 1)
    wait_until_stored(page)


def select_option(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    wait_until_idle(page)


def select_second_input(page, name):
    select_option(page, "x₂", name)
    expect(get_viewer(page).locator(".ytitle").first).to_have_text(name)
    wait_until_idle(page)


def expect_cost(page, cost):
    expect(get_viewer(page)).to_contain_text(f"cost J{cost}")


def download_file(page, label, directory):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    path = directory / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_upload_and_drawing_survive_a_reload_and_a_restart(new_page):
    with start_server() as server:
        page = new_page()
        open_url(page, server.url)
        upload_file(page, encode_generated("circle", 60), "mine.csv")
        select_second_input(page, "c")
        draw_point(page, 0.9, 0.1)
        cost = get_readout(page, "cost J")
        assert "points" not in page.url

        page.reload()
        expect_cost(page, cost)
        expect(page.get_by_role("combobox", name="x₂")).to_have_value("c")
        wait_until_stored(page)

        select_tool(page, "draw")
        server.restart()
        page.mouse.click(*get_pixel_position(get_plot_area(page)[0], 0.1, 0.1))
        expect(get_point_markers(page)).to_have_count(62, timeout=60_000)
        expect(page.get_by_text("mine.csv")).to_be_visible()
        assert "Traceback" not in server.read_log()


def test_tabs_keep_their_own_data_until_it_is_forgotten(server, browser):
    with browser.new_context(locale="en-US") as context:
        first, second = context.new_page(), context.new_page()
        for page, row_count in ((first, 40), (second, 50)):
            open_url(page, server.url)
            upload_file(page, encode_generated("moons", row_count))
            wait_until_stored(page)
        first.reload()
        expect(get_point_markers(first)).to_have_count(40)

        # A new tab continues from the last tab that was closed.
        address = second.url
        second.goto("about:blank")
        second.close()
        third = context.new_page()
        third.goto(address)
        expect(get_point_markers(third)).to_have_count(50)

        click_text(third, "Forget my data")
        expect(get_point_markers(third)).to_have_count(200)
        wait_until_stored(third)
        assert "null" in third.evaluate("sessionStorage.getItem('logistic-playground')")
        first.reload()
        expect(get_point_markers(first)).to_have_count(40)
        click_text(first, "Forget my data")
        wait_until_stored(first)
        assert first.evaluate(STORED_FILE_COUNT) == 0
        assert first.evaluate("localStorage.getItem('logistic-playground')") is None


def test_link_restores_an_edited_upload_for_another_visitor(server, page, new_page):
    other = new_page()
    open_url(page, f"{server.url}/?degree=3&lam=0.1&seed=7&penalty=l1&terms=x1,x1^2,x2^2&test=10")
    upload_file(page, encode_generated("circle", 90))
    draw_point(page, 0.9, 0.1)
    select_tool(page, "erase")
    box = get_plot_area(page)[0]
    drag_mouse(page, get_pixel_position(box, 0.2, 0.5), get_pixel_position(box, 0.8, 0.5), steps=2)
    count, cost = count_plotted_points(page), get_readout(page, "cost J")
    assert count < 82
    click_text(page, "Share")
    expect(page.get_by_text("includes your points")).to_be_visible()
    expect(page.get_by_text("Only this computer can open this link")).to_be_visible()
    click_text(page, "Tabs")

    open_url(other, page.get_by_label("Link", exact=True).input_value())
    expect_cost(other, cost)
    assert "hide=tabs" in other.url
    draw_point(other, 0.5, 0.5)
    other.reload()
    expect(get_point_markers(other)).to_have_count(count + 1)


def test_link_to_a_large_file_and_unusable_files(server, page, tmp_path):
    content = encode_generated("moons", 900)
    open_url(page, server.url)
    upload_file(page, content, "good.csv")
    select_second_input(page, "c")
    cost = get_readout(page, "cost J")

    upload_file(page, encode_csv(pg.generate("xor").X, ["a"] * 200), "bad.csv")
    expect(page.locator(".st-key-upload-candidate")).to_contain_text("only one class")
    expect(page.get_by_text("good.csv")).to_be_visible()
    expect_cost(page, cost)
    oversized = tmp_path / "large.csv"
    oversized.write_bytes(bytes(26 * 2**20))
    page.locator('input[type="file"]').set_input_files(oversized)
    expect(page.get_by_text("over the limit of 25 MB")).to_be_visible()
    with page.expect_file_chooser():
        page.get_by_test_id("stFileUploaderDropzone").click()

    address = get_share_link(page)
    expect(page.get_by_text("Send the data file too")).to_be_visible()
    page.keyboard.press("Escape")
    click_text(page, "Forget my data")
    wait_until_stored(page)
    open_url(page, address)
    upload_file(page, encode_generated("xor", 50))
    expect(page.get_by_text("This file differs")).to_be_visible()
    upload_file(page, content)
    expect_cost(page, cost)


def test_encoding_axis_names_and_test_file(server, page):
    data = pg.generate("line", 40)
    labels = np.array(["нет", "да"])[data.y.astype(int)]
    text = encode_csv(data.X, labels).decode().partition("\n")[2]
    open_url(page, f"{server.url}/?reveal=true")
    upload_file(page, text.encode("cp1251"))
    select_option(page, "Encoding", "Windows-1251")
    expect(get_viewer(page)).to_contain_text("нет")
    page.get_by_placeholder("Name of x₁").fill("Exam 1")
    page.keyboard.press("Enter")
    expect(get_viewer(page)).to_contain_text("Exam 1")
    click_text(page, "Train on all rows")
    page.wait_for_url("**validation=0**")
    click_text(page, "More")
    test_file = {"name": "test.csv", "mimeType": "text/csv", "buffer": text.encode("cp1251")}
    page.locator('.st-key-uploader-test input[type="file"]').set_input_files(test_file)
    expect(get_viewer(page)).to_contain_text("test loss")


def test_labels_stay_text_in_the_page_and_the_downloads(server, page, new_page, tmp_path):
    data = pg.generate("blobs", rows=50, classes=5, noise=0.1)
    quoted = ['"{}"'.format(MARKUP_LABELS[int(k)].replace('"', '""')) for k in data.y]
    content = encode_csv(data.X, quoted, "<i>a</i>,www.example.com :smile:,kind") + b"\n,1,![a](b)"
    open_url(page, f"{server.url}/?degree=1")
    upload_file(page, content, "![a](b).csv")
    assert set(MARKUP_LABELS) <= set(get_viewer(page).locator(".legendtext").all_text_contents())
    expect(page.locator(".st-key-caveats")).to_contain_text("<i>a</i>")
    expect(page.locator(".st-key-upload")).to_contain_text("![a](b).csv")
    assert page.locator(":is(.st-key-upload, .st-key-caveats) :is(img, i, a[href])").count() == 0

    click_text(page, "Download")
    image = Image.open(download_file(page, "Figure (PNG)", tmp_path))
    assert len(image.getcolors(10**6)) > 100
    svg = ET.parse(download_file(page, "Figure (SVG)", tmp_path))
    assert set(MARKUP_LABELS) <= set(svg.getroot().itertext())
    assert pg.read(download_file(page, "Points and", tmp_path)).classes == sorted(MARKUP_LABELS)
    assert "LogisticRegression(" in download_file(page, "scikit-learn", tmp_path).read_text()
    expect(page.get_by_text("It contains the points")).to_be_visible()
    page.get_by_role("button", name="Build the interactive file").click()
    path = download_file(page, "Interactive file (HTML,", tmp_path)
    offline = new_page(offline=True)
    offline.goto(path.as_uri())
    expect(get_viewer(offline)).to_contain_text("<b>x</b>")
