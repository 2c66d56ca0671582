import click

from xwsat.cli.listing import aligned, print_lines
from xwsat.cli.output import json_option, print_json
from xwsat.encode.recipe import KINDS, Recipe, load_recipe, recipe_names
from xwsat.solvers.abilities import PYSAT, abilities


@click.command("encodings")
@click.argument("names", metavar="[NAME_OR_FILE]...", nargs=-1)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """List the recipes that --encoding takes.

    With a name or a file, check that recipe and print all its keys, as TOML to start your own from.
    """
    recipes = [load_recipe(name) for name in names or recipe_names()]
    for recipe in recipes:
        _check(recipe)
    if as_json:
        print_json({"encodings": [recipe.contents() for recipe in recipes], "solvers": sorted(PYSAT)})
    elif names:
        click.echo("\n".join(map(_toml, recipes)), nl=False)
    else:
        _print_list(recipes)


def _check(recipe: Recipe) -> None:
    """Refuses an unknown solver or option, and a plug-in that does not load."""
    abilities(recipe)
    for kind in KINDS:
        if recipe.plugin(kind):
            recipe.module(kind)


def _toml(recipe: Recipe) -> str:
    import tomli_w

    keys = recipe.contents()
    del keys["name"]  # a copy takes the name of its file
    return tomli_w.dumps(keys)


def _print_list(recipes: list[Recipe]) -> None:
    rows = [("NAME", "BACKEND", "TABLES", "UNIQUE", "")]
    rows += [(each.name, each.backend, each.tables, each.unique, each.description) for each in recipes]
    print_lines(aligned(rows, gap="  "))
    click.echo()
    click.echo(click.wrap_text(f"--solver takes the path of a binary, or: {', '.join(sorted(PYSAT))}"))
