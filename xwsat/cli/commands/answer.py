import math
import sys
from dataclasses import replace
from typing import Any, NoReturn

import click

from xwsat.cli.anytime import Anytime
from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import PROBLEM_OPTIONS, Inputs, inputs_of
from xwsat.cli.lexicon import WORDS
from xwsat.cli.llm import service_options
from xwsat.cli.output import Output, fill_json, note, output_options, print_json, result_json
from xwsat.cli.progress import clear_progress
from xwsat.cli.solving import settings_options, watch_option
from xwsat.clues.answer import PATIENCE, Accuracy, Answer, accuracy, answer, unsolved
from xwsat.clues.service import Service, plain
from xwsat.errors import InputError
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.puzzle import Puzzle
from xwsat.settings import Settings
from xwsat.watch import Watch

_SHARED = (
    "charset",
    "keep_letters",
    "key",
    "min_score",
    "ban",
    "ban_files",
    "allow_repeats",
    "entries",
    "patterns",
)


@click.command("answer")
@bundle(
    "inputs",
    inputs_of,
    click.Argument(["grid"], metavar="PUZZLE"),
    WORDS,
    *(each for each in PROBLEM_OPTIONS if each.name in _SHARED),
)
@click.option("--unlisted", is_flag=True, help="Guess the letters of entries that are in no list.")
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
    problem, run = inputs.problem_on(unsolved(puzzle.grid)), Anytime(watch, until_proof=False)
    with run.searching():
        found = answer(problem, puzzle.clues, settings, run.watch, service=service, **tuning)
    if attempt := found.guess:
        _finish(found, attempt, puzzle, output)
    with run.finishing(found.result):
        if attempt := found.result.fill:
            _finish(found, attempt, puzzle, output)
        if found.result.status == "unfillable":
            note("With --unlisted, an entry need not be in a list.")
        output.finish(found.result)


def _finish(found: Answer, attempt: Fill, puzzle: Puzzle, output: Output) -> NoReturn:
    right, notes = accuracy(attempt.grid, puzzle.grid), puzzle.notes
    if found.guess:
        notes = f"{notes}\n{_caveat(found)}".lstrip()
    try:
        if output.as_json:
            print_json(_json(found, attempt, puzzle, right))
        else:
            _print(found, attempt, puzzle, right)
    finally:  # even at a broken pipe
        output.write(replace(puzzle, grid=attempt.grid, notes=notes))
    sys.exit(0)


def _caveat(found: Answer) -> str:
    unlisted = f" In no word list: {', '.join(found.unlisted)}." if found.unlisted else ""
    return f"These letters are a best guess, and no verified fill.{unlisted}"


def _json(found: Answer, attempt: Fill, puzzle: Puzzle, right: Accuracy) -> dict[str, Any]:
    keys: dict[str, Any] = (
        result_json(found.result) | fill_json(attempt, puzzle.clues) | {"unsure": found.unsure}
    )
    if found.guess:
        keys |= {"status": "guessed", "unlisted": found.unlisted}
    for entry in keys["entries"]:
        entry["confidence"] = round(found.confidence.get(entry["id"], 1), 3)
    return keys | ({"accuracy": right._asdict()} if right.letters else {})


def _print(found: Answer, attempt: Fill, puzzle: Puzzle, right: Accuracy) -> None:
    clear_progress()
    unsure, unlisted = set(found.unsure), set(found.unlisted)
    if sys.stdout.isatty():
        from rich.console import Console

        from xwsat.cli.terminal import draw_grid

        doubtful = {at for entry in attempt.entries if entry.slot.id in unsure for at in entry.slot.cells}
        Console().print(draw_grid(attempt.grid, doubtful), crop=False)
    else:
        click.echo("\n".join([*grid_rows(attempt.grid), ""]))
    width = max(len(entry.word) for entry in attempt.entries)
    for entry in attempt.entries:
        name, word = entry.slot.id, entry.word
        sure = f"{found.confidence.get(name, 1):4.0%} {'?' if name in unsure else ' '}"
        if name in unlisted:
            word, sure = word.lower(), "unlisted"
        clue = plain(puzzle.clues.get(name, ""))
        click.echo(f"{name:>4}  {word:{width}} {sure:{8 if unlisted else 6}} {clue}".rstrip())
    if found.guess:
        click.echo(f"\n{_caveat(found)}")
    if right.letters:
        click.echo(
            f"\nRight: {_share(right.right_letters, right.letters, 'letters')}, "
            f"{_share(right.right_words, right.words, 'words')}"
        )


def _share(part: int, whole: int, what: str) -> str:
    return f"{part} of {whole} {what} ({part / max(whole, 1):.0%})"
