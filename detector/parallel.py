"""Working through many pictures on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

import numba

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS: int = numba.config.NUMBA_NUM_THREADS  # every core that we may use, unless that variable says otherwise
AHEAD = 4  # jobs a thread, so that one slow job does not leave the other threads idle

_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


def in_parallel(work: Callable[[Item], Outcome], items: Iterable[Item], ahead: int = 0) -> Iterator[Outcome]:
    """`map` on threads, in order. It works only a little ahead, so memory stays flat and Ctrl-C stops it at once.

    Given `ahead`, it has taken exactly that many items that it has not yet answered, on any number of cores.
    """
    cancelled = Event()
    pool = ThreadPoolExecutor(THREADS, initializer=_cancelled.set, initargs=(cancelled,))
    pending: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= (ahead or AHEAD * THREADS):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def stop_if_cancelled() -> None:
    """Long jobs call this now and then, as Ctrl-C reaches only the main thread."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise CancelledError
