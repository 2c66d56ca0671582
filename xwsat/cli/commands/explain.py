import math
import sys
from contextlib import closing
from functools import partial

import click

from xwsat.cli import exit_codes
from xwsat.cli.inputs import Inputs, problem_options
from xwsat.cli.json_keys import Keys, cells_json, fill_json, result_json
from xwsat.cli.output import Output, json_option, print_json, print_text
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.cli.solving import run_option, settings_options
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.grid import Cell, Grid, Position
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.explain import Conflict, Explanation, explanations
from xwsat.watch import Watch


@click.command("explain")
@problem_options
@click.option("--fills", "with_fills", is_flag=True, help="Show the fill that each repair gives.")
@run_option
@settings_options
@json_option
def command(inputs: Inputs, with_fills: bool, run: Run, settings: Settings, as_json: bool) -> None:
    """Say why GRID has no fill, and what would mend it."""
    explanation = run.search(partial(_explain, inputs.problem, settings))
    conflict = explanation.conflict
    if conflict is None:
        if explanation.fill:
            note("There is nothing to explain: the grid has a fill.")
        Output(as_json).finish(explanation.result, inputs.puzzle)
    if as_json:
        print_json(result_json(explanation.result) | _details(explanation, conflict))
    else:
        _print_conflict(inputs.problem.grid, conflict)
        _print_repairs(explanation, with_fills)
    sys.exit(exit_codes.UNFILLABLE)


def _explain(problem: Problem, settings: Settings, watch: Watch) -> Explanation:
    """The watch hears of each better explanation, so that Ctrl-C too shows what there is so far."""
    best = Explanation()
    with closing(explanations(problem, settings, watch.within(math.inf))) as improving:
        for best in improving:
            if best.conflict or best.fill:
                watch.found(best)
    return best


def _details(explanation: Explanation, conflict: Conflict) -> Keys:
    repairs = [
        {
            "kind": repair.kind,
            "text": repair.text,
            "cells": cells_json(repair.cells),
            "repaired": grid_rows(repair.problem.grid),
            **fill_json(repair.fill, {}),
        }
        for repair in explanation.repairs
    ]
    return {
        "minimal": conflict.minimal,
        "letters": cells_json(conflict.letters),
        "rules": conflict.rules,
        "repairs": repairs,
    }


def _print_conflict(grid: Grid, conflict: Conflict) -> None:
    print_text(f"unfillable: {conflict.reason}")
    if not conflict.minimal:
        print_text("This is the smallest conflict found in the time; it may not be minimal.")
    print_text()
    if sys.stdout.isatty():
        from xwsat.cli.terminal import show_grid

        show_grid(grid, conflict.cells)
    else:
        _draw_in_brackets(grid, conflict)
        _print_legend(conflict)
        print_text()


def _draw_in_brackets(grid: Grid, conflict: Conflict) -> None:
    width = max(len(cell.letters) or 1 for _, cell in grid.cells())
    for row, cells in enumerate(grid.rows):
        line = ""
        for column, cell in enumerate(cells):
            before, after = _brackets((row, column), conflict)
            line += f"{before}{_cell_text(cell):{width}}{after}"
        print_text(line.rstrip())


def _cell_text(cell: Cell) -> str:
    if cell.void:
        return " "
    if cell.block:
        return "#"
    return cell.letters or "."


def _brackets(at: Position, conflict: Conflict) -> tuple[str, str]:
    if at in conflict.letters:
        return "<", ">"
    if at in conflict.cells:
        return "[", "]"
    return " ", " "


def _print_legend(conflict: Conflict) -> None:
    legend = []
    if set(conflict.cells) - set(conflict.letters):
        legend.append("[ ] is a cell of the conflict")
    if conflict.letters:
        legend.append("< > is a typed letter that is to blame")
    if legend:
        print_text(f"\n{'; '.join(legend)}.")


def _print_repairs(explanation: Explanation, with_fills: bool) -> None:
    if not explanation.repairs:
        if explanation.complete:
            print_text("No repair was found. It may take a longer word list, or another pattern of blocks.")
        else:
            print_text("No repair was found in the time.")
        return
    print_text("Each of these repairs gives a fill:")
    for number, repair in enumerate(explanation.repairs, 1):
        print_text(f"{number:3}. {repair.text}")
        if with_fills:
            for row in grid_rows(repair.fill.grid):
                print_text(f"     {row}")
            print_text()
