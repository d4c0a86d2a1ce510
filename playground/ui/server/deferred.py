"""Results that the browser fetches by HTTP when it needs them, outside any Streamlit run.

A response is newline-delimited JSON: any number of `{"progress": fraction, "label": text}`, then
`{"result": value}` or `{"error": text}`. Closing the connection cancels the computation.
"""

import asyncio
import hmac
import json
import secrets
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVarTuple
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from playground.experiment.cache import SHARED_CACHE, create_key
from playground.i18n import get_language, translate, use_language
from playground.ui.server.scheduler import Priority, ScheduledRun
from playground.utils import progress
from playground.utils.exceptions import DataError

Arguments = TypeVarTuple("Arguments")

DEFERRED_PATH = "playground-deferred"
MAX_TASKS_PER_SESSION = 16
MAX_THREAD_COUNT = 200  # all but one wait in the scheduler
PROGRESS_INTERVAL_SECONDS = 0.4
# `identity` stops the gzip middleware, and the last header stops nginx, from buffering progress.
HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity", "X-Accel-Buffering": "no"}


@dataclass(frozen=True, eq=False)
class Task:
    function: Callable[..., str]
    arguments: tuple[Any, ...]
    label: str
    language: str


@dataclass
class Execution:
    """What the worker thread and the response share."""

    fraction: float = 0.0
    label: str = ""
    is_cancelled: threading.Event = field(default_factory=threading.Event)


_secret = secrets.token_bytes(32)  # makes the URL of a visitor's result unguessable
_tasks: WeakValueDictionary[str, Task] = WeakValueDictionary()
_executor = ThreadPoolExecutor(MAX_THREAD_COUNT, "deferred")


def register_deferred(
    function: Callable[[*Arguments], str], *arguments: *Arguments, label: str = ""
) -> str:
    """Return the relative URL of the JSON text `function(*arguments)`, without computing it.

    The requirements on the arguments are those of `Cache.get_or_compute`. The URL is valid while
    it is among a live session's last `MAX_TASKS_PER_SESSION`, and gives 404 afterwards.
    """
    key = repr(create_key(function, *arguments)).encode()
    task_id = hmac.digest(_secret, key, "sha256")[:16].hex()
    task = _tasks.setdefault(task_id, Task(function, arguments, label, get_language()))
    retained = st.session_state.setdefault("deferred_tasks", deque(maxlen=MAX_TASKS_PER_SESSION))
    if task in retained:
        retained.remove(task)
    retained.append(task)
    return f"{DEFERRED_PATH}/{task_id}"


async def serve_deferred(request: Request) -> Response:
    task = _tasks.get(request.path_params["task_id"])
    if task is None:
        return Response(status_code=404)
    return StreamingResponse(stream_task(task), media_type="application/x-ndjson", headers=HEADERS)


async def stream_task(task: Task) -> AsyncIterator[str]:
    execution = Execution()
    future = asyncio.wrap_future(_executor.submit(_execute_task, task, execution))
    try:
        while not (await asyncio.wait([future], timeout=PROGRESS_INTERVAL_SECONDS))[0]:
            yield json.dumps({"progress": execution.fraction, "label": execution.label}) + "\n"
        yield future.result() + "\n"
    finally:
        execution.is_cancelled.set()
        future.cancel()


def _execute_task(task: Task, execution: Execution) -> str:
    def report_progress(fraction: float) -> None:
        run.yield_if_due()
        if execution.is_cancelled.is_set():
            raise CancelledError
        execution.fraction, execution.label = min(fraction, 1.0), translate(progress.get_label())

    with (
        use_language(task.language),
        ScheduledRun(Priority.BACKGROUND) as run,
        progress.observe_progress(report_progress),
    ):
        report_progress(0.0)
        try:
            result = SHARED_CACHE.get_or_compute(task.function, *task.arguments, label=task.label)
        except DataError as error:
            return json.dumps({"error": translate(error.message)})
    return f'{{"result":{result}}}'
