"""Warnings, caught so that the page can show them."""

import threading
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from xwsat.errors import InputWarning, WarningKind, warn

catching = threading.RLock()  # the warnings filter belongs to the whole process


@contextmanager
def _recording() -> Iterator[list[InputWarning]]:
    found: list[InputWarning] = []
    with catching, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield found
    found += (each.message for each in caught if isinstance(each.message, InputWarning))


@contextmanager
def caught_warnings() -> Iterator[list[str]]:
    """The list has the block's warnings once it ends."""
    messages: list[str] = []
    with _recording() as found:
        yield messages
    messages += map(str, found)


@contextmanager
def repeated_warnings(but: Collection[WarningKind] = ()) -> Iterator[list[str]]:
    """As `caught_warnings`, and each is then given again, once. Those of the kinds `but` are dropped."""
    messages: list[str] = []
    with _recording() as found:
        yield messages
    kinds = {str(each): each.kind for each in found if each.kind not in but}
    for message, kind in kinds.items():
        messages.append(message)
        warn(message, kind)
