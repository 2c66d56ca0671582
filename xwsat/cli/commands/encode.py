import shlex

import click
from click.core import ParameterSource

from xwsat.cli.inputs import Inputs, problem_options
from xwsat.cli.objectives import Optimisation, objective_options
from xwsat.cli.output import json_option, print_json
from xwsat.cli.progress import note
from xwsat.encode.recipe import Recipe, default_recipe
from xwsat.settings import load_for_backend
from xwsat.tasks.formulas.export import CUBES, Sizes, recipe_for, write_formula
from xwsat.tasks.formulas.header import format_of
from xwsat.tasks.result import timed


@click.command("encode")
@problem_options
@objective_options
@click.option("--backend", type=click.Choice(["auto", "sat", "cpsat"]), default="auto", help="auto: by FILE.")
@click.option("--encoding", metavar="NAME_OR_FILE", help="A recipe; `xwsat encodings` lists them.")
@click.option("--cubes", type=int, metavar="N", help=f"About this many, in .icnf.  [default: {CUBES}]")
@click.option("--opb-2024", is_flag=True, help="The .opb header that RoundingSat needs to log a proof.")
@click.option("-o", "--output", "path", metavar="FILE", required=True, help="The formula to write.")
@json_option
def command(
    inputs: Inputs,
    optimisation: Optimisation,
    backend: str,
    encoding: str | None,
    cubes: int | None,
    opb_2024: bool,
    path: str,
    as_json: bool,
) -> None:
    """Write the whole problem as a formula, for any solver.

    FILE ends in .cnf (DIMACS), .icnf (with cubes), .wcnf (MaxSAT), .opb (pseudo-Boolean), .mzn (MiniZinc),
    .xml (XCSP3), or .pbtxt or .pb (CP-SAT), and then perhaps .gz. `xwsat decode` reads the answer back.
    """
    recipe = recipe_for(path, _named_recipe(encoding, backend), bool(optimisation), cubes)
    problem = inputs.problem
    objective = optimisation.objective(inputs) if optimisation else None
    seconds: dict[str, float] = {}
    with timed(seconds, "encode"):
        sizes = write_formula(problem, path, recipe, objective, _command_line(), cubes, opb_2024)
    if as_json:
        print_json({"encodings": [recipe.contents()] if recipe else [], "stats": sizes | seconds})
    else:
        note(f"wrote {path}: {_size_text(sizes, path)}")


def _named_recipe(encoding: str | None, backend: str) -> Recipe | None:
    """None if the options leave the choice to the file's format."""
    if encoding:
        return load_for_backend(encoding, backend)
    return None if backend == "auto" else default_recipe(backend)


def _size_text(sizes: Sizes, path: str) -> str:
    parts = "clauses" if format_of(path) in ("cnf", "icnf", "wcnf") else "constraints"
    text = f"{sizes['variables']:,} variables, {sizes['clauses']:,} {parts}"
    if "cubes" in sizes:
        text += f", {sizes['cubes']:,} cubes"
    return text


def _command_line() -> str:
    """The arguments that decide the formula, so that its bytes do not depend on the file's own name."""
    context = click.get_current_context()
    words = ["xwsat", "encode"]
    for parameter in context.command.params:
        name = str(parameter.name)
        given = context.get_parameter_source(name) == ParameterSource.COMMANDLINE
        if given and name not in ("path", "as_json"):
            words += _as_typed(parameter, context.params[name])
    return shlex.join(words)


def _as_typed(parameter: click.Parameter, value: object) -> list[str]:
    if isinstance(value, tuple):  # an option that is repeated, or several arguments
        return [word for each in value for word in _as_typed(parameter, each)]
    if isinstance(parameter, click.Argument):
        return [str(value)]
    flag = parameter.opts[0]
    return [flag] if value is True else [flag, str(value)]
