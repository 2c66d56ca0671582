"""Grids and entries drawn for a terminal."""

from collections.abc import Collection
from itertools import zip_longest
from statistics import fmean

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xwsat.puzzle.fill import Entry, Fill
from xwsat.puzzle.grid import Cell, Grid, Position


def _draw_grid(grid: Grid, marked: Collection[Position] = ()) -> Text:
    """The grid, with the `marked` cells picked out. Bars are `|` and an underline."""
    width = max(cell_len(cell.letters) or 1 for _, cell in grid.cells())
    text = Text(no_wrap=True)
    for row, cells in enumerate(grid.rows):
        for column, cell in enumerate(cells):
            text.append(_draw_cell(cell, width, is_marked=(row, column) in marked))
        text.append("\n")
    return text


def _draw_cell(cell: Cell, width: int, is_marked: bool) -> Text:
    if cell.block:
        shade = " " if cell.void else "█"
        return Text(shade * (width + 2), "dim")
    letters = cell.letters or "·"
    padding = " " * (width - cell_len(letters))
    edge = "|" if cell.bar_right else " "
    style = "bold reverse red" if is_marked else "bold"
    if cell.bar_below:
        style += " underline"
    return Text(f" {letters}{padding}{edge}", style)


def show_grid(grid: Grid, marked: Collection[Position] = ()) -> None:
    Console(highlight=False).print(_draw_grid(grid, marked), crop=False)


def show_fill(fill: Fill) -> None:
    console = Console(highlight=False)
    console.print(_draw_grid(fill.grid), _entry_table(fill), crop=False)
    scores = [entry.score for entry in fill.entries if entry.score is not None]
    if scores:
        console.print(
            f"\n{len(fill.entries)} entries, mean score {fmean(scores):.1f}, lowest {min(scores):g}"
        )


def _entry_table(fill: Fill) -> Table:
    """Across and Down side by side, each with a number, a word and a score."""
    table = Table(box=None, pad_edge=False)
    for title in ("Across", "Down"):
        table.add_column(justify="right")
        table.add_column(title)
        table.add_column(justify="right", style="dim")
    across = [entry for entry in fill.entries if entry.slot.direction == "A"]
    down = [entry for entry in fill.entries if entry.slot.direction == "D"]
    for left, right in zip_longest(across, down):
        table.add_row(*_entry_columns(left), *_entry_columns(right))
    return table


def _entry_columns(entry: Entry | None) -> tuple[str, Text, str]:
    if entry is None:
        return "", Text(), ""
    score = "given" if entry.score is None else f"{entry.score:g}"
    return str(entry.slot.number), Text(entry.word), score
