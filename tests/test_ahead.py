import itertools
import threading

import pytest

from disguise.ahead import DEPTH, ahead


@pytest.mark.parametrize("count", [0, 1, DEPTH, DEPTH + 1, 100])
def test_every_item_comes_in_order_even_an_empty_one(count):
    items = [[None, 0, [], number][number % 4] for number in range(count)]
    assert list(ahead(items)) == items


def test_an_error_comes_after_the_items_before_it_and_never_passes_for_the_end():
    def failing():
        yield from range(3)
        raise OSError("disk")

    seen = []
    with pytest.raises(OSError, match="disk"):
        seen.extend(ahead(failing()))
    assert seen == [0, 1, 2]


def test_stopping_early_stops_the_thread():
    before, source = set(threading.enumerate()), itertools.count()
    items = ahead(source)
    next(items)
    items.close()
    assert set(threading.enumerate()) <= before
    assert next(source) <= DEPTH + 1
