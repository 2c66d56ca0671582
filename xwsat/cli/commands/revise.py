import re
import shutil
import sys
from dataclasses import replace
from functools import partial
from typing import NoReturn

import click

from xwsat.cli import exit_codes, revising
from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import PROBLEM_OPTIONS, SET_USAGE, Inputs, inputs_of, slot_and_value, slots_named
from xwsat.cli.json_keys import result_json
from xwsat.cli.lexicon import WORDS
from xwsat.cli.output import TIMED_OUT, Output, output_options, paths_for_fills, print_json, print_text
from xwsat.cli.progress import note
from xwsat.cli.run import Run
from xwsat.cli.solving import run_option, settings_options
from xwsat.errors import InputError, WarningKind, some_of, warn
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.puzzle import Puzzle
from xwsat.settings import Settings
from xwsat.tasks.revise import Option, Revision, revise

_REFERENCE = re.compile(r"\b(\d+)[- ](Across|Down)\b", re.IGNORECASE)
_OPTIONS = [option for option in PROBLEM_OPTIONS if option.name not in ("only", "overhang")]


@click.command("revise")
@bundle("inputs", inputs_of, click.Argument(["grid"], metavar="PUZZLE"), WORDS, *_OPTIONS)
@click.option("--redo", multiple=True, metavar="1A,2D,...", help="These slots get other entries.")
@click.option(
    "--area",
    multiple=True,
    metavar="SLOT|CORNERS",
    help="Refill this area and no more: 17A and all that cross it, or r1c1:r5c4.",
)
@click.option("--keep", metavar="FILE", help="The entries that this file lists stay.")
@click.option("-n", type=click.IntRange(1), metavar="N", help="Show this many options, side by side.")
@click.option("--pick", type=click.IntRange(1), metavar="K", help="Take this option, of the same command.")
@click.option("--same-blocks", is_flag=True, help="Offer no cheater or moved block.")
@run_option
@settings_options
@output_options
def command(
    inputs: Inputs,
    redo: tuple[str, ...],
    area: tuple[str, ...],
    keep: str | None,
    n: int | None,
    pick: int | None,
    same_blocks: bool,
    run: Run,
    settings: Settings,
    output: Output,
) -> None:
    """Take entries out of PUZZLE, keep the rest, and keep it good.

    The entries that go are those of --ban, --ban-file and --redo, and any that break another rule, such as
    --min-score. --set puts an entry in. No new weak entry, obscenity or dupe comes first; then few changes,
    traded against score.

    Theme entries, rebuses, circled letters and the clues of unchanged entries stay. Where no clean fill is
    found, it offers a cheater or a moved block, which --pick takes.
    """
    as_drawn = replace(inputs, entries=())  # the task puts in the entries of --set, and mends their crossings
    source = as_drawn.puzzle
    problem = as_drawn.problem
    grid = problem.grid
    typed = (slot_and_value(grid, text, SET_USAGE) for text in inputs.entries)
    listed = [] if keep is None else as_drawn.slots_to_keep(keep, grid)
    task = partial(
        revise,
        problem,
        settings,
        redo=sorted(slots_named(grid, redo, "--redo")),
        area=area,
        entries={slot.id: as_drawn.lexicon.fold(word) for slot, word in typed},
        keep=[*sorted(source.theme_slots), *listed],
        n=n or 1,
        move_blocks=not same_blocks,
    )
    _warn_of_idle_bans(as_drawn, problem)
    revision = run.search(task)
    _Report(revision, source, problem, output, n, pick).finish(run)


def _warn_of_idle_bans(inputs: Inputs, problem: Problem) -> None:
    """A --ban of a word that is not in the grid may be a slip. In a --ban-file, such words are usual."""
    entries = set(map(problem.grid.typed, problem.grid.slots))
    if idle := sorted(set(map(inputs.lexicon.fold, inputs.lexicon.ban)) - entries):
        note(f"banned, and not in the grid: {some_of(idle)}")


class _Report:
    """Prints and writes a revision. Its offers are numbered after its options, and only --pick takes one."""

    def __init__(
        self,
        revision: Revision,
        source: Puzzle,
        problem: Problem,
        output: Output,
        n: int | None,
        pick: int | None,
    ) -> None:
        self._revision = revision
        self._source = source
        self._problem = problem
        self._output = output
        self._n = n
        self._picked = pick is not None
        self._taken = list(revision.options)
        choices = [*revision.options, *revision.offers]
        if pick is not None and choices:
            if pick > len(choices):
                raise InputError(f"--pick {pick}: this command gives only {len(choices)}; -n asks for more")
            self._taken = [choices[pick - 1]]

    def finish(self, run: Run) -> NoReturn:
        status = "filled" if self._taken else self._revision.status
        try:
            if self._output.as_json:
                self._print_json(status)
            else:
                self._print(run)
        finally:  # even at a broken pipe
            self._write()
        sys.exit(exit_codes.BY_STATUS[status])

    def _print_json(self, status: str) -> None:
        revision = self._revision
        keys = result_json(revision, self._source) | {"status": status}
        if self._taken:
            keys.pop("reason", None)
            keys |= revising.option_json(self._taken[0], self._source)
        if self._n:
            keys["options"] = [revising.option_json(each, self._source) for each in revision.options]
        if revision.offers:
            keys["offers"] = [revising.option_json(each, self._source) for each in revision.offers]
        print_json(keys | {"complete": revision.complete, "no_clean_fill": revision.no_clean_fill})

    def _print(self, run: Run) -> None:
        revision = self._revision
        if not self._taken:
            print_text(f"{revision.status}: {revision.reason or TIMED_OUT}")
        elif self._n and not self._picked:
            print_text(self._side_by_side(revision.options, 1))
            self._say_how_many(self._n, run)
        else:
            self._print_option(self._taken[0])
        if not self._picked:
            self._say_what_would_do_better()

    def _print_option(self, option: Option) -> None:
        grid = option.fill.grid
        if sys.stdout.isatty():
            from xwsat.cli.terminal import show_grid

            before = self._problem.grid
            show_grid(grid, [at for at, cell in grid.cells() if cell.letters != before[at].letters])
        else:
            print_text("\n".join(grid_rows(grid)))
        if not option.changes:
            note("nothing had to change: say what should with --ban, --redo or --area")
            return
        lines = [*revising.change_lines(option), *revising.block_lines(option)]
        note("\n  ".join([f"{revising.summary(option)}:", *lines]))
        if not option.clean:
            warn(f"new flaws: {'; '.join(revising.flaw_lines(option))}", WarningKind.FLAW)

    def _side_by_side(self, options: tuple[Option, ...], first_number: int) -> str:
        width = shutil.get_terminal_size((120, 24)).columns
        return revising.side_by_side(self._problem.grid, options, first_number, width)

    def _say_how_many(self, n: int, run: Run) -> None:
        revision = self._revision
        found = len(revision.options)
        kind = "clean option" if revision.options[0].clean else "option"
        if revision.complete:
            note(f"this is the only {kind}" if found == 1 else f"these are all the {kind}s that there are")
        elif found < n:
            cause = "the search was cut short" if run.cut_short else "no other came soon"
            note(f"found {found} of {n} options: {cause}, and there may be more")

    def _say_what_would_do_better(self) -> None:
        revision = self._revision
        if revision.options and not revision.options[0].clean:
            note(f"no clean fill {'exists' if revision.no_clean_fill else 'was found'} with these blocks")
        if revision.offers:
            first_number = len(revision.options) + 1
            note(f"other blocks would do better; add --pick {first_number} to take the first of these:\n")
            note(self._side_by_side(revision.offers, first_number))

    def _write(self) -> None:
        if self._output.path is None:
            return
        theme = self._problem.requirements.theme_words
        for option, path in zip(self._taken, paths_for_fills(self._output.path), strict=False):
            puzzle = self._source.with_grid(option.fill.grid)
            themed = {entry.slot.id for entry in option.fill.entries if entry.word in theme}
            self._output.write(replace(puzzle, theme_slots=puzzle.theme_slots | themed), path)
            if len(self._taken) > 1:
                note(f"wrote {path}")
            if self._source.clues:
                _name_clues_to_write(self._source, puzzle, path)


def _name_clues_to_write(source: Puzzle, puzzle: Puzzle, path: str) -> None:
    """Those of new entries, and those that point to an entry that has changed or has another number."""
    grid = puzzle.grid
    old_slots = {slot.cells: slot for slot in source.grid.slots}
    changed = _changed_ids(source.grid, grid)
    unclued = []
    stale = []
    for slot in grid.slots:
        clue = puzzle.clues.get(slot.id)
        old_slot = old_slots.get(slot.cells)
        old_clue = source.clues.get(old_slot.id) if old_slot else None
        is_new = old_slot is None or source.grid.typed(old_slot) != grid.typed(slot)
        if not clue and (old_clue or is_new):
            unclued.append(f"{slot.id} {grid.typed(slot) or ''}".rstrip())
        elif clue and clue == old_clue and changed & _slots_referred_to(clue):
            stale.append(slot.id)
    if unclued:
        note(f"{path} needs clues for {', '.join(unclued)}")
    if stale:
        warn(
            f"{path}: check the clues of {', '.join(stale)}, which refer to a changed entry", WarningKind.FLAW
        )


def _changed_ids(before: Grid, after: Grid) -> set[str]:
    """The ids of `before` that name other cells, another word or nothing in `after`."""
    entries = {slot.id: (slot.cells, after.typed(slot)) for slot in after.slots}
    return {slot.id for slot in before.slots if entries.get(slot.id) != (slot.cells, before.typed(slot))}


def _slots_referred_to(clue: str) -> set[str]:
    return {f"{number}{direction[0].upper()}" for number, direction in _REFERENCE.findall(clue)}
