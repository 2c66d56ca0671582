import shlex

import click
from click.core import ParameterSource

from xwsat.cli.inputs import Inputs, problem_options
from xwsat.cli.objectives import Goal, objective_options
from xwsat.cli.output import json_option, note, print_json
from xwsat.encode.recipe import default_recipe, load_recipe
from xwsat.errors import InputError
from xwsat.tasks.formulas.export import CUBES, recipe_for, write_formula
from xwsat.tasks.formulas.header import format_of
from xwsat.tasks.result import timed


@click.command("encode")
@problem_options
@objective_options
@click.option("--backend", type=click.Choice(["auto", "sat", "cpsat"]), default="auto", help="auto: by FILE.")
@click.option("--encoding", metavar="NAME_OR_FILE", help="A recipe; `xwsat encodings` lists them.")
@click.option("--cubes", type=int, metavar="N", help=f"About this many, in .icnf.  [default: {CUBES}]")
@click.option("-o", "--output", "path", metavar="FILE", required=True, help="The formula to write.")
@json_option
def command(
    inputs: Inputs,
    goal: Goal,
    backend: str,
    encoding: str | None,
    cubes: int | None,
    path: str,
    as_json: bool,
) -> None:
    """Write the whole problem as a formula, for any solver.

    FILE ends in .cnf (DIMACS), .icnf (with cubes), .wcnf (MaxSAT), .opb (pseudo-Boolean), .mzn (MiniZinc),
    .xml (XCSP3), or .pbtxt or .pb (CP-SAT), and then perhaps .gz. `xwsat decode` reads the answer back.
    """
    named = load_recipe(encoding) if encoding else None if backend == "auto" else default_recipe(backend)
    if named and backend not in ("auto", named.backend):
        raise InputError(f"the recipe {named.name} is for --backend {named.backend}")
    recipe = recipe_for(path, named, bool(goal), cubes)
    problem, objective = inputs.problem, goal.objective(inputs) if goal else None
    seconds: dict[str, float] = {}
    with timed(seconds, "encode"):
        sizes = write_formula(problem, path, recipe, objective, _command_line(), cubes)
    if as_json:
        print_json({"encodings": [recipe.contents()] if recipe else [], "stats": sizes | seconds})
    else:
        parts = "clauses" if str(format_of(path)).endswith("cnf") else "constraints"
        parts += f", {sizes['cubes']:,} cubes" if "cubes" in sizes else ""
        note(f"wrote {path}: {sizes['variables']:,} variables, {sizes['clauses']:,} {parts}")


def _command_line() -> str:
    """The arguments that decide the formula, so that its bytes do not depend on the file's own name."""
    context, words = click.get_current_context(), ["xwsat", "encode"]
    for parameter in context.command.params:
        name = str(parameter.name)
        if name in ("path", "as_json") or context.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        value = context.params[name]
        flag = parameter.opts[:1] if isinstance(parameter, click.Option) else []
        for each in value if isinstance(value, tuple) else [value]:
            words += flag if each is True else [*flag, str(each)]
    return shlex.join(words)
