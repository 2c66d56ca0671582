"""The options of a hidden message, and what is said of it once it is placed."""

from dataclasses import dataclass, replace
from typing import TypeVar

from click import Choice

from xwsat.cli.bundle import bundle
from xwsat.cli.headings import Heading
from xwsat.cli.json_keys import Keys, cells_json
from xwsat.cli.output import Output
from xwsat.cli.progress import note
from xwsat.errors import InputError, WarningKind, warn
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Position, describe
from xwsat.puzzle.language import Folding
from xwsat.puzzle.message import MARKS, PATHS, hiding_place, marked
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.written import word_of
from xwsat.tasks.result import Result

R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Hiding:
    message: str | None = None
    along: str | None = None
    mark: str | None = None

    def requirements(self, rules: Requirements, folding: Folding) -> Requirements:
        """`rules`, with the message that these options hide."""
        if self.message is not None:
            rules = replace(rules, message=word_of(self.message, folding))
        elif (self.along or self.mark) and not rules.message:
            raise InputError("--along and --mark are about a hidden message: give its text with --message")
        if self.along:
            rules = replace(rules, along=self.along)
        return rules

    def warn_of_unused_mark(self, output: Output) -> None:
        if self.mark and not output.path:
            warn("--mark goes into a file, and none is named with -o", WarningKind.SKIPPED)

    def shown(self, result: R, rules: Requirements, output: Output) -> tuple[R, Keys]:
        """`shown_in` for each of the result's fills. The JSON key is the first fill's."""
        if not result.fills:
            return result, {}
        self.warn_of_unused_mark(output)
        shown = [self.shown_in(fill, rules, output) for fill in result.fills]
        _, first_keys = shown[0]
        return replace(result, fills=tuple(fill for fill, _ in shown)), first_keys

    def shown_in(self, fill: Fill, rules: Requirements, output: Output) -> tuple[Fill, Keys]:
        """Says where the message lies. Gives the fill with its cells marked, and the JSON key."""
        if not rules.message:
            return fill, {}
        cells = hiding_place(fill.grid, rules.message, rules.along)
        note(f"the message runs {PATHS[rules.along]} {_course(cells, rules.along)}")
        if self.mark and output.path and not output.blank:
            fill = replace(fill, grid=marked(fill.grid, cells, self.mark))
        return fill, {"message": {"text": rules.message, "along": rules.along, "cells": cells_json(cells)}}


def _course(cells: list[Position], along: str) -> str:
    start = describe(cells[0])
    end = describe(cells[-1])
    if along == "perimeter" and len(cells) > 2:  # on a ring, the ends alone do not say which way round
        return f"from {start}, by {describe(cells[1])}, to {end}"
    return f"from {start} to {end}"


MESSAGE_OPTIONS = (
    Heading.THEME.option("--message", metavar="TEXT", help="Hide this text, from any start and either way."),
    Heading.THEME.option(
        "--along", type=Choice(list(PATHS), case_sensitive=False), help="Where it lies.  [default: perimeter]"
    ),
)
MARK = Heading.THEME.option(
    "--mark", type=Choice(MARKS, case_sensitive=False), help="Show the message's cells in the solution."
)

message_options = bundle("hiding", Hiding, *MESSAGE_OPTIONS, MARK)
