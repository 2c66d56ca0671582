import math
import sys
from dataclasses import replace
from typing import Any

import click

from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import PROBLEM_OPTIONS, Inputs, inputs_of
from xwsat.cli.lexicon import WORDS
from xwsat.cli.llm import service_options
from xwsat.cli.output import EXIT_CODES, Output, fill_json, output_options, print_json, result_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import settings_options, watch_option
from xwsat.clues.answer import PATIENCE, Accuracy, Answer, accuracy, answer, unsolved
from xwsat.clues.service import Service, plain
from xwsat.errors import InputError
from xwsat.formats import write_puzzle
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.puzzle import Puzzle
from xwsat.search.settings import Settings
from xwsat.watch import Watch

_SHARED = ("charset", "keep_letters", "min_score", "ban", "ban_files", "allow_repeats", "entries", "patterns")


@click.command("answer")
@bundle(
    "inputs",
    inputs_of,
    click.Argument(["grid"], metavar="PUZZLE"),
    WORDS,
    *(each for each in PROBLEM_OPTIONS if each.name in _SHARED),
)
@click.option(
    "--embeddings",
    envvar="XWSAT_EMBEDDINGS",
    show_envvar=True,
    metavar="FOLDER",
    help="An ONNX embedding model, in place of all-MiniLM-L6-v2 from the hub.",
)
@click.option(
    "--threshold", type=click.FloatRange(-1, 1), metavar="COSINE", help="Drop words less like their clue."
)
@click.option(
    "--patience",
    type=click.FloatRange(0),
    default=PATIENCE,
    show_default=True,
    metavar="SECONDS",
    help="Stop when no better fill has been found for this long.",
)
@service_options
@settings_options
@watch_option
@output_options
def command(
    inputs: Inputs, settings: Settings, service: Service | None, watch: Watch, output: Output, **tuning: Any
) -> None:
    """Solve PUZZLE from its clues, with the WORDS lists or the built-in list.

    The letters in the file are used only afterwards, to score the attempt. A ? marks a doubtful entry.
    """
    if math.isnan(tuning["patience"] + (tuning["threshold"] or 0)):
        raise InputError("--patience and --threshold take a number")
    puzzle = inputs.puzzle
    problem = inputs.problem_on(unsolved(puzzle.grid))
    found = answer(problem, puzzle.clues, settings, watch, service=service, **tuning)
    if not (fill := found.result.fill):
        output.finish(found.result)
    right = accuracy(fill.grid, puzzle.grid)
    if output.as_json:
        print_json(_json(found, fill, puzzle, right))
    else:
        _print(found, fill, puzzle, right)
    if output.path:
        write_puzzle(replace(puzzle, grid=fill.grid), output.path, solved=not output.blank)
    sys.exit(EXIT_CODES["filled"])


def _json(found: Answer, fill: Fill, puzzle: Puzzle, right: Accuracy) -> dict[str, Any]:
    keys: dict[str, Any] = (
        result_json(found.result) | fill_json(fill, puzzle.clues) | {"unsure": found.unsure}
    )
    for entry in keys["entries"]:
        entry["confidence"] = round(found.confidence.get(entry["id"], 1), 3)
    return keys | ({"accuracy": right._asdict()} if right.letters else {})


def _print(found: Answer, fill: Fill, puzzle: Puzzle, right: Accuracy) -> None:
    clear_progress()
    unsure = set(found.unsure)
    if sys.stdout.isatty():
        from rich.console import Console

        from xwsat.cli.terminal import draw_grid

        doubtful = {at for entry in fill.entries if entry.slot.id in unsure for at in entry.slot.cells}
        Console().print(draw_grid(fill.grid, doubtful), crop=False)
    else:
        click.echo("\n".join([*grid_rows(fill.grid), ""]))
    width = max(len(entry.word) for entry in fill.entries)
    for entry in fill.entries:
        name = entry.slot.id
        sure = f"{found.confidence.get(name, 1):4.0%} {'?' if name in unsure else ' '}"
        click.echo(f"{name:>4}  {entry.word:{width}} {sure} {plain(puzzle.clues.get(name, ''))}".rstrip())
    if right.letters:
        click.echo(
            f"\nRight: {_share(right.right_letters, right.letters, 'letters')}, "
            f"{_share(right.right_words, right.words, 'words')}"
        )


def _share(part: int, whole: int, what: str) -> str:
    return f"{part} of {whole} {what} ({part / max(whole, 1):.0%})"
