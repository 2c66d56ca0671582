import sys
from collections import Counter
from dataclasses import replace

import click

from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import PROBLEM_OPTIONS, Inputs, inputs_of
from xwsat.cli.lexicon import WORDS
from xwsat.cli.llm import service_options
from xwsat.cli.output import EXIT_CODES, Output, fill_json, note, output_options, print_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import watch_option
from xwsat.clues.interviews import DIFFICULTIES
from xwsat.clues.service import Service, plain
from xwsat.clues.writer import Clued, Source, write_clues
from xwsat.errors import warn
from xwsat.formats import write_puzzle
from xwsat.puzzle.fill import Fill
from xwsat.watch import Watch

_READING = [each for each in PROBLEM_OPTIONS if each.name in ("charset", "keep_letters", "block", "theme")]
_SOURCES: dict[Source, str] = {
    "kept": "kept",
    "service": "from the service",
    "offline": "from the dictionary",
}


@click.command("clue")
@bundle("inputs", inputs_of, click.Argument(["grid"], metavar="FILLED"), WORDS, *_READING)
@service_options
@click.option("--difficulty", type=click.Choice(list(DIFFICULTIES)), help="For the service.  [default: easy]")
@click.option("--topic", default="", metavar="TEXT", help="What the puzzle is about, for the service.")
@click.option("--no-fallback", is_flag=True, help="Use no dictionary clue where the service writes none.")
@click.option("--no-enumeration", is_flag=True, help="Do not end a clue with its lengths, such as (3,5).")
@watch_option
@output_options
def command(
    inputs: Inputs,
    service: Service | None,
    difficulty: str | None,
    topic: str,
    no_fallback: bool,
    no_enumeration: bool,
    watch: Watch,
    output: Output,
) -> None:
    """Write a clue for each entry of FILLED that has none.

    Clues come from a built-in dictionary, or from the language model that --llm-url names. The WORDS lists
    show where the spaces in a phrase go.
    """
    if not service and (difficulty or topic or no_fallback):
        warn("--difficulty, --topic and --no-fallback apply only to a service, and none is set")
    puzzle, words = inputs.puzzle, inputs.lexicon.words
    theme = {each.word for each in inputs.theming.requirements(inputs.lexicon).theme}
    marked = {slot.id for slot in puzzle.grid.slots if puzzle.grid.typed(slot) in theme}
    clued = write_clues(
        replace(puzzle, theme_slots=puzzle.theme_slots | marked),
        words,
        service,
        watch,
        difficulty=difficulty or "easy",
        topic=topic,
        enumerations=not no_enumeration,
        fallback=not no_fallback,
    )
    _print(clued, Fill.of(puzzle.grid, words), output.as_json)
    if output.path:
        write_puzzle(clued.puzzle, output.path, solved=not output.blank)
    if not clued.finished:
        note("The clues so far are cached: the same command goes on from here.")
        if clued.error:
            raise clued.error
        note("time ran out")
        sys.exit(EXIT_CODES["unknown"])


def _print(clued: Clued, fill: Fill, as_json: bool) -> None:
    clear_progress()
    clues = clued.puzzle.clues
    if as_json:
        keys = fill_json(fill, clues)
        for entry in keys["entries"]:
            if entry["id"] in clued.sources:
                entry["source"] = clued.sources[entry["id"]]
        print_json({"status": "filled" if clued.finished else "unknown", **keys, "unclued": clued.missing})
    else:
        width = max((len(entry.word) for entry in fill.entries), default=0)
        for entry in fill.entries:
            click.echo(
                f"{entry.slot.id:>4}  {entry.word:{width}}  {plain(clues.get(entry.slot.id, ''))}".rstrip()
            )
    counts = Counter(clued.sources.values())
    origins = ", ".join(f"{counts[source]} {text}" for source, text in _SOURCES.items() if counts[source])
    note(f"{len(clued.sources)} of {len(fill.entries)} entries have a clue" + (origins and f": {origins}"))
    if missing := [
        f"{each.slot.id} {each.word}" for each in fill.entries if each.slot.id not in clued.sources
    ]:
        note(f"no clue for: {', '.join(missing)}")
