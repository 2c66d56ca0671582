"""`design --style freeform`: a criss-cross with its clues, as a puzzle file or as a sheet and its key."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import click
from click.core import ParameterSource

from xwsat.cli.lexicon import Lexicon
from xwsat.cli.output import TIMED_OUT, Output, unused_numbered_paths
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.clues.writer import write_clues
from xwsat.errors import InputError, WarningKind, some_of, warn
from xwsat.formats.rule_text import read_small
from xwsat.formats.theme import parse_theme, parse_theme_clues
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.puzzle import Puzzle
from xwsat.settings import Settings
from xwsat.tasks.criss_cross import CrissCrossResult, criss_cross

_PICTURES = (".pdf", ".png", ".svg")
# The parameters of `design` that mean something for a criss-cross.
_PARAMETERS = {
    *("style", "theme", "size", "densest", "charset", "keep_letters", "language"),
    *("backend", "jobs", "seed", "timeout", "as_json", "path", "blank", "title", "author", "copyright"),
}


def make(
    theme: str | None,
    size: str | None,
    densest: bool,
    lexicon: Lexicon,
    settings: Settings,
    run: Run,
    output: Output,
) -> NoReturn:
    if theme is None:
        raise InputError("--style freeform is made of your own words: name their file with --theme")
    _refuse_other_parameters()
    folding = lexicon.folding
    text = read_small(theme, lexicon.charset)
    words = parse_theme(text, theme, folding)
    clues = parse_theme_clues(text, theme, folding)
    result = run.search(
        lambda watch: criss_cross(words, size, densest=densest, settings=settings, watch=watch),
        on_fill=(lambda better: run.say(_figures(better))) if densest else None,
    )
    if not result.fill:
        output.finish(result, why_unknown=result.reason or TIMED_OUT)

    fill = replace(result.fill, folding=folding)
    result = replace(result, fills=(fill,))
    note(_figures(result))
    _name_left_out(result)
    shows_clues = output.path or (output.as_json and clues)
    puzzle = _clued(fill, clues, lexicon) if shows_clues else Puzzle(fill.grid)
    keys = {"style": "freeform", "crossings": result.crossings, "left_out": list(result.left_out)}
    if output.path and Path(output.path).suffix.lower() in _PICTURES and not output.blank:
        keys["key"] = _write_key(puzzle, output, output.path)
        output = replace(output, blank=True)
    output.finish(result, puzzle, extra=keys)


def _refuse_other_parameters() -> None:
    context = click.get_current_context()
    for parameter in context.command.params:
        name = parameter.name or ""
        if name not in _PARAMETERS and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            what = parameter.opts[0] if isinstance(parameter, click.Option) else "word list"
            raise InputError(
                f"--style freeform has only the words of --theme, in any shape: it takes no {what}"
            )


def _figures(result: CrissCrossResult) -> str:
    assert result.fill
    grid = result.fill.grid
    placed = len(result.fill.entries)
    words = f"{placed} of {placed + len(result.left_out)} words"
    return f"{words}, {result.crossings} crossings, {grid.height}x{grid.width}"


def _name_left_out(result: CrissCrossResult) -> None:
    by_reason = defaultdict(list)
    for word, why in result.left_out.items():
        by_reason[why].append(word)
    for why, words in by_reason.items():
        warn(f"left out ({why}): {', '.join(words)}", WarningKind.SKIPPED)


def _clued(fill: Fill, own: list[tuple[str, str]], lexicon: Lexicon) -> Puzzle:
    """A word for which the file has no clue gets a built-in one, if there is one."""
    clued = write_clues(Puzzle(fill.grid), own=own, repeat_own=True, language=lexicon.language)
    built_in = {slot_id for slot_id, origin in clued.origins.items() if origin != "own"}
    borrowed = [entry.word for entry in fill.entries if entry.slot.id in built_in]
    if borrowed:
        note(f"these have no clue in the file, and so have a built-in one: {some_of(borrowed)}")
    unclued = [entry.word for entry in fill.entries if entry.slot.id in clued.missing]
    if unclued:
        warn(
            f"these have no clue: {some_of(unclued)}. Write one after each, as in `word;clue`",
            WarningKind.FLAW,
        )
    return clued.puzzle


def _write_key(puzzle: Puzzle, output: Output, sheet: str) -> str:
    """Writes x-key.pdf beside x.pdf. The user named only the sheet, so the key replaces no file."""
    named = Path(sheet)
    usual = named.with_stem(f"{named.stem}-key")
    path = next(unused_numbered_paths(usual)) if os.path.lexists(usual) else str(usual)
    title = f"{output.title}: answers" if output.title else "Answers"
    replace(output, title=title).write(puzzle, path)
    note(f"the sheet is {sheet}, and its key is {path}")
    return path
