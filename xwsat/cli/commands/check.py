import json
import sys
from typing import Any

import click

from xwsat.cli.output import EXIT_CODES, json_option, print_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import watch_option
from xwsat.formats.grid_text import grid_rows
from xwsat.formats.problem_rules import write_rules
from xwsat.puzzle.problem import Problem
from xwsat.tasks.prove.check import Check, check
from xwsat.tasks.prove.checkers import CHECKERS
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
    found = check(folder, watch, checker=checker, jobs=jobs)
    claim = _claim(found.problem) if found.sound and found.problem else None
    clear_progress()
    if as_json:
        keys = {"status": "unfillable" if found.sound else "unknown", "sound": found.sound}
        more = {"checker": found.checker, "fault": found.fault, "problem": claim}
        stats = {"stats": {"check_seconds": round(found.seconds, 4)}}
        print_json(keys | {key: value for key, value in more.items() if value} | stats)
    else:
        _print(found, claim)
    sys.exit(EXIT_CODES["unknown"] if found.sound is None else 0 if found.sound else 1)


def _claim(problem: Problem) -> dict[str, Any]:
    """A sound certificate may still be about the wrong problem, so the reader is shown which."""
    grid = problem.grid
    shape = {key: value for key, value in (("wrap", grid.wrap), ("overhang", grid.overhang)) if value}
    rules = shape | write_rules(problem.requirements)
    return {"grid": grid_rows(grid), "words": len(problem.words), "rules": rules}


def _print(found: Check, claim: dict[str, Any] | None) -> None:
    if claim is None:
        click.echo(f"rejected: {found.fault}" if found.fault else "unknown: not checked at the time limit")
        return
    click.echo(f"verified by {found.checker}: this grid has no fill from the {claim['words']:,} words listed")
    click.echo("\n".join(claim["grid"]))
    for name, value in claim["rules"].items():
        click.echo(f"{name} = {json.dumps(value, ensure_ascii=False)}")
