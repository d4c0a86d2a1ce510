"""A cache of function results, bounded by size."""

import hashlib
import pickle
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple

from cachetools import LRUCache

from playground.i18n import get_language
from playground.utils import progress

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MAX_CACHE_BYTES = 128 * 1024 * 1024
ENTRY_OVERHEAD_BYTES = 2000


class Cache:
    """A thread-safe LRU cache. The key is the function, its arguments and the current language.

    An argument with a `cache_key` attribute is represented by it. That of a data set is a digest
    of all its rows, so a result reaches only a caller who has the same rows.
    """

    def __init__(self, max_bytes: int = MAX_CACHE_BYTES) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(
            max_bytes, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()

    def get_or_compute(
        self, function: Callable[[*Arguments], T], *arguments: *Arguments, label: str = ""
    ) -> T:
        """Return `function(*arguments)`, which callers must not mutate.

        `function` must be defined at module level and depend on its arguments alone. `label`
        names the work on a progress bar.
        """
        key = create_key(function, *arguments)
        with self._lock:
            entry = self._entries.get(key)
        if entry is None:
            with progress.use_label(label):
                value = function(*arguments)
            serialized = value if isinstance(value, str | bytes) else pickle.dumps(value, 5)
            entry = value, len(serialized) + ENTRY_OVERHEAD_BYTES
            if entry[1] <= self._entries.maxsize:
                with self._lock:
                    self._entries[key] = entry
        return entry[0]


def create_key(function: Callable[..., Any], *arguments: Any) -> Hashable:
    keys = (getattr(argument, "cache_key", argument) for argument in arguments)
    return function.__module__, function.__qualname__, get_language(), *keys


def hash_key(key: Hashable) -> str:
    """Return a short id for `key`, to send to the browser."""
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


SHARED_CACHE = Cache()
