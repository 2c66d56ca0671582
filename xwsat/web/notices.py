"""Warnings, caught so that the page can show them."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from xwsat.errors import InputWarning

_catching = threading.RLock()  # the warnings filter belongs to the whole process


@contextmanager
def caught_warnings() -> Iterator[list[str]]:
    """The list has the block's warnings once it ends."""
    messages: list[str] = []
    with _catching, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield messages
    messages += (str(each.message) for each in caught if each.category is InputWarning)
