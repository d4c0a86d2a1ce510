"""Record docs/drag.gif from the real page: python -m tests.record_animation"""

import io

from PIL import Image

from tests.browser import actions
from tests.browser.harness import DEFAULT_VIEWPORT, launch_chromium, open_url, start_server
from tests.shared_files import ROOT

STOPS = [*range(37, 0, -3), *range(1, 56, 3), *range(55, 37, -3)]


def main():
    frames = []
    with start_server() as server, launch_chromium() as browser:
        page = browser.new_page(viewport=DEFAULT_VIEWPORT)
        open_url(page, server.url)
        box = actions.get_lambda_slider(page).bounding_box()
        track = box | {"x": box["x"] + 13, "width": box["width"] - 26}  # less the thumb's width
        page.mouse.move(*actions.get_pixel_position(track, STOPS[0] / 61, 0.5))
        page.mouse.down()
        for stop in STOPS:
            page.mouse.move(*actions.get_pixel_position(track, stop / 61, 0.5))
            page.wait_for_timeout(200)
            screenshot = page.screenshot(clip={"x": 0, "y": 0, "width": 1366, "height": 732})
            frames.append(Image.open(io.BytesIO(screenshot)).convert("RGB"))
    # One palette for all, so that what does not move is stored once.
    palette = frames[0].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=200)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    durations = [900, *(500 if stop in (min(STOPS), max(STOPS)) else 160 for stop in STOPS[1:])]
    first.save(
        ROOT / "docs/drag.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
