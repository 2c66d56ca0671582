import sys
from contextlib import closing
from typing import Any

import click

from xwsat.cli.inputs import Inputs, problem_options
from xwsat.cli.output import EXIT_CODES, Output, fill_json, json_option, note, print_json, result_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import settings_options, watch_option
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.grid import Grid, Position
from xwsat.settings import Settings
from xwsat.tasks.explain import Conflict, Explanation, explanations
from xwsat.watch import Watch


@click.command("explain")
@problem_options
@click.option("--fills", is_flag=True, help="Show the fill that each repair gives.")
@settings_options
@watch_option
@json_option
def command(inputs: Inputs, fills: bool, settings: Settings, watch: Watch, as_json: bool) -> None:
    """Say why GRID has no fill, and what would mend it."""
    grid, best = inputs.problem.grid, Explanation()
    try:
        with closing(explanations(inputs.problem, settings, watch)) as improving:
            for better in improving:
                best = better
    finally:  # Ctrl-C too shows what there is so far
        if best.conflict and as_json:
            print_json(result_json(best.result) | _details(best, best.conflict))
        elif best.conflict:
            _print_conflict(grid, best.conflict)
            _print_repairs(best, fills)
    if best.conflict:
        sys.exit(EXIT_CODES["unfillable"])
    if best.fill:
        note("There is nothing to explain: the grid has a fill.")
    Output(as_json).finish(best.result, inputs.puzzle)


def _details(explanation: Explanation, conflict: Conflict) -> dict[str, Any]:
    return {
        "minimal": conflict.minimal,
        "letters": _numbered(conflict.letters),
        "rules": conflict.rules,
        "repairs": [
            {
                "kind": repair.kind,
                "text": repair.text,
                "cells": _numbered(repair.cells),
                "repaired": grid_rows(repair.problem.grid),
                **fill_json(repair.fill, {}),
            }
            for repair in explanation.repairs
        ],
    }


def _numbered(cells: tuple[Position, ...]) -> list[dict[str, int]]:
    return [{"row": row + 1, "column": column + 1} for row, column in cells]


def _print_conflict(grid: Grid, conflict: Conflict) -> None:
    clear_progress()
    click.echo(f"unfillable: {conflict.reason}")
    if not conflict.minimal:
        click.echo("This is the smallest conflict found in the time; it may not be minimal.")
    click.echo()
    _draw(grid, conflict.cells, conflict.letters)


def _draw(grid: Grid, marked: tuple[Position, ...], blamed: tuple[Position, ...] = ()) -> None:
    if sys.stdout.isatty():
        from rich.console import Console

        from xwsat.cli.terminal import draw_grid

        Console(highlight=False).print(draw_grid(grid, marked), crop=False)
        return
    width = max(len(cell.letters) or 1 for _, cell in grid.cells())
    for r, row in enumerate(grid.rows):
        line = ""
        for c, cell in enumerate(row):
            text = " " if cell.void else "#" if cell.block else cell.letters or "."
            before, after = "<>" if (r, c) in blamed else "[]" if (r, c) in marked else "  "
            line += f"{before}{text:{width}}{after}"
        click.echo(line.rstrip())
    legend = ["[ ] is a cell of the conflict"] * bool(set(marked) - set(blamed))
    if legend := legend + ["< > is a typed letter that is to blame"] * bool(blamed):
        click.echo(f"\n{'; '.join(legend)}.")
    click.echo()


def _print_repairs(explanation: Explanation, fills: bool) -> None:
    if not explanation.repairs:
        advice = ". It may take a longer word list, or another pattern of blocks."
        click.echo(f"No repair was found{advice if explanation.complete else ' in the time.'}")
        return
    click.echo("Each of these repairs gives a fill:")
    for number, repair in enumerate(explanation.repairs, 1):
        click.echo(f"{number:3}. {repair.text}")
        if fills:
            click.echo("".join(f"     {row}\n" for row in grid_rows(repair.fill.grid)))
