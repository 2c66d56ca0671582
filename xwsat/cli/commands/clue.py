"""`xwsat clue`: a clue for each entry of a filled grid."""

import sys
from collections import Counter
from dataclasses import replace

import click

from xwsat.cli import exit_codes
from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import Inputs, inputs_of, options_named
from xwsat.cli.json_keys import Keys, fill_json
from xwsat.cli.lexicon import WORDS
from xwsat.cli.llm import service_options
from xwsat.cli.output import Output, output_options, print_json, print_text
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.cli.solving import run_option
from xwsat.clues.completion import plain
from xwsat.clues.interviews import DIFFICULTIES
from xwsat.clues.own import read_clues
from xwsat.clues.service import Service
from xwsat.clues.writer import Clued, ClueOrigin, entries_of, write_clues
from xwsat.errors import WarningKind, warn
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.puzzle import Puzzle
from xwsat.watch import Watch

_OPTIONS = options_named("charset", "keep_letters", "language", "block", "key", "theme")
_ORIGINS: dict[ClueOrigin, str] = {
    "kept": "kept",
    "own": "of your own",
    "service": "from the service",
    "bank": "from the bank",
    "dictionary": "from the dictionary",
}


@click.command("clue")
@bundle("inputs", inputs_of, click.Argument(["grid"], metavar="FILLED"), WORDS, *_OPTIONS)
@click.option(
    "--from",
    "own",
    multiple=True,
    metavar="FILE_OR_DIR",
    help="Your own clues, which come first: a table, a theme file or past puzzles. Repeatable.",
)
@service_options
@click.option("--difficulty", type=click.Choice(list(DIFFICULTIES)), help="For the service.  [default: easy]")
@click.option("--topic", default="", metavar="TEXT", help="What the puzzle is about, for the service.")
@click.option("--no-fallback", is_flag=True, help="Use no built-in clue where the service writes none.")
@click.option("--no-enumeration", is_flag=True, help="Do not end a clue with its lengths, such as (3,5).")
@run_option
@output_options
def command(
    inputs: Inputs,
    own: tuple[str, ...],
    service: Service | None,
    difficulty: str | None,
    topic: str,
    no_fallback: bool,
    no_enumeration: bool,
    run: Run,
    output: Output,
) -> None:
    """Write a clue for each entry of FILLED that has none.

    Clues come from your own files, from the language model that --llm-url names, from a built-in bank, or
    else from a dictionary. The WORDS lists show where the spaces in a phrase go.
    """
    if not service and (difficulty or topic or no_fallback):
        unused = "--difficulty, --topic and --no-fallback apply only to a service, and none is set"
        warn(unused, WarningKind.SKIPPED)
    puzzle, lexicon = _with_theme_marked(inputs), inputs.lexicon
    answers = set(entries_of(puzzle.grid).values())
    words = lexicon.words

    def clue_the_puzzle(watch: Watch) -> Clued:
        watch.found(Clued.as_given(puzzle))
        own_clues = read_clues(
            own, charset=lexicon.charset, folding=lexicon.folding, answers=answers, watch=watch
        )
        some_unread = bool(own) and watch.expired
        clued = write_clues(
            puzzle,
            words,
            service,
            watch,
            own=own_clues,
            language=lexicon.language,
            difficulty=difficulty or "easy",
            topic=topic,
            enumerations=not no_enumeration,
            fallback=not no_fallback,
        )
        return replace(clued, finished=False) if some_unread else clued

    clued = run.search(clue_the_puzzle)
    try:
        _show(clued, Fill.of(puzzle.grid, words), output.as_json)
    finally:  # even at a broken pipe
        output.write(clued.puzzle)
    if not clued.finished:
        _end_unfinished(clued, run, cached=service is not None)


def _with_theme_marked(inputs: Inputs) -> Puzzle:
    """The puzzle, with the entries that --theme lists among its theme entries."""
    puzzle, grid = inputs.puzzle, inputs.puzzle.grid
    theme = {each.word for each in inputs.word_rules.theme}
    marked = {slot.id for slot in grid.slots if grid.typed(slot) in theme}
    return replace(puzzle, theme_slots=puzzle.theme_slots | marked)


def _show(clued: Clued, fill: Fill, as_json: bool) -> None:
    if as_json:
        print_json(_json(clued, fill))
    else:
        _print_clues(clued, fill)
    _note_origins(clued, fill)
    unclued = [
        f"{entry.slot.id} {entry.word}" for entry in fill.entries if entry.slot.id not in clued.origins
    ]
    if unclued:
        note(f"no clue for: {', '.join(unclued)}")
        note("Add your own with --from FILE: an answer, a semicolon and its clue on each line.")


def _json(clued: Clued, fill: Fill) -> Keys:
    keys = fill_json(fill, clued.puzzle.clues)
    for entry in keys["entries"]:
        if entry["id"] in clued.origins:
            entry["origin"] = clued.origins[entry["id"]]
    counts = Counter(clued.origins.values())
    return {
        "status": "filled" if clued.finished else "unknown",
        **keys,
        "origins": {origin: counts[origin] for origin in _ORIGINS},
        "unclued": clued.missing,
    }


def _print_clues(clued: Clued, fill: Fill) -> None:
    width = max((len(entry.word) for entry in fill.entries), default=0)
    for entry in fill.entries:
        clue = plain(clued.puzzle.clues.get(entry.slot.id, ""))
        print_text(f"{entry.slot.id:>4}  {entry.word:{width}}  {clue}".rstrip())


def _note_origins(clued: Clued, fill: Fill) -> None:
    counts = Counter(clued.origins.values())
    shares = [f"{counts[origin]} {text}" for origin, text in _ORIGINS.items() if counts[origin]]
    total = f"{len(clued.origins)} of {len(fill.entries)} entries have a clue"
    note(f"{total}: {', '.join(shares)}" if shares else total)


def _end_unfinished(clued: Clued, run: Run, *, cached: bool) -> None:
    if cached:
        note("The service's clues so far are cached: the same command goes on from here.")
    if clued.error:
        raise clued.error
    if not run.stopped:
        note("time ran out")
    sys.exit(exit_codes.UNDECIDED)
