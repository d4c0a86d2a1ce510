"""Limits BLAS to one thread while a model trains.

NumPy and SciPy each have a BLAS thread pool. On matrices this small the two pools contend, which
can make a fit thirty times slower.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock, Thread

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

_lock = Lock()
_restore_stack = ExitStack()
_caller_count = 0


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """The limit is process-wide, so the first caller sets it and the last to leave restores it."""
    global _caller_count
    with _lock:
        if not _caller_count:
            _run_in_new_thread(_set_limit)
        _caller_count += 1
    try:
        yield
    finally:
        with _lock:
            _caller_count -= 1
            if not _caller_count:
                _run_in_new_thread(_restore_stack.close)


@cache
def _get_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _set_limit() -> None:
    _restore_stack.callback(_get_controller().limit(limits=1).restore_original_limits)


def _run_in_new_thread(function: Callable[[], None]) -> None:
    # threadpoolctl ignores all threads but the one that set a limit, for as long as that one lives.
    thread = Thread(target=function)
    thread.start()
    thread.join()
