import click

from xwsat.cli.output import Output, output_options, print_json
from xwsat.errors import InputError
from xwsat.formats import read_puzzle, write_manuscript
from xwsat.formats.grid_text import grid_rows


@click.command("convert")
@click.argument("source", metavar="IN")
@click.option("--clear", is_flag=True, help="Take out the letters and clues, for refilling.")
@click.option("--manuscript", is_flag=True, help="Lay a .pdf out as newspapers ask to be sent it.")
@click.option("--contact", multiple=True, metavar="TEXT", help="A manuscript's address line. Repeatable.")
@click.option("--block", metavar="CHAR", help="The grid's character for a block: . in Across Lite text.")
@click.option("--charset", default="utf-8", metavar="NAME", help="The encoding of text files, if not UTF-8.")
@click.option("--keep-letters", default="", metavar="ÅÄÖ", help="Letters or digits that take a cell as is.")
@click.option("--key", metavar="NNNN", help="The four digits that unlock a locked .puz.")
@output_options
def command(
    source: str,
    clear: bool,
    manuscript: bool,
    contact: tuple[str, ...],
    block: str | None,
    charset: str,
    keep_letters: str,
    key: str | None,
    output: Output,
) -> None:
    """Write the puzzle IN in another format, or as a picture.

    Reads and writes grid text (.txt, .csv), .puz, .ipuz, .jpz, .xd, .cfp and .exolve. Also writes
    .svg, .png, .pdf and .html. With no -o, prints the grid as text.
    """
    if manuscript and (output.path is None or clear or output.blank):
        raise InputError("--manuscript needs -o FILE.pdf, and shows the letters: so no --clear or --blank")
    if contact and not manuscript:
        raise InputError("--contact goes with --manuscript")
    puzzle = read_puzzle(
        source, block=block, charset=charset, keep_letters=keep_letters, verbatim=True, key=key
    )
    puzzle = output.credited(puzzle.cleared() if clear else puzzle)
    if manuscript and output.path:
        write_manuscript(puzzle, output.path, contact)
    else:
        output.write(puzzle)
    grid = puzzle.grid
    if output.as_json:
        entries = [
            {"id": slot.id, "word": grid.typed(slot)}
            | ({"clue": puzzle.clues[slot.id]} if slot.id in puzzle.clues else {})
            for slot in grid.slots
        ]
        texts = {name: getattr(puzzle, name) for name in ("title", "author", "copyright", "notes")}
        print_json({"grid": grid_rows(grid), "entries": entries} | {k: v for k, v in texts.items() if v})
    elif output.path is None:
        click.echo("\n".join(grid_rows(grid)))
