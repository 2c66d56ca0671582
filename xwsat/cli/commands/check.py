import json
import sys
from dataclasses import replace
from functools import partial
from typing import Any

import click

from xwsat.cli import exit_codes
from xwsat.cli.json_keys import result_json
from xwsat.cli.output import json_option, print_json
from xwsat.cli.progress import clear_line, note
from xwsat.cli.run import Run
from xwsat.cli.solving import run_option
from xwsat.formats.grid_text import grid_rows
from xwsat.formats.problem_rules import write_rules
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.settings import MAX_JOBS, Settings
from xwsat.tasks.prove.certificate import AUDITOR, PROBLEM, WEIGHTS
from xwsat.tasks.prove.check import Check, check
from xwsat.tasks.prove.checkers import CHECKERS
from xwsat.tasks.result import Result

# By whether the certificate is sound.
_EXIT_CODES = {True: exit_codes.DONE, False: exit_codes.FAILED, None: exit_codes.UNDECIDED}


@click.command("check")
@click.argument("folder", metavar="DIR")
@click.option(
    "--checker", type=click.Choice(CHECKERS), default="auto", help="auto: drat-trim if on PATH, else dratify."
)
@click.option("--no-audit", is_flag=True, help="Save time, and trust xwsat's compiler for the CNF.")
@click.option("--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Cores to use.  [default: all]")
@run_option
@json_option
def command(folder: str, checker: str, no_audit: bool, jobs: int | None, run: Run, as_json: bool) -> None:
    """Check the certificate that `prove` wrote in DIR."""
    settings = Settings(jobs=jobs)
    found = run.search(partial(check, folder, checker=checker, settings=settings, audit=not no_audit))
    clear_line()
    if as_json:
        print_json(_keys(found))
    elif found.sound and found.problem:
        _print_claim(found, found.problem)
        _note_audit(found)
    elif found.fault:
        click.echo(f"rejected: {found.fault}")
    else:
        click.echo("unknown: not checked at the time limit")
    if found.other_auditor:
        note(f"The folder's {AUDITOR} is not this xwsat's, and was not run. Read it before you run it.")
    sys.exit(_EXIT_CODES[found.sound])


def _proved(found: Check) -> Result:
    if not found.sound:
        return Result(status="unknown")
    if found.fill is None:
        return Result(status="unfillable")
    best = found.objective
    return Result(status="filled", fills=(found.fill,), objective=best, bound=best, optimal=True)


def _keys(found: Check) -> dict[str, Any]:
    keys = result_json(replace(_proved(found), stats={"check_seconds": found.seconds}))
    keys |= {"sound": found.sound, "checker": found.checker}
    if found.fault:
        keys["fault"] = found.fault
    if not (found.sound and found.problem):
        return keys
    # A sound certificate may still be about the wrong problem, so the reader is shown which.
    problem = found.problem
    keys["problem"] = {"grid": grid_rows(problem.grid), "words": len(problem.words), "rules": _rules(problem)}
    keys |= {"audited": found.audited, "unaudited": list(found.unaudited)}
    if found.by:
        keys["by"] = found.by
    if found.near:
        keys["near"] = grid_rows(found.near)
    return keys


def _rules(problem: Problem) -> dict[str, Any]:
    shape = {"wrap": problem.grid.wrap, "overhang": problem.grid.overhang}
    return {key: value for key, value in shape.items() if value} | write_rules(problem.requirements)


def _print_claim(found: Check, problem: Problem) -> None:
    click.echo(f"verified by {found.checker}: {_claim(found, problem)}")
    click.echo("\n".join(grid_rows(problem.grid)))
    for name, value in _rules(problem).items():
        click.echo(f"{name} = {json.dumps(value, ensure_ascii=False)}")
    if problem.requirements.stems:
        click.echo(f"Dupes are as the stems in {PROBLEM} have them.")
    for name, word_class in problem.requirements.classes.items():
        if word_class.words is not None:
            click.echo(
                f"The words of the class {name} are those in {PROBLEM}: {len(word_class.words):,} in all."
            )
    if found.weights is not None:
        click.echo(f"The weights are those in {WEIGHTS}.")
    if found.near:
        _print_grid("Changes are counted from:", found.near)
    if found.fill:
        _print_grid("The fill:", found.fill.grid)


def _claim(found: Check, problem: Problem) -> str:
    words = f"from the {len(problem.words):,} words listed"
    if found.by is None:
        return f"this grid has no fill {words}"
    from xwsat.cli.figures import figures  # with it comes the optimiser

    figure = figures(problem, found.by, _proved(found))
    return f"no fill {words} beats this one ({figure})"


def _print_grid(title: str, grid: Grid) -> None:
    click.echo("\n".join(["", title, *grid_rows(grid)]))


def _note_audit(found: Check) -> None:
    if found.unaudited:
        note(f"The auditor does not cover {', '.join(found.unaudited)}: the CNF rests on xwsat's compiler.")
    elif found.audited:
        note("The auditor confirms that every fill would satisfy the CNF.")
    else:
        note("The audit was left out: the CNF rests on xwsat's compiler.")
