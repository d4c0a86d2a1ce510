import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from playground.i18n import translate, use_language
from playground.ui.server import deferred
from playground.utils import progress
from playground.utils.exceptions import DataError

loop_ended = threading.Event()


@pytest.fixture(autouse=True)
def session_state(monkeypatch):
    state = {}
    monkeypatch.setattr(deferred.st, "session_state", state)
    return state


def encode_language_name(number):
    return json.dumps([translate("English"), number])


def raise_data_error():
    raise DataError("rows must be at most {limit}.", limit=7)


def loop_until_cancelled():
    try:
        while not loop_ended.wait(0.01):
            progress.tick()
    finally:
        loop_ended.set()


def fetch_lines(url, max_line_count=1000):
    """Return the decoded lines of the response, or its status code if that is not 200."""

    async def fetch():
        request = SimpleNamespace(path_params={"task_id": url.rpartition("/")[2]})
        response, lines = await deferred.serve_deferred(request), []
        if response.status_code != 200:
            return response.status_code
        async for line in response.body_iterator:
            lines.append(json.loads(line))
            if len(lines) == max_line_count:
                await response.body_iterator.aclose()
        return lines

    # In its own thread, because a browser test may have left this one a running event loop.
    with ThreadPoolExecutor(1) as executor:
        return executor.submit(asyncio.run, fetch()).result()


def test_result_is_in_the_language_of_its_registration():
    english_url = deferred.register_deferred(encode_language_name, 1)
    with use_language("zh"):
        chinese_url = deferred.register_deferred(encode_language_name, 1)
    assert fetch_lines(chinese_url)[-1] == {"result": ["中文", 1]}
    assert fetch_lines(english_url)[-1] == {"result": ["English", 1]}


def test_data_error_is_reported_as_text():
    url = deferred.register_deferred(raise_data_error)
    assert fetch_lines(url)[-1] == {"error": "rows must be at most 7."}


def test_url_expires_with_its_session_or_after_newer_ones(session_state):
    count = deferred.MAX_TASKS_PER_SESSION + 1
    urls = [deferred.register_deferred(encode_language_name, index) for index in range(count)]
    assert fetch_lines(urls[0]) == 404
    assert fetch_lines(urls[1])[-1] == {"result": ["English", 1]}
    session_state.clear()
    assert fetch_lines(urls[-1]) == 404


def test_closing_the_response_cancels_the_computation():
    url = deferred.register_deferred(loop_until_cancelled, label="Looping")
    assert list(fetch_lines(url, max_line_count=2)[-1]) == ["progress", "label"]
    assert loop_ended.wait(30)
