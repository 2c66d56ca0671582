"""A word's score, as a list, an option or a program gives it."""

import math
import re
from contextlib import suppress
from typing import Any

from xwsat.errors import InputError

DEFAULT_SCORE = 50.0
MAX_SCORE = 1e9
NUMBER = r"[-+−]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:[eE][-+]?\d++)?"
THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
TOO_HIGH = f"the score is past the limit of {MAX_SCORE:,.0f}"


def read_number(field: str, thousands: re.Pattern[str] = THOUSANDS) -> float | str:
    """The number in a score's field, NaN if the field is empty, or else why it holds none."""
    field = field.partition(";")[0].strip()
    if not field:
        return math.nan
    if not re.fullmatch(NUMBER, field):
        return "the score is not a number"
    if thousands.fullmatch(field):
        return "the mark in the score could be for thousands or for decimals"
    number = float(field.replace(",", ".").replace("−", "-"))
    return number if math.isfinite(number) else TOO_HIGH


def checked_score(given: Any, word: str) -> float:
    """As in a file, a score below 0 is 0."""
    number: float | str = math.nan
    with suppress(TypeError, ValueError, OverflowError):
        number = read_number(given) if isinstance(given, str) else float(given)
    if isinstance(number, str) or not abs(number) <= MAX_SCORE:
        cause = number if isinstance(number, str) else f"a score is a number up to {MAX_SCORE:,.0f}"
        raise InputError(f"cannot score {word[:60]!r}: {cause}")
    return max(0.0, number)


def score_text(score: float) -> str:
    """Text that reads back as the same score."""
    return str(int(score)) if score.is_integer() else repr(score)
