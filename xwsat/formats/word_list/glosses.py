"""Lists in which each word is followed by its clue or meaning, and by no score."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from xwsat.formats.rule_text import COMMENT

Cut = Callable[[str], tuple[str, str]]  # from a line to its word, and the rest or nothing

_SCORED = re.compile(r'[;,\t]\s*+"?[-+]?\d[\d.,]*+"?\s*+(?:[;,\t]|$)')
_WORD = re.compile(r"[^\s;,:]+(?: [^\s;,:]+){0,5}")
_PROSE = re.compile(r"[^\W\d]\S*\s+\S*[^\W\d]")
# Not a comma and a space, which part a row of words as often as a word and its clue.
_MARKS = ("\t", ";(?!;)", r"\s*\|", r",(?![\s,])", r"\s[-–]\s|—", ":", "=", r"\s(?=[(\[])", "  ")


def find_cut(sample: Sequence[str]) -> Cut | None:
    """How to part the lines, if most are a word and then prose."""
    lines = [COMMENT.sub("", line) for line in sample if " " in line and not _SCORED.search(line)]
    if 2 * len(lines) <= len(sample):
        return None
    cuts: list[Cut] = [*(partial(_at_mark, re.compile(mark)) for mark in _MARKS), _at_case]
    words, cut = max(((_headwords(lines, cut), cut) for cut in cuts), key=lambda pair: len(pair[0]))
    # Titles such as `Star Wars: A New Hope` have several words first, and `the Rolling Stones` the same one.
    single = [word for word in words if " " not in word]
    varied = len(set(single)) > max(len(single) > 2, len(single) // 10)
    return cut if 2 * len(words) > len(sample) and 3 * len(single) >= len(words) and varied else None


def _headwords(lines: Sequence[str], cut: Cut) -> list[str]:
    parted = ((word, clue) for word, clue in map(cut, lines) if _WORD.fullmatch(word) and _PROSE.search(clue))
    return [word for word, clue in parted if cut is not _at_case or _is_clue(word, clue)]


def _is_clue(word: str, clue: str) -> bool:
    """Where only the case parts them, a name such as `van Gogh Museum` must not pass."""
    prose = clue.endswith((".", "?")) or any(part[0].islower() for part in clue.split())
    changes = (word.islower() and not clue[0].islower()) or (word.isupper() and len(word) > 1)
    return prose and changes and not clue[0].isdigit()


def _at_mark(mark: re.Pattern[str], line: str) -> tuple[str, str]:
    word, *clue = mark.split(line.strip(), 1)
    return (word.strip(), clue[0].strip()) if clue else (line, "")


def _at_case(line: str) -> tuple[str, str]:
    """`sea otter A furry mammal` and `SEA OTTER a furry mammal` part where the case changes."""
    parts = line.split()
    if not parts or parts[0].startswith(("#", "//")):
        return line, ""
    if parts[0].isupper():
        at = next((at for at, part in enumerate(parts) if not part.isupper()), len(parts))
        if 1 < at < len(parts) and parts[at - 1] in ("A", "I"):
            at -= not parts[at][0].isupper()
    else:
        starts = (at for at, part in enumerate(parts) if at and not part.islower())
        # Two or three plain words are a phrase with no clue; more have a clue with no capital.
        at = next(starts, len(parts) if len(parts) <= 3 else 1)
    return " ".join(parts[:at]), " ".join(parts[at:])


def may_hold_clues(written: Sequence[str]) -> int | None:
    """If most entries could be a word and its clue, or a saying or a name just as well: the first of them."""
    doubtful = [index for index, text in enumerate(written) if " " in text and _reads_as_two(text.split())]
    return doubtful[0] if 2 * len(doubtful) > len(written) else None


def _reads_as_two(parts: list[str]) -> bool:
    if len(parts) >= (3 if parts[-1].endswith(".") else 4):
        return True
    first, rest = parts[0], " ".join(parts[1:])
    return (first.islower() and rest[:1].isupper()) or (first.isupper() and rest != rest.upper())
