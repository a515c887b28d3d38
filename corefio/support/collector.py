"""Makes Python's garbage collector run less often while corefio works."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLDS = (200_000, 20, 100)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Raises the collector's thresholds within a block, or within a function that it decorates.

    Documents are many small objects with no cycles. Frequent collection finds nothing among them, takes a fifth of the
    time, and takes more the longer a document is. A program that collects even less often, or never, keeps its setting.
    """
    usual = gc.get_threshold()
    if not 0 < usual[0] < _THRESHOLDS[0]:
        yield
        return
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
