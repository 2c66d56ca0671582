import sys
from dataclasses import replace
from typing import Any

import click

from xwsat import files
from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import PROBLEM_OPTIONS, Inputs, inputs_of
from xwsat.cli.lexicon import WORDS
from xwsat.cli.output import json_option, note, print_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import watch_option
from xwsat.encode.recipe import load_recipe
from xwsat.errors import InputError
from xwsat.tasks.crosscheck import MOST_FILLS, MOST_RANDOM_FILLS, Crosscheck, crosscheck, every_recipe
from xwsat.tasks.formulas.header import problem_text
from xwsat.watch import Watch


def _inputs(**values: Any) -> Inputs | None:
    if values["grid"] is not None:
        return inputs_of(**values)
    context = click.get_current_context()
    for option in PROBLEM_OPTIONS:
        if context.get_parameter_source(str(option.name)) == click.core.ParameterSource.COMMANDLINE:
            raise InputError(f"{option.opts[0]} needs a GRID; random problems have rules of their own")
    return None


@click.command("crosscheck")
@bundle("inputs", _inputs, click.Argument(["grid"], required=False), WORDS, *PROBLEM_OPTIONS)
@click.option("--encoding", "names", multiple=True, metavar="NAME_OR_FILE", help="Only this. Repeatable.")
@click.option("--solver", metavar="NAME", help="Run the SAT recipes on this PySAT solver or binary.")
@click.option(
    "--runs", type=click.IntRange(1), default=50, metavar="N", help="Random problems.  [default: 50]"
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Another seed, other problems.")
@click.option(
    "--max-fills",
    type=click.IntRange(1),
    metavar="N",
    help=f"Compare sets of up to N fills.  [default: {MOST_FILLS}; {MOST_RANDOM_FILLS} if random]",
)
@click.option("-o", "--output", "path", metavar="FILE", help="Write the shrunk problem to this .toml file.")
@watch_option
@json_option
def command(
    inputs: Inputs | None,
    names: tuple[str, ...],
    solver: str | None,
    runs: int,
    seed: int,
    max_fills: int | None,
    path: str | None,
    watch: Watch,
    as_json: bool,
) -> None:
    """Compare every recipe's fills with the reference backtracker's.

    With no GRID, the problems are small random ones. A disagreement is shrunk to a small problem file, which
    every command takes as its GRID, and the exit code is 1.
    """
    if path and not path.lower().endswith(".toml"):
        raise InputError(f"{path}: the name of a problem file ends in .toml")
    recipes = [load_recipe(name) for name in names] or every_recipe()
    if solver:
        recipes = [
            each if each.solver == solver else replace(each, solver=solver, options={})
            for each in recipes
            if names or (each.backend == "cpsat") == (solver == "cpsat")
        ]
    problem = inputs.problem if inputs else None
    report = crosscheck(problem, recipes, watch, runs=runs, seed=seed, most_fills=max_fills)
    clear_progress()
    keys: dict[str, Any] = {
        "agree": False if report.disagreement else report.finished or None,
        "encodings": [recipe.contents() for recipe in recipes],
        "stats": {"problems": report.problems, "compared_in_part": report.partial},
    }
    if found := report.disagreement:
        summary = f"{found.recipe} disagrees with the oracle: {found.fault}"
        text = problem_text(found.problem, summary)
        keys["disagreement"] = {"encoding": found.recipe, "fault": found.fault, "problem": text}
        note(summary)
    else:
        text = _agreement(report, len(recipes)) + "\n"
    if as_json:
        print_json(keys)
    else:
        click.echo(text, nl=False)
    if found and path:
        files.write_bytes(path, text.encode())
    sys.exit(1 if found else 0 if report.finished else 3)


def _agreement(report: Crosscheck, recipes: int) -> str:
    problems = f"{report.problems} problem{'s' * (report.problems != 1)}"
    if not report.finished:
        return f"unknown: time ran out after {problems}, with no disagreement so far"
    text = (
        f"{'1 recipe agrees' if recipes == 1 else f'{recipes} recipes agree'} with the oracle on {problems}"
    )
    return text + f" ({report.partial} with more than --max-fills, compared in part)" * bool(report.partial)
