import re
from contextlib import nullcontext

import click

from xwsat.cli.anytime import Anytime
from xwsat.cli.inputs import Lexicon, lexicon_options
from xwsat.cli.output import Output, note, output_options
from xwsat.cli.solving import settings_options, watch_option
from xwsat.errors import InputError
from xwsat.formats.theme import read_theme
from xwsat.puzzle.style import STYLES, SYMMETRIES, Style
from xwsat.search.settings import Settings
from xwsat.tasks.design import design
from xwsat.watch import Watch

_COUNT = click.IntRange(0)


@click.command("design")
@lexicon_options
@click.option("--size", required=True, metavar="N|RxC", help="The side, or the rows and columns.")
@click.option("--theme", metavar="FILE", help="Entries to place across, one a line.")
@click.option("--style", type=click.Choice(STYLES, False), default=Style.name, show_default=True)
@click.option("--symmetry", type=click.Choice(SYMMETRIES, False), default=Style.symmetry, show_default=True)
@click.option("--min-length", type=click.IntRange(2), default=3, metavar="N", help="The shortest entry.")
@click.option("--max-words", type=_COUNT, metavar="N", help="The most entries.  [American 15x15: 78]")
@click.option("--max-blocks", type=_COUNT, metavar="N", help="The most blocks.")
@click.option("--allow-clumps", is_flag=True, help="Let four blocks make a square.")
@click.option("--densest", is_flag=True, help="Keep looking for fewer blocks, until proof or --timeout.")
@settings_options
@watch_option
@output_options
def command(
    lexicon: Lexicon,
    size: str,
    theme: str | None,
    style: str,
    symmetry: str,
    min_length: int,
    max_words: int | None,
    max_blocks: int | None,
    allow_clumps: bool,
    densest: bool,
    settings: Settings,
    watch: Watch,
    output: Output,
) -> None:
    """Place the blocks of a new grid, and fill it from the WORDS lists or the built-in list."""
    if not (sides := re.fullmatch(r"(\d{1,9})(?:[xX×](\d{1,9}))?", size.strip())):
        raise InputError(f"--size takes a side or rows and columns, such as 15 or 15x16, not {size!r}")
    themed = read_theme(theme, charset=lexicon.charset, keep_letters=lexicon.keep_letters) if theme else ()
    entries = [each.word for each in themed]
    words, run = lexicon.words, Anytime(watch)
    with run.searching() if densest else nullcontext():
        result = design(
            (int(sides[1]), int(sides[2] or sides[1])),
            words,
            style=Style(style, symmetry, min_length, max_words, max_blocks, allow_clumps),
            theme=entries,
            requirements=lexicon.requirements,
            densest=densest,
            settings=settings,
            watch=run.watch if densest else watch,
            on_improve=(lambda better: run.improved(f"{better.objective} blocks")) if densest else None,
        )
    if result.optimal is not None:
        proof = "optimal" if result.optimal else f"no fill has fewer than {result.bound}"
        note(f"best: {result.objective} blocks; {proof}")
    with run.finishing(result):
        output.finish(result, theme=frozenset(entries))
