"""A grid with what a puzzle file carries round it: title, author and clues."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from xwsat import values
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.written import slot_id

TEXTS = ("title", "author", "copyright", "notes")


@dataclass(frozen=True)
class Puzzle:
    grid: Grid
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    clues: Mapping[str, str] = field(default_factory=dict)  # plain text, by slot id
    theme_slots: frozenset[str] = frozenset()  # ids of the entries that pictures shade

    def __post_init__(self) -> None:
        values.instance(self.grid, "a puzzle", Grid)
        clues = values.pairs(self.clues or {}, "clues")
        values.settle(
            self,
            **{name: values.text(getattr(self, name) or "", f"a puzzle's {name}") for name in TEXTS},
            clues={slot_id(slot): values.text(text, "a clue") for slot, text in clues},
            theme_slots=frozenset(map(slot_id, values.items(self.theme_slots, "theme_slots"))),
        )

    def with_grid(self, grid: Grid) -> "Puzzle":
        """The puzzle refilled. An entry keeps its clue only if it has the same cells and letters."""
        margin = (grid.height - self.grid.height) // 2  # that an overhang puts round a fill
        if grid.width != self.grid.width + 2 * margin:
            margin = 0
        old = {tuple((r + margin, c + margin) for r, c in slot.cells): slot for slot in self.grid.slots}
        kept = {
            slot.id: before.id
            for slot in grid.slots
            if (before := old.get(slot.cells)) and self.grid.typed(before) == grid.typed(slot)
        }
        return replace(
            self,
            grid=grid,
            clues={new: self.clues[was] for new, was in kept.items() if was in self.clues},
            theme_slots=frozenset(new for new, was in kept.items() if was in self.theme_slots),
        )

    def cleared(self) -> "Puzzle":
        """The puzzle with no letters and no clues, for refilling. Bars, circles and shading stay."""
        typed = {position: "" for position, cell in self.grid.cells() if cell.letters}
        return replace(self, grid=self.grid.with_letters(typed), clues={}, theme_slots=frozenset())
