"""The time to open each lesson step and its answer: python -m tests.benchmarks.lessons"""

import time

from playground.lessons.registry import LESSON_TITLES, load_steps
from tests.browser.harness import DEFAULT_VIEWPORT, launch_chromium, open_url, start_server
from tests.browser.test_lessons import answer_question, wait_for_step


def measure_lesson(page, lesson_id):
    """Yield the step's id, and the milliseconds to open it and to show its answer."""
    for number, step_id in enumerate(load_steps(lesson_id), 1):
        if number == 1:
            page.get_by_role("button", name="Lessons").click()
            link = page.locator(f'a[href$="/{lesson_id}"]').last
            link.hover()
        start = time.perf_counter()
        if number == 1:
            link.click()
        else:
            page.keyboard.press("PageDown")
        wait_for_step(page, lesson_id, number)
        opened = time.perf_counter()
        answer_question(page)
        yield step_id, 1000 * (opened - start), 1000 * (time.perf_counter() - opened)


if __name__ == "__main__":
    with start_server() as server, launch_chromium() as browser:
        page = browser.new_page(viewport=DEFAULT_VIEWPORT, locale="en-US")
        open_url(page, server.url)
        print("| Lesson | Step | Opening, ms | Answer, ms |\n| --- | --- | --- | --- |")
        for lesson_id in LESSON_TITLES:
            for step_id, opening_time, answer_time in measure_lesson(page, lesson_id):
                print(f"| {lesson_id} | {step_id} | {opening_time:.0f} | {answer_time:.0f} |")
