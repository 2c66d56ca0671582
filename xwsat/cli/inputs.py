"""The arguments and options that say what the problem is."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from click import Argument, IntRange, Option

from xwsat import files
from xwsat.cli.bundle import bundle, taken_from
from xwsat.cli.headings import Heading
from xwsat.cli.lexicon import WORD_OPTIONS, WORDS, Lexicon, score_of
from xwsat.cli.message import MARK, MESSAGE_OPTIONS, Hiding
from xwsat.cli.theming import THEME_OPTIONS, Theming
from xwsat.errors import InputError, WarningKind, some_of, warn
from xwsat.formats import is_problem_file, read_puzzle
from xwsat.puzzle.grid import MAX_OVERHANG, Grid, Slot
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.written import pattern_of

_BETWEEN_SLOTS = r"[,;]|\s(?=\d)"  # a space parts "1A 2D", but not "1 Across"
SET_USAGE = "--set takes SLOT=WORD, such as 1A=CAT"


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The GRID and WORDS of a command, read when first used. GRID may be a problem file."""

    grid: str
    named: Lexicon  # as the command line has it, without a problem file's words and rules
    theming: Theming = field(default_factory=Theming)
    hiding: Hiding = field(default_factory=Hiding)
    block: str | None = None
    key: str | None = None
    clear: bool = False
    keep: str | None = None
    wrap: bool = False
    overhang: int | None = None
    entries: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    slot_floors: tuple[str, ...] = ()
    only: tuple[str, ...] = ()

    @cached_property
    def lexicon(self) -> Lexicon:
        if not is_problem_file(self.grid):
            return self.named
        from xwsat.words.problem_file import read_problem

        stored = read_problem(self.grid, keep_letters=self.named.keep_letters, language=self.named.language)
        return replace(self.named, stored=stored)

    @cached_property
    def puzzle(self) -> Puzzle:
        """GRID as it was read, with its title and clues. It is the one input that -o may replace."""
        if stored := self.lexicon.stored:
            return Puzzle(stored.grid, title=stored.title, folding=stored.folding)
        files.allow_replacing(self.grid)
        return self.read(self.grid)

    def read(self, path: str) -> Puzzle:
        """Any puzzle file, read as the options say."""
        lexicon = self.lexicon
        return read_puzzle(
            path, block=self.block, charset=lexicon.charset, folding=lexicon.folding, key=self.key
        )

    @cached_property
    def problem(self) -> Problem:
        problem = self.problem_on(self._grid_to_fill())
        if problem.requirements.theme_words:
            self._warn_of_theme_words(problem)
        return problem

    def problem_on(self, grid: Grid) -> Problem:
        """The problem that these options make of the grid."""
        grid = self.shaped(grid)
        for text in self.entries:
            slot, word = slot_and_value(grid, text, SET_USAGE)
            grid = grid.with_entry(slot, self.lexicon.fold(word))
        rules = self.requirements(grid)
        words = self.lexicon.words
        try:
            return Problem(grid, words, rules)
        except InputError as error:
            raise InputError(f"{self.grid}: {error}", error.kind) from None

    def shaped(self, grid: Grid) -> Grid:
        """The grid with --wrap and --overhang."""
        overhang = grid.overhang if self.overhang is None else self.overhang
        return replace(grid, wrap=grid.wrap or self.wrap, overhang=overhang)

    @cached_property
    def word_rules(self) -> Requirements:
        """The rules of the lexicon and the theme, which hold whatever the grid."""
        return self.theming.requirements(self.lexicon)

    def requirements(self, grid: Grid) -> Requirements:
        rules = self.hiding.requirements(self.word_rules, self.lexicon.folding)
        floors = dict(rules.slot_floors) | self._floors(grid)
        return replace(
            rules,
            patterns=(*rules.patterns, *self._patterns(grid)),
            slot_floors=tuple(floors.items()),
            only=slots_named(grid, self.only, "--only") or rules.only,
        )

    def _grid_to_fill(self) -> Grid:
        if self.keep is not None:
            return self._emptied_but_for(self.keep)
        if self.clear:
            return self.puzzle.cleared().grid
        return self.puzzle.grid

    def slots_to_keep(self, path: str, grid: Grid) -> list[Slot]:
        """Those whose entries the file of --keep lists."""
        wanted = {each.word for each in self.lexicon.read_theme(path)}
        if missing := sorted(wanted.difference(map(grid.typed, grid.slots))):
            warn(f"{path}: not in the grid, so not kept: {some_of(missing)}", WarningKind.SKIPPED)
        return [slot for slot in grid.slots if grid.typed(slot) in wanted]

    def _emptied_but_for(self, path: str) -> Grid:
        """The grid with only those of its entries that the file lists."""
        grid = self.shaped(self.puzzle.grid)
        kept = self.slots_to_keep(path, grid)
        if not kept:
            raise InputError(f"{path}: no line is an entry of {self.grid}; --clear empties the whole grid")
        kept_cells = {at for slot in kept for at in slot.cells}
        other_letters = [at for at, cell in grid.cells() if cell.letters and at not in kept_cells]
        return grid.with_letters(dict.fromkeys(other_letters, ""))

    def _warn_of_theme_words(self, problem: Problem) -> None:
        if unfit := problem.unfit_theme_words():
            warn(f"theme words that fit no slot: {some_of(unfit)}", WarningKind.SKIPPED)
        if not self.clear or self.keep is not None:
            return
        drawn = self.shaped(self.puzzle.grid)
        cleared = problem.requirements.theme_words.intersection(map(drawn.typed, drawn.slots))
        if cleared:
            named = some_of(sorted(cleared))
            warn(
                f"--clear takes out the theme entries {named} too; --keep FILE leaves them in",
                WarningKind.LOST,
            )

    def _patterns(self, grid: Grid) -> list[tuple[str, str]]:
        patterns = []
        for text in self.patterns:
            slot, written = slot_and_value(grid, text, "--pattern takes SLOT=PATTERN, such as 1A=C?T*")
            patterns.append((slot.id, pattern_of(written, self.lexicon.folding)))
        return patterns

    def _floors(self, grid: Grid) -> dict[str, float]:
        usage = "--slot-min-score takes SLOT=SCORE, such as 1A=60"
        floors = {}
        for text in self.slot_floors:
            slot, written = slot_and_value(grid, text, usage)
            floor = score_of(written)
            if floor is None:
                raise InputError(f"{usage}, not {text!r}")
            floors[slot.id] = floor
        return floors


def slots_named(grid: Grid, lists: tuple[str, ...], option: str) -> frozenset[str]:
    """The ids in the values of an option that takes `1A,2D,...`."""
    names = [name for name in re.split(_BETWEEN_SLOTS, ",".join(lists)) if name.strip()]
    if lists and not names:
        raise InputError(f"{option} takes slots, such as 1A,2D")
    return frozenset(grid.slot(name).id for name in names)


def slot_and_value(grid: Grid, text: str, usage: str) -> tuple[Slot, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{usage}, not {text!r}")
    return grid.slot(name), value


def inputs_of(**values: Any) -> Inputs:
    """From the values of a GRID, WORDS and any of `PROBLEM_OPTIONS`."""
    named = taken_from(values, Lexicon)
    theming = taken_from(values, Theming)
    hiding = taken_from(values, Hiding)
    return Inputs(named=named, theming=theming, hiding=hiding, **values)


_reading = Heading.READING.option
_grid = Heading.GRID.option

BLOCK = _reading("--block", metavar="CHAR", help="The grid's character for a block: . in Across Lite text.")
PROBLEM_OPTIONS = (
    *WORD_OPTIONS,
    *THEME_OPTIONS,
    *MESSAGE_OPTIONS,
    BLOCK,
    _reading("--key", metavar="NNNN", help="The four digits that unlock a locked .puz."),
    _grid("--set", "entries", multiple=True, metavar="1A=WORD", help="Type an entry in. Repeatable."),
    _grid("--pattern", "patterns", multiple=True, metavar="1A=C?T*", help="What an entry must match."),
    _grid("--slot-min-score", "slot_floors", multiple=True, metavar="1A=N", help="One slot's own floor."),
    _grid("--only", multiple=True, metavar="1A,2D,...", help="Fill these slots, and leave the rest open."),
    _grid("--wrap", is_flag=True, help="Entries run off one edge and go on at the opposite one."),
    _grid("--overhang", type=IntRange(0, MAX_OVERHANG), metavar="N", help="Letters past each edge."),
)
_GRID_OPTIONS = (
    Argument(["grid"]),
    WORDS,
    _grid("--clear", is_flag=True, help="Empty the grid's letters first, to refill it."),
    _grid("--keep", metavar="FILE", help="Empty all but the entries that this file lists."),
    *PROBLEM_OPTIONS,
)

problem_options = bundle("inputs", inputs_of, *_GRID_OPTIONS)
fill_options = bundle("inputs", inputs_of, *_GRID_OPTIONS, MARK)


def options_named(*names: str) -> list[Option]:
    """For a command that takes only some of `PROBLEM_OPTIONS`."""
    return [option for option in PROBLEM_OPTIONS if option.name in names]
