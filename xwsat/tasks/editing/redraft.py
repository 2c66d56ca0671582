"""The searches that write a draft's pencil letters. Only `replace` and `refill_round` change ink."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from xwsat.errors import InputError
from xwsat.puzzle.grid import Grid, Position, Slot
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.style import Style
from xwsat.settings import Settings
from xwsat.tasks.editing.draft import Draft
from xwsat.tasks.fill import fill
from xwsat.tasks.result import Result, Status
from xwsat.tasks.revise import carry_out
from xwsat.tasks.revise.brief import Brief, CellSet, cells_of, entries_of, only
from xwsat.tasks.theme import fit_theme
from xwsat.tasks.theme_design import design_theme
from xwsat.watch import Watch

FIRST_TRY_SECONDS = 5.0  # for the stricter of two ways to do a job
# An optimiser that holds a fill stops once it has gone this long without a better one.
THEME_PATIENCE = 10.0
THEME_DESIGN_PATIENCE = 30.0

Selection = Collection[Position]


class Redraft(NamedTuple):
    status: Status
    draft: Draft | None = None
    optimal: bool | None = None
    reason: str | None = None


class Redrafter:
    """`on_better` gets each better draft that an optimiser finds. No `selection` means the whole grid."""

    def __init__(
        self,
        draft: Draft,
        settings: Settings,
        watch: Watch,
        on_better: Callable[[Draft], None] = lambda _: None,
    ) -> None:
        self._draft, self._settings, self._watch, self._on_better = draft, settings, watch, on_better

    def fill(self, selection: Selection = ()) -> Redraft:
        """Fills the empty cells, and changes pencil letters only if it must: then as a revision does."""
        draft, problem = self._draft, self._draft.problem()
        if not (slots := _open_slots(problem, selection)):
            raise InputError(f"the {'selection' if selection else 'grid'} has no empty cell")
        stage = self._watch.within(FIRST_TRY_SECONDS if selection or draft.pencil else math.inf)
        # Even a selection comes from a whole fill if it can, so that it leaves the rest fillable.
        result = fill(problem, self._settings, stage)
        if result.fill:
            letters = {at: result.fill.grid[at].letters for slot in slots for at in slot.cells}
            return Redraft("filled", draft.with_grid(problem.grid.with_letters(letters)))
        if selection:
            result = fill(only(problem, slots), self._settings, self._watch)
            if result.status != "unfillable" or not draft.pencil:
                return self._of(result)
        elif not draft.pencil:
            return self._of(result)
        empty = frozenset(at for at in cells_of(slots) if not problem.grid[at].letters)
        return self._revised_pencil(draft.standing, to_fill=empty)

    def another(self, selection: Selection = ()) -> Redraft:
        """Other pencil letters. Unfillable means that there are no others."""
        now = self._draft.grid
        result = fill(self._afresh(selection), self._settings, self._watch)
        if result.fill and result.fill.grid == now:
            result = fill(self._afresh(selection), self._settings, self._watch, n=2)
            others = tuple(each for each in result.fills if each.grid != now)
            if not others:
                return Redraft("unfillable" if result.count else "unknown")
            result = replace(result, fills=others)
        return self._of(result)

    def improve(self, selection: Selection = ()) -> Redraft:
        problem = self._afresh(selection)
        area = frozenset(at for at in problem.region if not problem.grid[at].letters)
        # The pencil entries outside the area stay, and so use up some of each class's limit.
        start = replace(self._draft.problem(area), grid=self._draft.standing)
        return self._revised(Brief(start.grid, start, area=area, within=area))

    def mend(self, overwritten: Selection = ()) -> Redraft:
        """Makes the whole entries right again, after a ban or a new word, and changes little.

        The entries through the `overwritten` cells came about by chance, and so are judged as new ones.
        """
        draft = self._draft
        if draft.pencil.isdisjoint(cells_of(_whole_slots(draft.grid))):
            raise InputError("every letter there is locked, or crosses an entry in ink")
        return self._revised_pencil(draft.grid, overwritten)

    def _revised_pencil(
        self, grid: Grid, overwritten: Selection = (), to_fill: CellSet = frozenset()
    ) -> Redraft:
        """Pencil in an entry that stays part filled is rubbed out only if it leaves no fill."""
        brief = self._brief(grid, overwritten, to_fill)
        found = self._revised(brief)
        fragments = self._draft.pencil & brief.held
        if found.status == "unfillable" and fragments:
            rubbed_out = grid.with_letters(dict.fromkeys(fragments, ""))
            return self._revised(self._brief(rubbed_out, overwritten, to_fill))
        return found

    def _brief(self, grid: Grid, overwritten: Selection, to_fill: CellSet) -> Brief:
        draft = self._draft
        ink = frozenset(at for at, cell in grid.cells() if cell.letters) - draft.pencil
        unlisted = frozenset(
            place
            for place, word in entries_of(grid).items()
            if word not in draft.words and word not in draft.requirements.theme_words
        )
        before = grid.with_letters(dict.fromkeys(overwritten, ""))
        in_ink = frozenset(place for place in entries_of(grid) if ink.issuperset(place))
        start = Problem(grid, draft.words, draft.requirements)
        return Brief(before, start, keep=ink, asked=in_ink, redo=unlisted - in_ink, area=to_fill)

    def _revised(self, brief: Brief) -> Redraft:
        def on_fill(better: Result) -> None:
            if better.fill:
                self._on_better(self._draft.with_grid(better.fill.grid))

        revision = carry_out(brief, self._settings, self._watch.within(math.inf, on_fill))
        weak = [entry.word for option in revision.options for entry in option.weak]
        reason = f"no fill was found without a weak entry: {', '.join(weak)}" if weak else None
        return self._of(revision)._replace(reason=reason)

    def replace(self, slot: Slot) -> Redraft:
        """Another word in place of one that is now banned, or else the reason why none can go there."""
        draft = self._draft
        held = draft.held(slot)
        if len(held) < len(slot.cells):
            found = Redrafter(draft.loosened(slot), self._settings, self._watch, self._on_better).mend()
            if found.status != "unfillable":
                return found
            reason = "no other word there gives a fill"
        else:
            found = Redraft("unfillable")
            reason = "no letter may change"
        kept = (f"{draft.grid[at].letters} is {held[at]}" for at in slot.cells if at in held)
        return found._replace(reason=f"{reason}: {', '.join(kept)}" if held else reason)

    def refill_round(self, slot: Slot) -> Redraft:
        """As `replace`, but ink round the entry may change too. Ink that the refill leaves stays ink."""
        draft, found = self._draft, Redraft("unfillable")

        def on_better(better: Draft) -> None:
            self._on_better(better.with_ink_of(draft))

        for ink in draft.ink_round(slot):
            loose = draft.loosened(slot).with_pencil(ink)
            if loose.pencil.isdisjoint(slot.cells):
                continue
            found = Redrafter(loose, self._settings, self._watch, on_better).mend()
            if found.status != "unfillable":
                break
        return found._replace(draft=found.draft and found.draft.with_ink_of(draft))

    def fit_theme(self, grids: dict[str, Grid] | None = None) -> Redraft:
        """Places the most theme words and locks them: round the ink, or else in one of `grids`."""
        draft = self._draft

        def written(grid: Grid) -> Draft:
            new = Draft.afresh(grid, draft.words, draft.requirements) if grids else draft.with_grid(grid)
            return new.with_theme_locked()

        watch = self._patiently(THEME_PATIENCE, written)
        choice = grids or draft.ink_problem().grid
        result = fit_theme(choice, draft.words, draft.requirements, self._settings, watch)
        return Redraft(result.status, written(result.fill.grid) if result.fill else None, result.optimal)

    def design_theme(self, style: Style) -> Redraft:
        """Makes a new grid of this size that holds the most theme words, and locks them."""
        draft = self._draft

        def written(grid: Grid) -> Draft:
            return Draft.afresh(grid, draft.words, draft.requirements).with_theme_locked()

        size = draft.grid.height, draft.grid.width
        watch = self._patiently(THEME_DESIGN_PATIENCE, written)
        result = design_theme(size, draft.words, draft.requirements, self._settings, watch, style=style)
        designed = written(result.fill.grid) if result.fill else None
        return Redraft(result.status, designed, result.optimal, result.reason)

    def _afresh(self, selection: Selection) -> Problem:
        draft = self._draft
        erased = draft.pencil.intersection(selection) if selection else draft.pencil
        problem = draft.problem(erased)
        if not (slots := _open_slots(problem, selection)):
            raise InputError("every letter there is in ink: select some cells and turn them to pencil")
        return only(problem, slots)

    def _patiently(self, seconds: float, written: Callable[[Grid], Draft]) -> Watch:
        """A watch that ends `seconds` after the last better fill, and passes each one on."""

        def found(result: Result) -> None:
            if result.fill:
                self._on_better(written(result.fill.grid))

        return self._watch.while_improving(seconds, found)

    def _of(self, result: Result) -> Redraft:
        draft = self._draft.with_grid(result.fill.grid) if result.fill else None
        return Redraft(result.status, draft, result.optimal)


def _whole_slots(grid: Grid) -> list[Slot]:
    return [slot for slot in grid.slots if grid.typed(slot)]


def _open_slots(problem: Problem, selection: Selection) -> list[Slot]:
    """Those with an empty cell in the selection."""
    empty = {at for at, cell in problem.grid.cells() if not (cell.block or cell.letters)}
    if selection:
        empty.intersection_update(selection)
    return [slot for slot in problem.grid.slots if not empty.isdisjoint(slot.cells)]
