"""Let one step of a pipeline work while the next is busy."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

DEPTH = 6


def ahead[Item](items: Iterable[Item]) -> Iterator[Item]:
    """The same items and errors in the same order, made a few in advance by another thread."""
    source, pool = iter(items), ThreadPoolExecutor(1)

    def take() -> list[Item]:
        return list(islice(source, 1))

    try:
        waiting = deque(pool.submit(take) for _ in range(DEPTH))
        while made := waiting.popleft().result():
            waiting.append(pool.submit(take))
            yield from made
    finally:
        pool.shutdown(cancel_futures=True)
