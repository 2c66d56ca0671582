"""The faults of a specification that rule out every pattern. Each is worded for an error message."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from xwsat.design.specification import Specification
from xwsat.oracle.rules import JudgedEntry, pair_faults
from xwsat.puzzle.grid import Grid, Position, Slot, describe
from xwsat.puzzle.message import PATHS, rim
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.start import Start
from xwsat.puzzle.style import SYMMETRIES, Style

MAX_THEME_ENTRIES = 50


def first_fault(specification: Specification) -> str | None:
    """Each check may rely on the ones before it."""
    for check in (_shape, _requirements, _theme, _start, _message, _given_entries):
        for fault in check(specification):
            return fault
    return None


def _shape(specification: Specification) -> Iterator[str]:
    style = specification.style
    height, width = specification.grid.height, specification.grid.width
    if min(height, width) < style.min_length:
        yield f"a {height}x{width} grid has no room for entries of {style.min_length} letters"
    if not style.fits(height, width):
        yield f"{style.symmetry} symmetry needs a square grid, not {height}x{width}"


def _requirements(specification: Specification) -> Iterator[str]:
    requirements = specification.requirements
    if requirements.named_slots:
        yield "a rule for one slot needs a grid, and a design has none yet"
    if requirements.min_theme or requirements.symmetric_theme:
        yield "a design places every theme entry, in symmetric slots where lengths allow"


def _theme(specification: Specification) -> Iterator[str]:
    style, longest = specification.style, specification.longest_entry
    if len(specification.to_place) > MAX_THEME_ENTRIES:
        yield (
            f"a design takes at most {MAX_THEME_ENTRIES} theme entries, and places them all; "
            "`xwsat theme` fits as many as it can from a longer list"
        )
    kind = "entry" if style.allows_down else "across entry"
    for entry in specification.to_place:
        if not style.min_length <= len(entry) <= longest:
            yield (
                f"the theme entry {entry} has {len(entry)} letters, "
                f"and an {kind} here has {style.min_length} to {longest}"
            )


def _start(specification: Specification) -> Iterator[str]:
    start, style = specification.start, specification.style
    if start.grid.wrap or start.grid.overhang:
        yield "a designed grid's entries neither wrap round nor overhang"
    if style.name == "barred" and any(cell.block for _, cell in start.grid.cells()):
        yield "a barred design has no blocks or void cells, and the grid to start from has some"
    if style.name != "barred" and start.bars:
        yield "the grid to start from has bars: use --style barred"
    clash = _asymmetry(start, style)
    if clash:
        yield _describe_asymmetry(start, style, *clash)


def _describe_asymmetry(start: Start, style: Style, stop: Position, opposite: Position) -> str:
    styles = [replace(style, symmetry=name) for name in SYMMETRIES]
    fitting = [each for each in styles if each.fits(start.grid.height, start.grid.width)]
    possible = [each.symmetry for each in fitting if not _asymmetry(start, each)]
    if not possible:
        return f"the typed entries leave no way to end one of them, at {describe(stop)}"
    return (
        f"under {style.symmetry} symmetry the end of an entry at {describe(stop)} needs another "
        f"at {describe(opposite)}, where something is typed; these would do: {', '.join(possible)}"
    )


def _asymmetry(start: Start, style: Style) -> tuple[Position, Position] | None:
    """A cell that must be or have a block or bar, and the one opposite that cannot."""
    scale = 2 if style.name == "barred" else 1
    shape = scale * (start.grid.height - 1) + 1, scale * (start.grid.width - 1) + 1
    closed, white = _forced_sites(start, scale)
    for r, c in sorted(closed):
        clashing = style.images((r, c), *shape) & white
        if clashing:
            y, x = min(clashing)
            return (r // scale, c // scale), (y // scale, x // scale)
    return None


def _forced_sites(start: Start, scale: int) -> tuple[set[Position], set[Position]]:
    """The places in the drawing that the start closes, and those that it keeps open."""
    closed = {at for at, cell in start.grid.cells() if cell.block}
    closed |= {(2 * r + 1, 2 * c) if below else (2 * r, 2 * c + 1) for (r, c), below in start.bars}
    white = {(scale * r, scale * c) for (r, c), _ in start.grid.cells() if start.stays_white((r, c))}
    for cells in start.entries:
        top, left, bottom, right = (scale * index for index in (*cells[0], *cells[-1]))
        if bottom > top:
            closed |= {(top - 1, left), (bottom + 1, left)}
        else:
            closed |= {(top, left - 1), (top, right + 1)}
        white |= set(product(range(top, bottom + 1), range(left, right + 1)))
    return closed, white


def _message(specification: Specification) -> Iterator[str]:
    grid = specification.grid
    message, along = specification.requirements.message, specification.requirements.along
    if not message:
        return
    rooms = {"perimeter": len(rim(grid.height, grid.width)), "diagonal": min(grid.height, grid.width)}
    room = rooms.get(along, grid.height * grid.width)
    if len(message) > room:
        yield f"the message has {len(message)} letters, and at most {room} fit {PATHS[along]}"
    if along == "unchecked" and specification.style.all_checked:
        yield "an American grid has no unchecked cell for the message: use --style british or barred"
    if any(len(cell.letters) > 1 for _, cell in grid.cells()):
        yield "a design takes a message or a rebus, but not both"


def _given_entries(specification: Specification) -> Iterator[str]:
    """Two entries that clash would have every pattern refuted, one at a time."""
    for word in specification.given:
        if word in specification.requirements.banned:
            yield f"the theme entry {word} is banned"
    # The oracle's rules for pairs read only the words, so the slots and the grid are stand-ins.
    entries = [
        JudgedEntry(Slot(number, "A", ()), word, given=False)
        for number, word in enumerate(specification.given)
    ]
    problem = Problem(Grid.open(2, 2), specification.words, specification.fill_requirements)
    for later, earlier, fault in pair_faults(problem, entries):
        yield f"the theme entries {earlier.word} and {later.word} clash: one {fault} the other"
