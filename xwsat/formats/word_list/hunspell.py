"""Hunspell dictionaries: a count, and then `stem/FLAGS po:noun` on each line."""

import re
from collections.abc import Iterable, Iterator, Sequence

from xwsat.formats.word_list.entries import Note, Report, Row

_COUNT = re.compile(r"(?m)^ *+(\d{1,9})(?:[ \t]++(?:[#\d].*)?)?$")
_HEAD = 2000  # characters in which the count is sought
_FIELDS = re.compile(r"\t|\s++(?:\w\w:|#)")
_ENTRY = re.compile(r"((?:\\/|[^/])*+)/?(\S*)")
_SCORED = re.compile(r"[^/]*[;,\t]\s*\d|.*;\d+$")
_FLAGGED = re.compile(r"[^\s/]/\S|\s[a-z]{2}:\S")
_SURELY_FLAGGED = re.compile(r"[^\W\d]{2,}/(?![A-Z][a-z]{3})[A-Z\d]")  # and/or and ice/Water are not


def is_dictionary(text: str, sample: Sequence[str], filled: int) -> bool:
    """Flags may be on few lines and on none of the first, and the count is only approximate."""
    if "/" not in text and ":" not in text:
        return False
    if 2 * sum(1 for line in sample if _SCORED.match(line)) > len(sample):
        return False
    if count := _COUNT.search(text, 0, _HEAD):
        near = filled / 2 <= int(count[1]) + 1 <= 2 * filled and text[: count.start()].count("\n") < 5
        if near and _FLAGGED.search(text):
            return True
        flagged = sum(1 for line in sample if _FLAGGED.search(line))
    else:
        flagged = sum(1 for line in sample if line[0].islower() and _SURELY_FLAGGED.match(line))
    return flagged >= 2 and 5 * flagged > len(sample)


def stems(lines: Iterable[tuple[int, str]], affixes: str, report: Report) -> Iterator[Row]:
    """`affixes` is the .aff file, if there is one: it says which flags mark a stem as no word."""
    flags, told = _Flags(affixes), False
    for number, line in lines:
        if not line.strip():
            continue
        if not told and (_COUNT.fullmatch(line) or "/" in line[1:]):
            reason = "a Hunspell dictionary: its stems are read, and the affixes are not expanded"
            report(Note(number, line, "changed", reason, of_file=True))
            told = True
            if _COUNT.fullmatch(line):
                continue
        if line[0] in "\t/#":
            report(Note(number, line, "skipped", "a comment", warns=False))
            continue
        [(stem, marks), *_] = _ENTRY.findall(_FIELDS.split(line.strip(), 1)[0])
        if stem != stem.strip("-") or flags.bar(marks):
            report(Note(number, line, "skipped", "the dictionary forbids it, or has it only for compounds"))
        else:
            yield number, stem.replace("\\/", "/"), ""


class _Flags:
    def __init__(self, affixes: str) -> None:
        def values(key: str) -> list[str]:
            return re.findall(rf"(?m)^\ufeff?(?:{key})[ \t]+(\S+)", affixes)

        self._barring = set(values("FORBIDDENWORD|ONLYINCOMPOUND"))
        self._aliases = {str(number): each for number, each in enumerate(values("AF")[1:], 1)}
        self._flag = re.compile({"long": "..", "num": r"\d+"}.get("".join(values("FLAG")[:1]), "."))

    def bar(self, marks: str) -> bool:
        return not self._barring.isdisjoint(self._flag.findall(self._aliases.get(marks, marks)))
