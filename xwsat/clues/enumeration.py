"""The lengths in brackets that end a clue, such as (5), (3,5) or (2-4)."""

import re

_AT_END = re.compile(r"\(\d{1,2}(?:[,\-–' ]{1,2}\d{1,2})*(?: letters)?\)$")


def without_enumeration(clue: str) -> str:
    return _AT_END.sub("", clue.rstrip()).rstrip()


def parts(clue: str) -> list[int]:
    """The lengths that the clue's enumeration gives, if it has one."""
    found = _AT_END.search(clue.rstrip())
    return [int(number) for number in re.findall(r"\d+", found[0])] if found else []
