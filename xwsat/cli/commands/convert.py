import click

from xwsat.cli.output import json_option, print_json
from xwsat.formats import check_writable, read_puzzle, write_puzzle
from xwsat.formats.grid_text import grid_rows


@click.command("convert")
@click.argument("source", metavar="IN")
@click.option("-o", "--output", "path", metavar="OUT", help="The file to write, by its extension.")
@click.option("--clear", is_flag=True, help="Take out the letters and clues, for refilling.")
@click.option("--blank", is_flag=True, help="Leave the letters out of a picture.")
@click.option("--block", metavar="CHAR", help="The grid's character for a block: . in Across Lite text.")
@click.option("--charset", default="utf-8", metavar="NAME", help="The encoding of text files, if not UTF-8.")
@click.option("--keep-letters", default="", metavar="ÅÄÖ", help="Letters or digits that take a cell as is.")
@json_option
def command(
    source: str,
    path: str | None,
    clear: bool,
    blank: bool,
    block: str | None,
    charset: str,
    keep_letters: str,
    as_json: bool,
) -> None:
    """Write the puzzle IN in another format, or as a picture.

    Reads and writes grid text (.txt, .csv), .puz, .ipuz, .jpz and .xd. Also writes .svg, .png, .pdf
    and .html. With no -o, prints the grid as text.
    """
    if path is not None:
        check_writable(path)
    puzzle = read_puzzle(source, block=block, charset=charset, keep_letters=keep_letters, verbatim=True)
    if clear:
        puzzle = puzzle.cleared()
    if path is not None:
        write_puzzle(puzzle, path, solved=not blank)
    grid = puzzle.grid
    if as_json:
        entries = [
            {"id": slot.id, "word": grid.typed(slot)}
            | ({"clue": puzzle.clues[slot.id]} if slot.id in puzzle.clues else {})
            for slot in grid.slots
        ]
        texts = {name: getattr(puzzle, name) for name in ("title", "author", "copyright", "notes")}
        print_json({"grid": grid_rows(grid), "entries": entries} | {k: v for k, v in texts.items() if v})
    elif path is None:
        click.echo("\n".join(grid_rows(grid)))
