import json
import sys
from dataclasses import replace
from typing import Any

import click

from xwsat.cli.output import EXIT_CODES, json_option, print_json, result_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import watch_option
from xwsat.formats.grid_text import grid_rows
from xwsat.formats.problem_rules import write_rules
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.prove.certificate import PROBLEM
from xwsat.tasks.prove.check import Check, check
from xwsat.tasks.prove.checkers import CHECKERS
from xwsat.tasks.result import Result
from xwsat.watch import Watch


@click.command("check")
@click.argument("folder", metavar="DIR")
@click.option(
    "--checker", type=click.Choice(CHECKERS), default="auto", help="auto: drat-trim if on PATH, else dratify."
)
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Cores to use.  [default: all]")
@watch_option
@json_option
def command(folder: str, checker: str, jobs: int | None, watch: Watch, as_json: bool) -> None:
    """Check the certificate that `prove` wrote in DIR."""
    found = check(folder, watch, checker=checker, settings=Settings(jobs=jobs))
    clear_progress()
    if as_json:
        print_json(_keys(found))
    elif found.sound and found.problem:
        _print(found, found.problem)
    else:
        click.echo(f"rejected: {found.fault}" if found.fault else "unknown: not checked at the time limit")
    sys.exit(EXIT_CODES["unknown"] if found.sound is None else 0 if found.sound else 1)


def _keys(found: Check) -> dict[str, Any]:
    result = Result(status="unfillable" if found.sound else "unknown")
    more: dict[str, Any] = {"checker": found.checker, "fault": found.fault}
    if found.sound and found.problem:
        more |= {
            "problem": _about(found.problem),
            "by": found.by,
            "near": found.near and grid_rows(found.near),
        }
        if found.fill:
            value = found.objective
            result = Result(status="filled", fills=(found.fill,), objective=value, bound=value, optimal=True)
    keys = result_json(replace(result, stats={"check_seconds": found.seconds}))
    return keys | {"sound": found.sound} | {key: value for key, value in more.items() if value}


def _about(problem: Problem) -> dict[str, Any]:
    """A sound certificate may still be about the wrong problem, so the reader is shown which."""
    grid = problem.grid
    shape = {key: value for key, value in (("wrap", grid.wrap), ("overhang", grid.overhang)) if value}
    rules = shape | write_rules(problem.requirements)
    return {"grid": grid_rows(grid), "words": len(problem.words), "rules": rules}


def _print(found: Check, problem: Problem) -> None:
    about = _about(problem)
    words = f"from the {about['words']:,} words listed"
    if found.fill and found.by:
        from xwsat.cli.anytime import figures  # with it comes the optimiser

        figure = figures(
            problem, found.by, Result(status="filled", fills=(found.fill,), objective=found.objective)
        )
        click.echo(f"verified by {found.checker}: no fill {words} beats this one ({figure})")
    else:
        click.echo(f"verified by {found.checker}: this grid has no fill {words}")
    click.echo("\n".join(about["grid"]))
    for name, value in about["rules"].items():
        click.echo(f"{name} = {json.dumps(value, ensure_ascii=False)}")
    if problem.requirements.stems:
        click.echo(f"Dupes are as the stems in {PROBLEM} have them.")
    for title, grid in (
        ("Changes are counted from:", found.near),
        ("The fill:", found.fill and found.fill.grid),
    ):
        if grid:
            click.echo("\n".join(["", title, *grid_rows(grid)]))
