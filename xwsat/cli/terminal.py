"""Grids and entries drawn for a terminal."""

from collections.abc import Collection
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid, Position


def draw_grid(grid: Grid, marked: Collection[Position] = ()) -> Text:
    """The grid, with the `marked` cells picked out. Bars are `|` and an underline."""
    width = max(cell_len(cell.letters) or 1 for _, cell in grid.cells())
    text = Text(no_wrap=True)
    for position, cell in grid.cells():
        if cell.block:
            text.append((" " if cell.void else "█") * (width + 2), "dim")
        else:
            letters = cell.letters or "·"
            style = ("bold reverse red" if position in marked else "bold") + " underline" * cell.bar_below
            edge = "|" if cell.bar_right else " "
            text.append(f" {letters}{' ' * (width - cell_len(letters))}{edge}", style)
        if position[1] == grid.width - 1:
            text.append("\n")
    return text


def show_fill(fill: Fill) -> None:
    table = Table(box=None, pad_edge=False)
    columns: list[list[tuple[str, str | Text, str]]] = []
    for direction, title in (("A", "Across"), ("D", "Down")):
        table.add_column(justify="right")
        table.add_column(title)
        table.add_column(justify="right", style="dim")
        columns.append(
            [
                (
                    str(entry.slot.number),
                    Text(entry.word),
                    "given" if entry.score is None else f"{entry.score:g}",
                )
                for entry in fill.entries
                if entry.slot.direction == direction
            ]
        )
    for across, down in zip_longest(*columns, fillvalue=("", "", "")):
        table.add_row(*across, *down)
    console = Console(highlight=False)
    console.print(draw_grid(fill.grid), table, crop=False)
    if scores := [entry.score for entry in fill.entries if entry.score is not None]:
        mean = sum(scores) / len(scores)
        console.print(f"\n{len(fill.entries)} entries, mean score {mean:.1f}, lowest {min(scores):g}")
