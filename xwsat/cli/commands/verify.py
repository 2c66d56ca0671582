import sys
from dataclasses import replace
from typing import Any

import click

from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import PROBLEM_OPTIONS, Inputs, inputs_of
from xwsat.cli.lexicon import WORDS
from xwsat.cli.output import fill_json, json_option, print_json
from xwsat.errors import InputError
from xwsat.oracle.verifier import verify
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem


def _inputs(filled: str, original: str | None, **values: Any) -> tuple[Inputs, str | None]:
    """The problem's inputs, and the path of the fill unless it is the same file."""
    return inputs_of(grid=original or filled, **values), filled if original else None


@click.command("verify")
@bundle(
    "named",
    _inputs,
    click.Argument(["filled"]),
    WORDS,
    click.Option(
        ["--grid", "original"], metavar="ORIGINAL", help="The grid or problem file that was filled."
    ),
    *PROBLEM_OPTIONS,
)
@json_option
def command(named: tuple[Inputs, str | None], as_json: bool) -> None:
    """Judge FILLED by the WORDS lists, or the built-in list, and the rules.

    Every entry must be in a list, unless --grid, --set or --theme shows that it was given.
    """
    inputs, path = named
    if path is None:
        filled = inputs.puzzle.grid
        problem = _emptied(inputs, filled)
    else:
        problem, filled = inputs.problem, inputs.read(path).grid
    faults = verify(problem, filled, strict=path is None and not inputs.entries)
    fill = Fill.of(replace(filled, wrap=problem.grid.wrap), problem.words)
    if as_json:
        status = {} if faults else {"status": "filled"}
        print_json({"valid": not faults, "faults": faults, **status, **fill_json(fill, {})})
    elif faults:
        click.echo("\n".join([f"invalid: {len(faults)} fault{'s' * (len(faults) > 1)}", *faults]))
    else:
        click.echo(f"valid: {len(fill.entries)} entr{'y' if len(fill.entries) == 1 else 'ies'}")
    sys.exit(1 if faults else 0)


def _emptied(inputs: Inputs, filled: Grid) -> Problem:
    """The problem that the fill answers, as far as the fill shows. A rebus cell can only have been typed."""
    grid = inputs.shaped(filled)
    if grid.overhang:
        raise InputError("--overhang needs --grid ORIGINAL; without both, a fill is judged margin and all")
    only = inputs.requirements(grid).only
    cells = {at for slot in grid.slots if not only or slot.id in only for at in slot.cells}
    return inputs.problem_on(grid.with_letters({at: "" for at in cells if len(grid[at].letters) == 1}))
