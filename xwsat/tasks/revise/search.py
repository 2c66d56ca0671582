"""Finds a brief's options, one after another. It runs in a worker, since solvers cannot be interrupted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from xwsat.search.plan import credited
from xwsat.settings import Settings
from xwsat.tasks.result import Result
from xwsat.tasks.revise.attempts import ANY_FILL, CLEAN, LAST_RESORT, PATIENTLY_NEAR_AND_CLEAN
from xwsat.tasks.revise.board import RevisionBoard, Tables
from xwsat.tasks.revise.brief import Brief, CellSet, cells_of
from xwsat.tasks.revise.flaws import Allowing
from xwsat.tasks.revise.offers import OfferSearch, best_offers
from xwsat.tasks.revise.option import Option, option_of
from xwsat.tasks.revise.reviser import Reviser, finished
from xwsat.watch import Progress


@dataclass(frozen=True, kw_only=True)
class Revision(Result):
    """`fills` are those of the `options`. The verdict is about the grid with its blocks as they are."""

    options: tuple[Option, ...] = ()
    # With a block added or moved, where that does better than the first option, or there is none.
    offers: tuple[Option, ...] = ()
    complete: bool = False  # proved: there is no other option, or no other clean one if these are clean
    no_clean_fill: bool = False  # proved


def revisions(brief: Brief, settings: Settings, n: int, move_blocks: bool) -> Iterator[Revision | Progress]:
    """The result so far, whenever there is more to show."""
    search = _Search(brief, settings)
    yield Progress("revising")
    yield from search.first_option()
    if move_blocks:
        yield Progress("trying other blocks")
        yield from search.offers()
    if search.so_far.status == "unknown":
        yield Progress("searching the whole grid")
        yield from search.at_any_cost()
    if search.so_far.options and n > 1:
        yield from search.further_options(n)


class _Search:
    def __init__(self, brief: Brief, settings: Settings) -> None:
        self.so_far = Revision(status="unknown")
        self._brief = brief
        self._settings = settings
        self._board = RevisionBoard(brief)
        self._focus = self._focus_of(self._board)
        self._ruled_out = [brief.before] if brief.afresh else []
        self._nearest: Option | None = None  # a flawed first option, before the far search for a clean one
        self._first = Reviser(self._board, settings, self._ruled_out, self._focus)

    def _focus_of(self, board: RevisionBoard) -> Tables:
        """Where options must differ: in the area, or else in the entries that must go."""
        if self._brief.area:
            return frozenset(board.slots)
        troubles = board.breaches(board.start, ())
        return frozenset(index for trouble in troubles for index in trouble if index in board.slots)

    @property
    def _first_is_untouched(self) -> bool:
        return self._first.optimiser.solution is self._board.start

    def first_option(self) -> Iterator[Revision]:
        reviser = self._first
        yield from self._follow(reviser.revise(ANY_FILL))
        if self._brief.area and self._first_is_untouched and reviser.is_fill:
            yield from self._follow(reviser.improve_area())
        if reviser.is_fill and not self.so_far.options[0].clean:
            self._nearest = self.so_far.options[0]
            yield from self._follow(reviser.clean_up())

    def at_any_cost(self) -> Iterator[Revision]:
        """Searches the whole problem until it is decided."""
        yield from self._follow(self._first.revise([LAST_RESORT]))

    def _follow(self, steps: Iterator[None]) -> Iterator[Revision]:
        """The result after each step of the first option that gives a fill, and last with what is proved."""
        reviser = self._first
        for _ in steps:
            if reviser.is_fill:
                self._record(reviser, after=())
                yield self.so_far
        if reviser.is_fill and not self.so_far.options:  # the start needed no change
            self._record(reviser, after=())
        self._record_proofs()
        yield self.so_far

    def _record(self, reviser: Reviser, after: tuple[Option, ...]) -> None:
        """Makes the options these, and then the reviser's."""
        options = (*after, option_of(self._brief, reviser.grid))
        self.so_far = replace(
            self.so_far,
            status="filled",
            options=options,
            fills=tuple(each.fill for each in options),
            decided_by=credited(self.so_far.decided_by, reviser.optimiser.decided_by),
        )

    def _record_proofs(self) -> None:
        optimiser = self._first.optimiser
        result = replace(self.so_far, no_clean_fill=Allowing.NOTHING in optimiser.refuted)
        if result.options:
            result = replace(result, optimal=optimiser.optimal)
        elif Allowing.SCREENED in optimiser.refuted:
            result = replace(result, status="unfillable", complete=True, decided_by=optimiser.decided_by)
        self.so_far = result

    def further_options(self, n: int) -> Iterator[Revision | Progress]:
        if not self._focus:
            # No entry was bound to go. If the search changed some all the same, for a flaw or for a rule
            # that blames none, there may be other ways to do so.
            yield replace(self.so_far, complete=self._first_is_untouched)
            return
        if self.so_far.options[0].clean:
            yield from self._options_that_share_nothing(n)
        yield from self._any_other_options(n)

    def _options_that_share_nothing(self, n: int) -> Iterator[Revision | Progress]:
        while len(self.so_far.options) < n:
            yield self._progress()
            reviser = self._next_reviser()
            reviser.share_nothing_with([option.fill.grid for option in self.so_far.options])
            if not finished(reviser.revise([PATIENTLY_NEAR_AND_CLEAN])):
                return
            self._record(reviser, after=self.so_far.options)
            yield self.so_far

    def _any_other_options(self, n: int) -> Iterator[Revision | Progress]:
        """It looks for one more than are wanted, only to learn whether those are all that there are."""
        attempts = [CLEAN] if self.so_far.options[0].clean else ANY_FILL
        while True:
            yield self._progress()
            reviser = self._next_reviser()
            is_one_more = len(self.so_far.options) == n
            for _ in reviser.revise(attempts):
                if is_one_more and reviser.is_fill:
                    return
            if not reviser.is_fill:
                yield replace(self.so_far, complete=attempts[-1].allowing in reviser.optimiser.refuted)
                return
            self._record(reviser, after=self.so_far.options)
            yield self.so_far

    def _progress(self) -> Progress:
        return Progress(f"found {len(self.so_far.options)}, looking for more")

    def _next_reviser(self) -> Reviser:
        earlier = self._ruled_out + [option.fill.grid for option in self.so_far.options]
        return Reviser(self._board, self._settings, earlier, self._focus)

    def offers(self) -> Iterator[Revision]:
        first = self.so_far.options[0] if self.so_far.options else None
        search = OfferSearch(self._brief, self._settings, first, self._stuck_cells())
        found = []
        for offer in search.offers(self._nearest):
            found.append(offer)
            self.so_far = replace(self.so_far, offers=best_offers(found))
            yield self.so_far

    def _stuck_cells(self) -> CellSet:
        slots = self._board.slots
        return cells_of(slots[index].slot for index in self._first.stuck if index in slots)
