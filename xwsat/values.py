"""Checks of what a program passes in. Each returns the value as xwsat holds it, or raises `InputError`."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Number
from typing import Any, TypeVar

from xwsat.errors import InputError

T = TypeVar("T")


def refusal(name: str, wanted: str, value: object) -> InputError:
    try:
        shown = repr(value)
    except ValueError:  # a number with too many digits to print
        shown = "one so large"
    if len(shown) > 60:
        shown = shown[:57] + "..."
    return InputError(f"{name} is {wanted}, not {shown}")


def _real(value: Any) -> float:
    """NaN for what is no real number."""
    try:
        return float(value) if isinstance(value, Number) else math.nan  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _range(least: float | None, most: float | None) -> str:
    if least is None:
        return "" if most is None else f", {most:,} or less"
    return f", {least:,} or more" if most is None else f" from {least:,} to {most:,}"


def _within(value: float, least: float | None, most: float | None) -> bool:
    return (least is None or value >= least) and (most is None or value <= most)


def number(value: Any, name: str, least: float | None = None, most: float | None = None) -> float:
    """A finite number. A whole one stays an `int`."""
    real = _real(value)
    if not (math.isfinite(real) and _within(real, least, most)):
        raise refusal(name, f"a finite number{_range(least, most)}", value)
    return int(value) if isinstance(value, Integral) else real


def whole(value: Any, name: str, least: int | None = None, most: int | None = None) -> int:
    """An integer, which may come as 3.0 or from numpy."""
    is_whole = isinstance(value, Integral) or _real(value).is_integer()
    if not (is_whole and _within(value, least, most)):
        raise refusal(name, f"a whole number{_range(least, most)}", value)
    return int(value)


def flag(value: Any, name: str) -> bool:
    """True or false. Text is refused, because "no" would be true."""
    if value is not None and (isinstance(value, Iterable) or value not in (0, 1)):
        raise refusal(name, "True or False", value)
    return bool(value)


def text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise refusal(name, "text", value)
    return str(value)


def choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {name} {value!r:.60}: choose from {', '.join(choices)}")
    return value


def instance(value: Any, name: str, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{name} takes a {kind.__name__}, not {type(value).__name__}")
    return value


def function(value: Any, name: str) -> Any:
    if not callable(value):
        raise refusal(name, "a function", value)
    return value


def items(value: Any, name: str) -> tuple[Any, ...]:
    """Any collection or iterator. One string is refused, because it would be read a letter at a time."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise refusal(name, "a list, set or tuple", value)
    return tuple(value)


def pairs(value: Any, name: str) -> tuple[tuple[Any, Any], ...]:
    """A mapping's items, or a collection of pairs."""
    found = items(value.items() if isinstance(value, Mapping) else value, name)
    if not all(isinstance(each, tuple | list) and len(each) == 2 for each in found):
        raise refusal(name, "a dict, or a list of pairs", value)
    return tuple((first, second) for first, second in found)


def settle(frozen: object, **fields: object) -> None:
    """Sets fields of a frozen dataclass, from its `__post_init__`."""
    for name, value in fields.items():
        object.__setattr__(frozen, name, value)
