import textwrap
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click

from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import Inputs, inputs_of, options_named
from xwsat.cli.lexicon import WORDS
from xwsat.cli.output import json_option, print_json
from xwsat.puzzle.fill import Entry
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.style import STYLES, SYMMETRIES, Style
from xwsat.tasks.stats import Review, review, style_of

_READING = ("charset", "keep_letters", "language", "block", "key", "wrap", "theme")
_WORD_RULES = ("min_score", "ban", "ban_files", "allow_repeats", "clean")
_OPTIONS = options_named(*_READING, *_WORD_RULES)
_COUNT = click.IntRange(0)
_LABEL_WIDTH = 17
_LINE_WIDTH = 100
_NO_BREAK_SPACE = "\xa0"
_CLASS_LABELS = {
    "name": "Names",
    "little-known-name": "Little known",
    "abbreviation": "Abbreviations",
    "partial": "Partials",
    "foreign": "Foreign",
    "crosswordese": "Crosswordese",
}


@click.command("stats")
@bundle("inputs", inputs_of, click.Argument(["grid"], metavar="PUZZLE"), WORDS, *_OPTIONS)
@click.option("--style", "name", type=click.Choice(STYLES, False), help="[default: as the grid looks]")
@click.option("--symmetry", type=click.Choice(SYMMETRIES, False), help="[default: its own, or half-turn]")
@click.option("--min-length", type=click.IntRange(2), metavar="N", help="The shortest entry.")
@click.option("--max-words", type=_COUNT, metavar="N", help="The most entries.  [American 15x15: 78]")
@click.option("--max-blocks", type=_COUNT, metavar="N", help="The most blocks.")
@click.option("--allow-clumps", is_flag=True, help="Let four blocks make a square.")
@json_option
def command(inputs: Inputs, as_json: bool, **asked: Any) -> None:
    """Report what an editor asks about PUZZLE, which may be partly filled or empty.

    Entries are scored by the WORDS lists or the built-in list.
    """
    puzzle = inputs.puzzle
    grid = inputs.shaped(puzzle.grid)
    style = _style_to_judge_by(grid, asked)
    found = review(grid, inputs.lexicon.words, inputs.requirements(grid), style, puzzle.clues)
    if as_json:
        shape = {"height": grid.height, "width": grid.width, "style": style.name, "symmetry": style.symmetry}
        print_json(shape | found.as_json())
        return
    rows = _pattern_rows(found, grid, style)
    if found.entries:
        rows |= _entry_rows(found)
    rows["Unclued"] = _unclued(found, grid)
    rows["Broken rules"] = "\n".join(breach.message for breach in found.breaches)
    for label, text in rows.items():
        _print_row(label, text or "none")


def _style_to_judge_by(grid: Grid, asked: dict[str, Any]) -> Style:
    """The style that the grid suggests, as the options amend it."""
    seen = style_of(grid)
    style = Style(asked["name"] or seen.name)
    # A lack of symmetry is a fault, unless it is asked for or the style has none.
    if "none" not in (style.symmetry, seen.symmetry):
        style = replace(style, symmetry=seen.symmetry)
    given = {name: value for name, value in asked.items() if value is not None}
    return replace(style, **given)


def _pattern_rows(found: Review, grid: Grid, style: Style) -> dict[str, str]:
    symmetry = "no" if style.symmetry == "none" else style.symmetry
    unfilled = found.words - len(found.entries)
    share_of_blocks = found.blocks / (grid.height * grid.width)
    return {
        "Grid": f"{grid.height}x{grid.width}, judged as {style.name} with {symmetry} symmetry",
        "Words": f"{found.words}, {unfilled} unfilled" if unfilled else str(found.words),
        "Blocks": f"{found.blocks} ({share_of_blocks:.1%})",
        "Cheaters": str(len(found.cheaters)),
        "Open cells": str(found.open_cells),
        "Lengths": _listed(f"{count} of {length}" for length, count in found.lengths.items()),
        "Mean length": "" if found.mean_length is None else f"{found.mean_length:.2f}",
    }


def _entry_rows(found: Review) -> dict[str, str]:
    rows = {
        "Letters missing": " ".join(found.missing_letters) or "none: a pangram",
        "Mean score": "" if found.mean_score is None else f"{found.mean_score:.1f}",
        "Weakest": _listed(f"{each.slot.id} {each.word} {each.score:g}" for each in found.weakest),
        "Offensive": _entries(found.screened),
    }
    for name, members in found.classes.items():
        rows[_CLASS_LABELS[name]] = _entries(members)
    rows["Dupes"] = "\n".join(dupe.message for dupe in found.dupes)
    return rows


def _unclued(found: Review, grid: Grid) -> str:
    if found.unclued and len(found.unclued) == found.words:
        return f"all {found.words}"
    return _listed(f"{slot.id} {grid.typed(slot) or ''}".strip() for slot in found.unclued)


def _entries(entries: Iterable[Entry]) -> str:
    return _listed(f"{entry.slot.id} {entry.word}" for entry in entries)


def _listed(items: Iterable[str]) -> str:
    """A line may break between items, and not inside one."""
    return ", ".join(item.replace(" ", _NO_BREAK_SPACE) for item in items)


def _print_row(label: str, text: str) -> None:
    """The label, and beside it each line of the text, wrapped."""
    margin = " " * _LABEL_WIDTH
    start = label.ljust(_LABEL_WIDTH)
    for line in text.splitlines():
        wrapped = textwrap.fill(line, _LINE_WIDTH, initial_indent=start, subsequent_indent=margin)
        click.echo(wrapped.replace(_NO_BREAK_SPACE, " "))
        start = margin
