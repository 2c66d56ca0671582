"""What the readers of puzzle files share: options, messages, and matching a file's clues to slots.

A `Grid` derives its slots and numbers from blocks and bars. A file may state others, so they are
compared here, and a puzzle that would become a different puzzle is refused.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from xwsat import files
from xwsat.errors import InputError, warn
from xwsat.formats.features import printable
from xwsat.puzzle.grid import Grid, Position, Slot, check_size, describe
from xwsat.puzzle.letters import fold
from xwsat.puzzle.puzzle import Puzzle

MAX_REBUS = 100
GREY = "#D0D0D0"


@dataclass(frozen=True)
class Clue:
    """A clue as its file states it."""

    number: str
    heading: str  # Across, Down, or whatever else the file calls its list
    text: str
    cells: tuple[Position, ...] = ()  # where the file lists them

    @property
    def name(self) -> str:
        return printable(f"{self.number[:20]}-{self.heading[:40]}")


@dataclass(frozen=True)
class Reading:
    """One file being read."""

    source: str
    block: str | None = None
    charset: str = "utf-8"
    keep_letters: str = ""
    verbatim: bool = False
    dropped: dict[str, None] = field(default_factory=dict)

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.source}:{line}: {message}" if line else f"{self.source}: {message}")

    def text(self, data: bytes) -> str:
        return files.decode(data, self.source, self.charset)

    def drop(self, feature: str) -> None:
        """Notes something that a `Puzzle` has no place for. `finish` names them all in one warning."""
        self.dropped[feature] = None

    def check_size(self, height: int, width: int) -> None:
        try:
            check_size(height, width)
        except InputError as error:
            raise self.error(str(error)) from None

    def colour(self, written: str) -> str:
        """A cell's shade. White is none, and a colour given by name or by index becomes grey."""
        digits = written.strip().removeprefix("#").upper()
        if re.fullmatch("[0-9A-F]{3}", digits):
            digits = "".join(digit * 2 for digit in digits)
        if digits in ("", "FFFFFF", "WHITE"):
            return ""
        if re.fullmatch("[0-9A-F]{6}", digits):
            return f"#{digits}"
        self.drop("named colours (shaded grey instead)")
        return GREY

    def match_clues(
        self, grid: Grid, numbers: Mapping[Position, str], clues: Sequence[Clue], *, listed: bool = False
    ) -> dict[str, str]:
        """The clues by slot id.

        `numbers` are those that the file prints in its cells; `listed` says that it names every entry.
        """
        starts = _starts(grid)
        places = {number: position for position, number in numbers.items()}
        matched: dict[str, str] = {}
        linked: set[str] = set()
        renumbered = ""
        for clue in clues:
            number = re.split(r"[,/&\s]", clue.number.strip())[0]
            if clue.cells:
                slots = self.slots_along(starts, clue.cells, clue.name)
            elif clue.heading not in ("Across", "Down"):
                raise self.error(f"{clue.name} is neither across nor down, and no other entry is supported")
            elif slot := starts.get((places.get(number, (-1, -1)), clue.heading[0])):
                slots = [slot]
            else:
                raise self.error(f"there is a clue for {clue.name}, but the grid has no such slot")
            first = slots[0]
            if clue.text and matched.get(first.id, clue.text) != clue.text:
                raise self.error(f"{first.name} has two clues")
            linked.update(each.id for each in slots)
            if len(slots) > 1 or number != clue.number.strip():
                self.drop("the links between entries that share a clue")
            if number and number != str(first.number):
                renumbered = renumbered or f"{clue.name} is now {first.name}"
            if clue.text:
                matched[first.id] = clue.text
        for slot in grid.slots:
            if slot.id not in linked and (listed or (numbers and slot.cells[0] not in numbers)):
                raise self.unclued(slot)
        if renumbered:
            warn(f"{self.source}: renumbered in the standard way ({renumbered}); check cross-references")
        elif numbers and numbers != {slot.cells[0]: str(slot.number) for slot in grid.slots}:
            self.drop("non-standard cell numbers")
        return matched

    def slots_along(
        self, starts: Mapping[tuple[Position, str], Slot], cells: Sequence[Position], name: str
    ) -> list[Slot]:
        """The slot with these cells, or the several that a linked entry runs through."""
        slots: list[Slot] = []
        done = 0
        while done < len(cells):
            fitting = (starts[cells[done], way] for way in "AD" if (cells[done], way) in starts)
            slot = next((s for s in fitting if s.cells == tuple(cells[done : done + len(s.cells)])), None)
            if not slot or slot in slots:
                raise self.error(
                    f"{name}, from {describe(cells[0])}, is not a straight run between blocks or bars: "
                    "diagonal, bent and partial entries are not supported"
                )
            slots.append(slot)
            done += len(slot.cells)
        return slots

    def unclued(self, slot: Slot) -> InputError:
        way = "across" if slot.direction == "A" else "down"
        return self.error(
            f"the run of cells {way} from {describe(slot.cells[0])} is not an entry in this file: "
            "only grids where every run is an entry are supported"
        )

    def finish(self, puzzle: Puzzle) -> Puzzle:
        """The puzzle with its letters in capitals and its text fit to print."""
        grid = puzzle.grid
        written = {at: cell.letters for at, cell in grid.cells() if cell.letters}
        if long := [at for at, letters in written.items() if len(letters) > MAX_REBUS]:
            raise self.error(f"the cell at {describe(long[0])} holds over {MAX_REBUS} letters")
        capitals = {at: _capitals(letters) for at, letters in written.items()}
        letters = capitals
        if not self.verbatim:
            # Digits and symbols stay: they are typed in, so no word list has to supply them.
            letters = {
                at: "".join(fold(each, self.keep_letters) or each for each in text)
                for at, text in capitals.items()
            }
            if folded := "".join(sorted(_characters(capitals.values()) - _characters(letters.values()))):
                warn(f"{self.source}: {folded} read as plain letters; --keep-letters {folded} keeps them")
        if self.dropped:
            warn(f"{self.source}: not kept: {', '.join(self.dropped)}")
        return replace(
            puzzle,
            grid=grid.with_letters(letters),
            title=_tidy(puzzle.title),
            author=_tidy(puzzle.author),
            copyright=_tidy(puzzle.copyright),
            notes=_tidy(puzzle.notes),
            clues={slot: tidy for slot, text in puzzle.clues.items() if (tidy := _tidy(text))},
        )


def _starts(grid: Grid) -> dict[tuple[Position, str], Slot]:
    return {(slot.cells[0], slot.direction): slot for slot in grid.slots}


def _capitals(letters: str) -> str:
    return "".join(printable(unicodedata.normalize("NFC", letters)).replace("ß", "ẞ").upper().split())


def _characters(texts: Iterable[str]) -> set[str]:
    return set("".join(texts))


def _tidy(text: str) -> str:
    return printable(text).strip()
