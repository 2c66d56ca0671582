"""The figures of a grid, and what an editor would object to in it."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from xwsat.oracle.pattern import Breach, pattern_breaches
from xwsat.oracle.rules import word_faults
from xwsat.puzzle.fill import Entry, Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.style import SYMMETRIES, Style
from xwsat.puzzle.wordlist import WordList


class Review(NamedTuple):
    words: int
    blocks: int
    mean_score: float | None  # of the whole entries that have a score
    entries: tuple[Entry, ...]
    breaches: list[Breach]


def review(grid: Grid, words: WordList, requirements: Requirements, style: Style) -> Review:
    """Unlike the verifier, this takes a grid that is partly filled, and judges typed entries too."""
    entries = Fill.of(grid, words).entries
    scores = [entry.score for entry in entries if entry.score is not None]
    return Review(
        words=len(grid.slots),
        blocks=sum(cell.block and not cell.void for _, cell in grid.cells()),
        mean_score=fmean(scores) if scores else None,
        entries=entries,
        breaches=[*_entry_breaches(entries, requirements), *pattern_breaches(grid, style)],
    )


def style_of(grid: Grid) -> Style:
    """The style and the first symmetry that a grid's blocks suggest."""
    blocks = {at for at, cell in grid.cells() if cell.block}
    crossings = list(Counter(at for slot in grid.slots for at in slot.cells).values())
    name = "british" if 4 * crossings.count(1) > len(crossings) else "american"
    size = grid.height, grid.width
    return next(
        style
        for style in (Style(name, symmetry) for symmetry in SYMMETRIES)
        if style.fits(*size) and all(style.images(at, *size) <= blocks for at in blocks)
    )


def _entry_breaches(entries: tuple[Entry, ...], rules: Requirements) -> Iterator[Breach]:
    first: dict[str, Entry] = {}
    for entry in entries:
        slot, word = entry.slot, entry.word
        for fault in word_faults(rules, slot.id, word, entry.score):
            yield Breach(f"{slot.name}: {word} {fault}", slot.cells)
        other = first.setdefault(word, entry).slot
        if other != slot and not rules.allow_repeats:
            yield Breach(f"{slot.name}: {word} repeats {other.name}", slot.cells + other.cells)
