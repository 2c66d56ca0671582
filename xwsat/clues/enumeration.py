"""The lengths in brackets that end a clue, such as (5), (3,5) or (2-4)."""

import re

_AT_END = re.compile(r"\(\d{1,2}(?:[,\-–' ]{1,2}\d{1,2})*(?: letters)?\)$")


def without_enumeration(clue: str) -> str:
    return _AT_END.sub("", clue.rstrip()).rstrip()
