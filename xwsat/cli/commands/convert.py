from typing import Any

import click

from xwsat import files
from xwsat.cli.output import Output, output_options, print_json
from xwsat.errors import InputError
from xwsat.formats import read_puzzle, write_manuscript
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.grid import Slot
from xwsat.puzzle.puzzle import TEXTS, Puzzle


@click.command("convert")
@click.argument("source", metavar="IN")
@click.option("--clear", is_flag=True, help="Take out the letters and clues, for refilling.")
@click.option("--manuscript", is_flag=True, help="Lay a .pdf out as newspapers ask to be sent it.")
@click.option("--contact", multiple=True, metavar="TEXT", help="A manuscript's address line. Repeatable.")
@click.option("--block", metavar="CHAR", help="The grid's character for a block: . in Across Lite text.")
@click.option("--charset", default="utf-8", metavar="NAME", help="The encoding of text files, if not UTF-8.")
@click.option("--keep-letters", default="", metavar="ÅÄÖ", help="Letters or digits that take a cell as is.")
@click.option("--language", metavar="CODE", help="For grid text and typing in a page: de writes Ä as AE.")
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
    language: str | None,
    key: str | None,
    output: Output,
) -> None:
    """Write the puzzle IN in another format, or as a picture.

    Reads and writes grid text (.txt, .csv), .puz, .ipuz, .jpz, .xd, .cfp and .exolve. Also reads
    the JSON of Phil and XWord Info, and writes .svg, .png, .pdf and .html. In its own format a
    file keeps all that was not edited. With no -o, prints the grid as text.
    """
    _check_manuscript(manuscript, contact, clear, output)
    files.allow_replacing(source)
    puzzle = read_puzzle(
        source,
        block=block,
        charset=charset,
        keep_letters=keep_letters,
        language=language,
        verbatim=True,
        key=key,
    )
    if clear:
        puzzle = puzzle.cleared()
    puzzle = output.credited(puzzle)

    if manuscript and output.path:
        write_manuscript(puzzle, output.path, contact)
    else:
        output.write(puzzle)

    shown = puzzle.unsolved() if output.blank else puzzle
    if output.as_json:
        print_json(_puzzle_json(shown))
    elif output.path is None:
        click.echo("\n".join(grid_rows(shown.grid)))


def _check_manuscript(manuscript: bool, contact: tuple[str, ...], clear: bool, output: Output) -> None:
    if contact and not manuscript:
        raise InputError("--contact goes with --manuscript")
    if manuscript and output.path is None:
        raise InputError("--manuscript needs -o FILE.pdf")
    if manuscript and (clear or output.blank):
        raise InputError("--manuscript shows the letters: so no --clear or --blank")


def _puzzle_json(puzzle: Puzzle) -> dict[str, Any]:
    """An empty text, or an empty list of links, has no key."""
    keys: dict[str, Any] = {
        "grid": grid_rows(puzzle.grid),
        "entries": [_entry_json(puzzle, slot) for slot in puzzle.grid.slots],
    }
    for name in (*TEXTS, "links"):
        if value := getattr(puzzle, name):
            keys[name] = value
    return keys


def _entry_json(puzzle: Puzzle, slot: Slot) -> dict[str, str | None]:
    keys = {"id": slot.id, "word": puzzle.grid.typed(slot)}
    if slot.id in puzzle.clues:
        keys["clue"] = puzzle.clues[slot.id]
    return keys
