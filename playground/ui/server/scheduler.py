"""A cooperative scheduler: one run executes at a time, and a pending picture has priority.

Python's threads share one interpreter lock, and NumPy releases it on nearly every call. Thirty
concurrent runs spend longer switching than computing, so they finish sooner in sequence.
"""

import threading
from bisect import insort
from enum import IntEnum
from time import perf_counter

INITIAL_TIME_SLICE_SECONDS = 0.25  # longer than an ordinary run
TIME_SLICE_SECONDS = 0.03  # short, so that heavy work delays other runs little
OVERRUN_TIMEOUT_SECONDS = 1.0  # a run inside one long native call is then dequeued


class Priority(IntEnum):
    """Lower values execute first."""

    PICTURE = 0
    VIEW = 1  # the rest of a run, once its picture is sent
    BACKGROUND = 2  # deferred results, and runs whose time slice has expired


_queue: list["ScheduledRun"] = []  # the executing run, then the others in order of priority
_lock = threading.RLock()


class ScheduledRun:
    """A context manager that blocks until the run may execute. Call `yield_if_due` often."""

    def __init__(self, priority: Priority = Priority.PICTURE) -> None:
        self._priority, self._enqueue_time = priority, perf_counter()
        self._resumed = threading.Condition(_lock)

    def __enter__(self) -> "ScheduledRun":
        self._enqueue_and_wait(INITIAL_TIME_SLICE_SECONDS)
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._dequeue()

    def lower_priority(self) -> None:
        """Let other visitors' pictures precede the remainder of this run."""
        self._priority = max(self._priority, Priority.VIEW)
        self.yield_if_due()

    def yield_if_due(self) -> None:
        """Requeue this run and block if its time slice has expired or a queued run has priority.

        After an expired slice, the run has background priority and a slice of `TIME_SLICE_SECONDS`.
        """
        remaining_seconds = self._deadline - perf_counter()
        if remaining_seconds < 0:
            self._priority, self._enqueue_time = Priority.BACKGROUND, perf_counter()
            remaining_seconds = TIME_SLICE_SECONDS
        elif all(self._get_sort_key() <= run._get_sort_key() for run in _queue[1:2]):
            return
        self._dequeue()
        self._enqueue_and_wait(remaining_seconds)

    def _get_sort_key(self) -> tuple[Priority, float]:
        return self._priority, self._enqueue_time

    def _enqueue_and_wait(self, slice_seconds: float) -> None:
        with _lock:
            self._slice_seconds = slice_seconds
            if _queue:
                insort(_queue, self, lo=1, key=ScheduledRun._get_sort_key)
            else:
                _queue.append(self)
                self._start_slice()
            while self in _queue[1:]:
                self._resumed.wait(OVERRUN_TIMEOUT_SECONDS / 2)
                if _queue and perf_counter() > _queue[0]._deadline + OVERRUN_TIMEOUT_SECONDS:
                    _queue[0]._dequeue()

    def _start_slice(self) -> None:
        self._deadline = perf_counter() + self._slice_seconds
        self._resumed.notify()

    def _dequeue(self) -> None:
        with _lock:
            if self in _queue:  # an overrun may already have dequeued it
                _queue.remove(self)
                if _queue:
                    _queue[0]._start_slice()
