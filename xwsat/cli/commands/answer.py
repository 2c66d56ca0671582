"""`xwsat answer`: solves a puzzle from its clues."""

import math
import sys
from dataclasses import replace

import click

from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import Inputs, inputs_of, options_named
from xwsat.cli.json_keys import Keys, fill_json, result_json
from xwsat.cli.lexicon import WORDS
from xwsat.cli.llm import service_options
from xwsat.cli.output import Output, output_options, print_json, print_text
from xwsat.cli.progress import clear_line, note
from xwsat.cli.run import Run
from xwsat.cli.solving import run_option, settings_options
from xwsat.clues.answer import PATIENCE, Accuracy, Answer, accuracy, answer, unsolved
from xwsat.clues.completion import plain
from xwsat.clues.service import Service
from xwsat.errors import InputError
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.puzzle import Puzzle
from xwsat.settings import Settings
from xwsat.watch import Watch

_READING = ("charset", "keep_letters", "key")
_RULES = ("min_score", "ban", "ban_files", "allow_repeats", "entries", "patterns")
_OPTIONS = options_named(*_READING, *_RULES)
_UNLISTED = "unlisted"  # stands in place of an entry's confidence


@click.command("answer")
@bundle("inputs", inputs_of, click.Argument(["grid"], metavar="PUZZLE"), WORDS, *_OPTIONS)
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
@run_option
@output_options
def command(
    inputs: Inputs,
    unlisted: bool,
    embeddings: str | None,
    threshold: float | None,
    patience: float,
    service: Service | None,
    settings: Settings,
    run: Run,
    output: Output,
) -> None:
    """Solve PUZZLE from its clues, with the WORDS lists or the built-in list.

    The letters in the file are used only afterwards, to score the attempt. A ? marks a doubtful entry.
    """
    if math.isnan(patience) or math.isnan(threshold or 0):
        raise InputError("--patience and --threshold take a number")
    puzzle = inputs.puzzle
    problem = inputs.problem_on(unsolved(puzzle.grid))

    def solve(watch: Watch) -> Answer:
        return answer(
            problem,
            puzzle.clues,
            settings,
            watch,
            service=service,
            embeddings=embeddings,
            threshold=threshold,
            patience=patience,
            unlisted=unlisted,
        )

    found = run.search(solve, if_cut_off=Answer)
    if attempt := found.guess or found.result.fill:
        _deliver(found, attempt, puzzle, output)
        return
    if found.result.status == "unfillable":
        note("With --unlisted, an entry need not be in a list.")
    output.finish(found.result)


def _deliver(found: Answer, attempt: Fill, puzzle: Puzzle, output: Output) -> None:
    right = accuracy(attempt.grid, puzzle.grid)
    notes = f"{puzzle.notes}\n{_caveat(found)}".lstrip() if found.guess else puzzle.notes
    try:
        if output.as_json:
            print_json(_json(found, attempt, puzzle, right))
        else:
            _print_grid(found, attempt)
            _print_entries(found, attempt, puzzle)
            _print_outcome(found, right)
    finally:  # even at a broken pipe
        output.write(replace(puzzle, grid=attempt.grid, notes=notes))


def _caveat(found: Answer) -> str:
    unlisted = f" In no word list: {', '.join(found.unlisted)}." if found.unlisted else ""
    return f"These letters are a best guess, and no verified fill.{unlisted}"


def _confidence(found: Answer, slot_id: str) -> float | None:
    """None if the search was cut off before it weighed its fill."""
    if not found.confidence:
        return None
    return found.confidence.get(slot_id, 1)  # an entry that was typed in is certain


def _json(found: Answer, attempt: Fill, puzzle: Puzzle, right: Accuracy) -> Keys:
    keys = result_json(found.result) | fill_json(attempt, puzzle.clues)
    keys["unsure"] = found.unsure
    if found.guess:
        keys["status"] = "guessed"
        keys["unlisted"] = found.unlisted
    for entry in keys["entries"]:
        confidence = _confidence(found, entry["id"])
        entry["confidence"] = None if confidence is None else round(confidence, 3)
    if right.letters:
        keys["accuracy"] = right._asdict()
    return keys


def _print_grid(found: Answer, attempt: Fill) -> None:
    if not sys.stdout.isatty():
        print_text("\n".join([*grid_rows(attempt.grid), ""]))
        return
    from xwsat.cli.terminal import show_grid

    unsure = set(found.unsure)
    doubtful_cells = {at for entry in attempt.entries if entry.slot.id in unsure for at in entry.slot.cells}
    clear_line()
    show_grid(attempt.grid, doubtful_cells)


def _print_entries(found: Answer, attempt: Fill, puzzle: Puzzle) -> None:
    unsure, unlisted = set(found.unsure), set(found.unlisted)
    word_width = max(len(entry.word) for entry in attempt.entries)
    rating_width = len(_UNLISTED if unlisted else "100% ?")
    for entry in attempt.entries:
        slot_id = entry.slot.id
        if slot_id in unlisted:
            word, rating = entry.word.lower(), _UNLISTED
        else:
            word, rating = entry.word, _rating(_confidence(found, slot_id), unsure=slot_id in unsure)
        clue = plain(puzzle.clues.get(slot_id, ""))
        print_text(f"{slot_id:>4}  {word:{word_width}} {rating:{rating_width}} {clue}".rstrip())


def _rating(confidence: float | None, *, unsure: bool) -> str:
    if confidence is None:
        return ""
    return f"{confidence:4.0%} ?" if unsure else f"{confidence:4.0%}"


def _print_outcome(found: Answer, right: Accuracy) -> None:
    if found.guess:
        print_text(f"\n{_caveat(found)}")
    if right.letters:
        letters = _share(right.right_letters, right.letters, "letters")
        words = _share(right.right_words, right.words, "words")
        print_text(f"\nRight: {letters}, {words}")


def _share(part: int, whole: int, what: str) -> str:
    return f"{part} of {whole} {what} ({part / max(whole, 1):.0%})"
