"""Let one step of a pipeline work while the next is busy."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
DEPTH = 6


def ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items and errors in the same order, made a few in advance by another thread."""
    source = ([item] for item in items)
    pool = ThreadPoolExecutor(1)
    try:
        waiting = deque(pool.submit(next, source, []) for _ in range(DEPTH))
        while made := waiting.popleft().result():
            waiting.append(pool.submit(next, source, []))
            yield from made
    finally:
        pool.shutdown(cancel_futures=True)
