"""How a result reaches stdout, its files and the exit code."""

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

import click

from xwsat.cli import exit_codes
from xwsat.cli.bundle import bundle
from xwsat.cli.flaws import poor_entries
from xwsat.cli.headings import Heading
from xwsat.cli.json_keys import Keys, fill_json, kept_clues, result_json
from xwsat.cli.progress import clear_line, note
from xwsat.errors import UnsoundPlugin, WarningKind, some_of, warn
from xwsat.formats import check_writable, write_puzzle
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.puzzle import Puzzle
from xwsat.tasks.result import Result

TIMED_OUT = "undecided at the time limit"


def print_text(text: str = "") -> None:
    clear_line()
    click.echo(text)


@contextmanager
def reporting_unsound_plugin(as_json: bool) -> Iterator[None]:
    """The command still fails, but a program such as `compare` can tell this from a crash."""
    try:
        yield
    except UnsoundPlugin as error:
        if as_json:
            print_json({"status": "unknown", "plugin_breaks": error.rule})
        raise


def print_json(keys: Mapping[str, Any]) -> None:
    print_text(json.dumps(keys, ensure_ascii=False))


def print_fill(fill: Fill) -> None:
    """A drawn grid and its entries on a terminal; in a pipe, text that reads back as a grid."""
    if sys.stdout.isatty():
        from xwsat.cli.terminal import show_fill

        clear_line()
        show_fill(fill)
    else:
        print_text("\n".join(grid_rows(fill.grid)))


def note_decider(result: Result) -> None:
    if result.decided_by and sys.stderr.isatty():
        verb = "found" if result.optimal is False else "decided"
        note(f"{verb} by: {result.decided_by}")


@dataclass(frozen=True)
class Output:
    """What the output options ask for."""

    as_json: bool
    path: str | None = None
    blank: bool = False
    title: str | None = None
    author: str | None = None
    copyright: str | None = None

    def __post_init__(self) -> None:
        if self.path is not None:
            check_writable(self.path)
        elif self.blank:
            warn("--blank is for a file, and none is named with -o", WarningKind.SKIPPED)
        elif self._credits and not self.as_json:
            first = next(iter(self._credits))
            warn(f"--{first} goes into a file, and none is named with -o", WarningKind.SKIPPED)

    @property
    def _credits(self) -> dict[str, Any]:
        given = {"title": self.title, "author": self.author, "copyright": self.copyright}
        return {name: text for name, text in given.items() if text is not None}

    def credited(self, puzzle: Puzzle) -> Puzzle:
        """The puzzle with the title, author and copyright that the command line gives it."""
        return replace(puzzle, **self._credits)

    def write(self, puzzle: Puzzle, path: str | None = None) -> None:
        """Writes `path`, or else the file that -o names, if there is one."""
        path = path or self.path
        if path is not None:
            write_puzzle(self.credited(puzzle), path, solved=not self.blank)

    def finish(
        self,
        result: Result,
        source: Puzzle | None = None,
        *,
        several: bool = False,
        theme: frozenset[str] = frozenset(),
        extra: Mapping[str, Any] | None = None,
        why_unknown: str = TIMED_OUT,
    ) -> NoReturn:
        """Prints the result, writes its fills, and exits. The arguments are as for `Delivery`."""
        Delivery(self, source, several=several, theme=theme).finish(result, extra, why_unknown)


class Delivery:
    """Prints and writes a command's fills, all at once or as they come.

    `source` is the puzzle that they fill, for its title and clues. `several` says that -n was given.
    A file marks the entries that are `theme` words.
    """

    def __init__(
        self, output: Output, source: Puzzle | None, *, several: bool, theme: frozenset[str]
    ) -> None:
        self._output = output
        self._source = source
        self._several = several
        self._theme = theme
        self._fills: list[Fill] = []
        self._fills_json: list[Keys] = []
        self._said: set[str] = set()
        self._paths = paths_for_fills(output.path) if output.path else None
        self._written: list[str] = []

    @property
    def delivered(self) -> int:
        return len(self._fills)

    def add(self, fills: Sequence[Fill]) -> None:
        """Delivers these fills now. JSON is one object, so it waits for `finish`."""
        try:
            for fill in fills:
                self._show(fill)
        finally:  # even at a broken pipe
            for fill in fills:
                self._write(fill)

    def finish(
        self, result: Result, extra: Mapping[str, Any] | None = None, why_unknown: str = TIMED_OUT
    ) -> NoReturn:
        """Delivers the result's remaining fills and its verdict, with any `extra` JSON keys, and exits."""
        try:
            self.add(result.fills[self.delivered :])
        finally:  # a file that cannot be written must not cost the result
            if self._output.as_json:
                print_json(self._json(result) | dict(extra or {}))
        if not self._output.as_json:
            _print_verdict(result, why_unknown)
        if len(self._written) > 1:
            note(f"wrote {len(self._written):,} fills: {some_of(self._written)}")
        sys.exit(exit_codes.BY_STATUS[result.status])

    def _show(self, fill: Fill) -> None:
        if self._output.as_json:
            self._fills_json.append(fill_json(fill, kept_clues(fill, self._source)))
        else:
            if self._fills:
                print_text()
            print_fill(fill)
        self._fills.append(fill)
        poor = poor_entries(fill)
        if poor and poor not in self._said:
            self._said.add(poor)
            note(poor)

    def _write(self, fill: Fill) -> None:
        if self._paths is None:
            return
        puzzle = self._source.with_grid(fill.grid) if self._source else Puzzle(fill.grid)
        themed = {entry.slot.id for entry in fill.entries if entry.word in self._theme}
        puzzle = replace(puzzle, theme_slots=puzzle.theme_slots | themed, folding=fill.folding)
        path = next(self._paths)
        self._output.write(puzzle, path)
        self._written.append(path)

    def _json(self, result: Result) -> Keys:
        keys = result_json(replace(result, fills=tuple(self._fills[:1])), self._source)
        if self._several and self._fills:
            keys["fills"] = self._fills_json
        if self._several and self._written:
            keys["files"] = self._written
        return keys


def paths_for_fills(first: str) -> Iterator[str]:
    """week.puz, week-2.puz, week-3.puz... The user named only the first, so no other replaces a file."""
    yield first
    yield from unused_numbered_paths(Path(first))


def unused_numbered_paths(first: Path) -> Iterator[str]:
    """For x.pdf, those of x-2.pdf, x-3.pdf and so on that name no file."""
    for number in count(2):
        path = first.with_stem(f"{first.stem}-{number}")
        if not os.path.lexists(path):
            yield str(path)


def _print_verdict(result: Result, why_unknown: str) -> None:
    """Where there is a fill, that is the verdict."""
    if result.status == "unknown":
        print_text(f"unknown: {why_unknown}")
    elif result.status == "unfillable" and result.reason:
        print_text(f"unfillable: {result.reason}")
    elif result.status == "unfillable":
        print_text("unfillable")
        note("`xwsat explain` with the same grid and words says why, and what would mend it.")
    elif result.reason:  # why a better fill was passed over
        note(result.reason)
    note_decider(result)


_JSON = Heading.OUTPUT.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

json_option = bundle("as_json", lambda as_json: as_json, _JSON)
output_options = bundle(
    "output",
    Output,
    _JSON,
    Heading.OUTPUT.option(
        "-o", "--output", "path", metavar="FILE", help="Write this file, by its extension."
    ),
    Heading.OUTPUT.option("--blank", is_flag=True, help="Leave the answers out of the file."),
    Heading.OUTPUT.option("--title", metavar="TEXT", help="The title, in the file that is written."),
    Heading.OUTPUT.option("--author", metavar="TEXT", help="The author, likewise."),
    Heading.OUTPUT.option("--copyright", metavar="TEXT", help="The copyright line, likewise."),
)
