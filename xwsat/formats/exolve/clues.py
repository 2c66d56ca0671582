"""Exolve's lines of clues: cells, a label and its links, the text up to its enumeration, an annotation."""

import re
from collections.abc import Iterator

from xwsat.formats.clue_lists import Clue, clue_name, not_an_entry
from xwsat.formats.exolve.sections import ExolveSection, Places
from xwsat.formats.markup import from_html
from xwsat.formats.reading import HINTS, Reading, excerpt
from xwsat.puzzle.grid import Position

HEADINGS = {"across": "Across", "down": "Down", "nodir": "Clues"}
LENGTHS = r"\([1-9][0-9,.'’\s-]*\)"
LINK = r"(?:,|and|&amp;|&|/)\s*"
NO_WORDS = "(?)*"  # a hidden enumeration: Exolve skips a clue that has nothing after its label
HINT = re.compile("(?i)(hint|concise):")

_LABEL = r"(?:[aAdD]?[1-9][0-9]*|\[[^\]]{1,40}\])(?i:(?:across|ac|a|down|dn|d)\b)?"
# As in `1, 5 down Clue`. After `5a`, which has its direction already, the word belongs to the clue.
_SPACED_DIRECTION = r"(?i:(?<![a-z]) (?:across|down|ac|dn)\b(?=,| (?-i:[A-Z0-9])))"
_LINKED = rf"\s*(?:,\s*|{LINK}(?=[1-9])){_LABEL}{_SPACED_DIRECTION}?"
CLUE = re.compile(rf"((?>#\w+\s*)*+)({_LABEL}(?>{_LINKED})*+)(?:\s*\.(?!\.))?(.*)")
_AFTER = r"(\*?)((?:\s*</\w+>)*)"  # a star hides the enumeration, and tags may close round it
_WORDS = r"\([^()]{0,40}\s(?:wo?r?d?s?|le?t?t?e?r?s?)[^()a-z]{0,9}\)|\(\s*\?\s*\)"
_ENUMERATION = re.compile(rf"(?i)({LENGTHS}|{_WORDS}){_AFTER}")
_ABBREVIATION = re.compile(
    rf"(?i)(\([^()]{{0,40}}(?:ab?br?e?v?i?a?t?i?o?n?|acro?n?y?m?)[^()a-z]{{0,9}}\)){_AFTER}"
)


def read_clues(section: ExolveSection, places: Places, reading: Reading) -> Iterator[Clue]:
    heading = HEADINGS[section.name]
    way = heading[0] if section.name != "nodir" else ""
    name = f"exolve-{section.name}"
    if section.value:
        reading.drop("headings and other lines among the clues", excerpt(section.value))
    for number, line in section.lines:
        if HINT.match(line):
            reading.drop(HINTS, name)
        elif not (found := CLUE.match(line)):
            reading.drop("headings and other lines among the clues", excerpt(line))
        else:
            label = re.sub(r"^[aAdD]?([0-9]+)[a-zA-Z]*", r"\1", found[2])
            name = clue_name(label, heading)
            cells = _cells(found[1], way, places, reading, number)
            if found[3].strip() == "*" and (deleted := places.slot(label + way)):
                raise not_an_entry(reading, deleted)
            text, annotation = parted(found[3])
            if label.startswith("["):
                cells = _revealed(annotation, places) or cells
            text, marks = re.subn(r"~\{(?:\{[^{}]*\})?|\}~", "", text)
            if marks or re.sub(r"^(?:\[[^\]]*\]|[_\s])*", "", annotation):
                reading.drop(HINTS, name)
            loose = not cells and label.startswith("[")
            yield Clue(label, heading, from_html(text, reading, name).strip(), cells, loose, place=number)


def _cells(written: str, way: str, places: Places, reading: Reading, line: int) -> tuple[Position, ...]:
    """The entry of a clue that gives all of its cells, or its first."""
    cells = []
    for name in written.replace("#", " ").split():
        if not (cell := places.cell(name)):
            raise reading.error(f"the grid has no cell {excerpt(name)}", line)
        cells.append(cell)
    if len(cells) != 1:
        return tuple(cells)
    slots = [slot for slot in places.starting(cells[0]) if way in ("", slot.direction)]
    return slots[0].cells if len(slots) == 1 else ()


def _revealed(annotation: str, places: Places) -> tuple[Position, ...]:
    """A jigsaw's clue may name its entries for the solution, as in [2d 5a] or [a1 b1 c1]."""
    brackets = re.match(r"\[([^\]]*)\]\s*(?:\[([^\]]*)\])?", annotation)  # the other may hold the answer
    for names in map(str.split, brackets.groups("") if brackets else ()):
        if slots := dict.fromkeys(filter(None, map(places.slot, names))):
            return tuple(at for slot in slots for at in slot.cells)
        cells = tuple(filter(None, map(places.cell, names)))
        if cells and any(slot.cells == cells for slot in places.starting(cells[0])):
            return cells
    return ()


def parted(text: str) -> tuple[str, str]:
    """The clue and its annotation. It ends at the first enumeration before a bracket, or else at the last."""
    clue, brackets, _ = text.partition("[]")
    ends = list(_ENUMERATION.finditer(clue))
    # Past the first enumeration in figures, one in words is part of the annotation.
    ends = [end for end in ends if re.fullmatch(LENGTHS, end[1])] or ends
    # One such as (3, abbr.) or (acronym) counts only in a clue that has no other, and then the first does.
    ends = ends or list(_ABBREVIATION.finditer(clue))[:1]
    if not ends or (brackets and not re.compile(r"\s*(\[|$)").match(clue, ends[-1].end())):
        return clue, text[len(clue) :]
    end = next((each for each in ends if re.compile(r" *\[").match(text, each.end())), ends[-1])
    shown = "" if end[2] else end[1]  # a star hides it
    return text[: end.start()] + shown + end[3], text[end.end() :].strip()
