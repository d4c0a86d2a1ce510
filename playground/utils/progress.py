"""Progress reporting and cancellation, with no callback passed through the numerical code."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from playground.utils.messages import Message

T = TypeVar("T")

DEFAULT_LABEL = Message("Working")
BAR_WIDTH = 25


@dataclass
class _Observer:
    callback: Callable[[float], None]
    item_start: float = 0.0  # the current item's range, as fractions of all the work
    item_size: float = 1.0
    fraction: float = 0.0


_observer: ContextVar[_Observer | None] = ContextVar("observer", default=None)
_label: ContextVar[str] = ContextVar("label", default=DEFAULT_LABEL)


@contextmanager
def observe_progress(callback: Callable[[float], None]) -> Iterator[None]:
    """Call `callback` often with the fraction done, which never falls. It may raise to cancel."""
    token = _observer.set(_Observer(callback))
    try:
        yield
    finally:
        _observer.reset(token)


def tick(item_fraction: float = 0.0) -> None:
    """Notify the observer, if any, that at least `item_fraction` of the current item is done."""
    if observer := _observer.get():
        fraction = observer.item_start + observer.item_size * min(item_fraction, 1.0)
        observer.fraction = max(observer.fraction, fraction)
        observer.callback(observer.fraction)


def track(items: Sequence[T]) -> Iterator[T]:
    """Yield `items`, counting each as an equal part of the current item. Loops may nest."""
    if _observer.get() is None:
        yield from items
        return
    for index, item in enumerate(items):
        with use_fraction(index / len(items), (index + 1) / len(items)):
            yield item


@contextmanager
def use_fraction(start: float, end: float) -> Iterator[None]:
    """Count the block as the part of the current item from `start` to `end`."""
    observer = _observer.get() or _Observer(lambda fraction: None)
    outer_start, outer_size = observer.item_start, observer.item_size
    observer.item_start += start * outer_size
    observer.item_size *= end - start
    try:
        tick()
        yield
    finally:
        observer.item_start, observer.item_size = outer_start, outer_size


@contextmanager
def show_progress_bar(is_enabled: bool) -> Iterator[None]:
    """Draw a text progress bar on standard error, which terminals and notebooks both redraw."""
    if not is_enabled:
        yield
        return
    shown_percent = -1

    def draw(fraction: float) -> None:
        nonlocal shown_percent
        if (percent := int(100 * fraction)) > shown_percent:
            shown_percent, bar = percent, "#" * int(BAR_WIDTH * fraction)
            print(f"\r[{bar:<{BAR_WIDTH}}] {percent:3}%", end="", file=sys.stderr, flush=True)

    try:
        with observe_progress(draw):
            yield
        draw(1.0)
    finally:
        print(file=sys.stderr)


@contextmanager
def use_label(label: str) -> Iterator[None]:
    """Name the work within the block for a progress bar. An empty `label` keeps the outer one."""
    token = _label.set(label or _label.get())
    try:
        yield
    finally:
        _label.reset(token)


def get_label() -> str:
    return _label.get()
