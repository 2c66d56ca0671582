import click

from xwsat.cli.output import json_option, print_json
from xwsat.encode.recipe import KINDS, load_recipe, recipe_names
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
        abilities(recipe)
        for kind in KINDS:
            if recipe.plugin(kind):
                recipe.module(kind)
    if as_json:
        print_json({"encodings": [recipe.contents() for recipe in recipes], "solvers": sorted(PYSAT)})
    elif names:
        import tomli_w

        keys = ({key: value for key, value in each.contents().items() if key != "name"} for each in recipes)
        click.echo("\n".join(map(tomli_w.dumps, keys)), nl=False)
    else:
        rows = [("NAME", "BACKEND", "TABLES", "UNIQUE", "")]
        rows += [(each.name, each.backend, each.tables, each.unique, each.description) for each in recipes]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
        click.echo()
        click.echo(click.wrap_text(f"--solver takes the path of a binary, or: {', '.join(sorted(PYSAT))}"))
