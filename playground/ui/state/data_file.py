"""The bytes of uploaded files, within one memory limit for all sessions."""

import ctypes
import hashlib
import platform
import threading
import time
from collections.abc import Hashable
from typing import TYPE_CHECKING
from weakref import WeakSet

if TYPE_CHECKING:
    from playground.readers import Table

MAX_RESIDENT_BYTES = 112 * 1024 * 1024


class FileEvictedError(Exception):
    """The server has dropped a file's bytes, so the browser must send its copy."""


class DataFile:
    """An uploaded file. Its memory is freed with the last state that refers to it.

    When all files together exceed `MAX_RESIDENT_BYTES`, the least recently used lose their parsed
    tables, and then their bytes. The rows already selected from them are not affected.
    """

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.digest = hashlib.sha256(content).hexdigest()
        self.content: bytes | None = content
        self._parsed: tuple[Hashable, Table, int] | None = None  # options, table, size in bytes
        with _lock:
            for other in _files:
                if other.digest == self.digest:  # share the bytes, and restore any evicted ones
                    other.content = content
        self._register()

    def __repr__(self) -> str:
        return f"DataFile({self.name!r}, {self.digest})"

    def open_table(
        self, sheet: int | None, encoding: str | None, case_sensitive: bool, locale: str | None
    ) -> "Table":
        """Return `readers.open_table` of this file. Raise `FileEvictedError` if it has no bytes."""
        from playground import readers  # imported on first use, to keep the page's start fast

        content, parsed = self.content, self._parsed
        if content is None:
            raise FileEvictedError
        if parsed and parsed[0] == (sheet, encoding, case_sensitive):
            table = parsed[1]
        else:
            self._parsed = parsed = None  # frees the old table before the next is built
            table = readers.open_table(content, sheet, encoding, case_sensitive, locale)
            size = sum(column.cells.nbytes for column in table.columns)
            self._parsed = (table.sheet_index, encoding, case_sensitive), table, size
        self._register()
        return table

    @property
    def table_bytes(self) -> int:
        parsed = self._parsed
        return parsed[2] if parsed else 0

    def _register(self) -> None:
        """Mark this file as the most recently used, and evict others down to the limit."""
        self._last_use_time = time.monotonic()
        with _lock:
            _files.add(self)
            others = [file for file in _files if file.digest != self.digest]
            others.sort(key=lambda file: file._last_use_time)
            for attribute in ("_parsed", "content"):
                for file in others:
                    if get_resident_bytes() > MAX_RESIDENT_BYTES:
                        setattr(file, attribute, None)


_files: WeakSet[DataFile] = WeakSet()
_lock = threading.RLock()


def release_free_memory() -> None:
    """Return free heap pages to the system. Allocators otherwise keep each thread's peak."""
    import pyarrow  # type: ignore[import-untyped]

    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def get_resident_bytes() -> int:
    with _lock:
        content_sizes = {file.digest: len(file.content) for file in _files if file.content}
        return sum(content_sizes.values()) + sum(file.table_bytes for file in _files)
