"""Lines of words that read as entries, but may have been meant as something else.

Spaces and punctuation take no cell, so nearly any line is a valid entry. These tests are shared by word
lists, theme files and files of words to keep apart, and only ever lead to a warning.
"""

import re
from collections.abc import Sequence

_HEADING = re.compile(r"(?i)(theme ?)?(themes?|words?|word ?list|entry|entries|answers?|phrases?)|.*:")
_MARKS = (",", "/", ":", "(", " - ", " – ", "—")


def may_be_title(first: str, numbers: Sequence[int]) -> bool:
    """Whether the first entry reads as a heading, or stands apart. `numbers` are the entries' lines."""
    if len(numbers) < 3:
        return False
    return bool(_HEADING.fullmatch(first)) or numbers[1] - numbers[0] > numbers[2] - numbers[1]


def run_together(written: Sequence[str]) -> tuple[int, str] | None:
    """If most entries hold a mark that must have been meant to part them: the first such, and a warning."""
    for mark in _MARKS:
        marked = [index for index, text in enumerate(written) if mark in text.strip(mark)]
        if 2 * len(marked) > len(written):
            return marked[0], (
                f"{mark.strip()!r} parts nothing here, so {written[marked[0]][:40]!r} is one entry; "
                "put each word alone on its line"
            )
    return None
