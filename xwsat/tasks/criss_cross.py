"""Make a criss-cross: one connected grid of the user's own words, and no others."""

import math
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from xwsat import values
from xwsat.design import ANNEALING
from xwsat.design.criss_cross.layout import Layout
from xwsat.design.criss_cross.search import search, usual_effort
from xwsat.design.criss_cross.specification import CrissCrossSpecification, MaxSize, Merit, crossable
from xwsat.errors import InputError, SolverError
from xwsat.oracle.criss_cross import criss_cross_faults
from xwsat.process import share_out
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import MAX_SIDE
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.start import Size, grid_of
from xwsat.puzzle.wordlist import WordList
from xwsat.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.tasks.result import Result, arguments, timed
from xwsat.watch import Watch

MAX_WORDS = 300
MAX_WORKERS = 8


@dataclass(frozen=True, kw_only=True)
class CrissCrossResult(Result):
    crossings: int = 0
    left_out: dict[str, str] = field(default_factory=dict)  # each word that the grid lacks, and why


def criss_cross(
    theme: Iterable[str | ThemeWord],
    size: Size | None = None,
    *,
    densest: bool = False,
    settings: Settings | None = None,
    watch: Watch | None = None,
) -> CrissCrossResult:
    """As many of the words as it can place; and then many crossings, in a small grid.

    `size` is the most rows and columns, and unused cells are void. The search takes a few seconds or, with
    `densest`, lasts until the watch expires. Each better grid goes to the watch. A grid that lacks a required
    word is never given.
    """
    settings, watch = arguments(settings, watch)
    densest = values.flag(densest, "densest")
    theme_words = Requirements(theme=theme).theme  # type: ignore[arg-type]
    words = [each.word for each in theme_words]
    _check(words, settings)
    room = grid_of(MAX_SIDE if size is None else size)
    limits = MaxSize(room.height, room.width)
    required = frozenset(each.word for each in theme_words if each.required)
    specification = CrissCrossSpecification(crossable(words, limits), required, limits)

    hopeless = {word: _why_hopeless(word, limits) for word in words if word not in specification.words}
    for word, why in hopeless.items():
        if word in required:
            return _impossible(f"{word} is required, and cannot be placed ({why})", hopeless)
    if not specification.words:
        within = "" if size is None else f" within {limits.height}x{limits.width}"
        return _impossible(f"no two of the words can cross{within}", hopeless)
    effort = math.inf if densest else usual_effort(len(specification.words))
    return _search(specification, hopeless, effort, settings, watch)


def _check(words: list[str], settings: Settings) -> None:
    if len(words) < 2:
        raise InputError("a criss-cross needs two words or more")
    if len(words) > MAX_WORDS:
        raise InputError(f"a criss-cross takes at most {MAX_WORDS} words, and these are {len(words):,}")
    if settings.backend not in ("auto", "sat") or settings.solver or settings.encoding:
        raise InputError(
            "a criss-cross has a SAT solver of its own: it takes no other backend, solver or encoding"
        )


def _why_hopeless(word: str, limits: MaxSize) -> str:
    if len(word) < 2:
        return "only one letter"
    if not limits.fits(word):
        return f"longer than {max(limits)} letters"
    return "no other word to cross"


def _impossible(reason: str, hopeless: dict[str, str]) -> CrissCrossResult:
    return CrissCrossResult(status="unfillable", reason=reason, left_out=hopeless, decided_by="presolve")


def _search(
    specification: CrissCrossSpecification,
    hopeless: dict[str, str],
    effort: float,
    settings: Settings,
    watch: Watch,
) -> CrissCrossResult:
    cores = min(settings.cores, MAX_WORKERS)
    searches = [
        partial(search, specification, f"{settings.seed} {worker}", effort) for worker in range(cores)
    ]
    result = CrissCrossResult(status="unknown")
    best_rank: tuple[Merit, int] | None = None
    stats: Stats = {}
    with timed(stats, "search"), closing(share_out(searches, cores, watch)) as moments:
        try:
            for worker, layout in chain.from_iterable(moments):
                rank = specification.merit(layout), -worker  # so that no race decides a tie
                if best_rank and rank <= best_rank:
                    continue
                best_rank = rank
                result = _result(specification, hopeless, layout)
                if result.fill:
                    watch.found(result)
                watch.report(f"{len(layout.words)} words placed, with {layout.crossings} crossings")
        except KeyboardInterrupt:
            if not result.fill:
                raise
    return replace(result, stats=stats)


def _result(
    specification: CrissCrossSpecification, hopeless: dict[str, str], layout: Layout
) -> CrissCrossResult:
    lacking = sorted(specification.required - layout.words)
    if lacking:
        return CrissCrossResult(
            status="unknown", reason=f"no grid was found that also has {', '.join(lacking)}"
        )
    grid = layout.grid()
    faults = criss_cross_faults(grid, specification.words, *specification.limits)
    if faults:
        raise SolverError(f"the oracle rejected a grid, which is a fault in xwsat: {'; '.join(faults)}")
    fill = Fill.of(grid, WordList.of([]))
    placed = {entry.word for entry in fill.entries}
    unplaced = {word: "no room was found" for word in specification.words if word not in placed}
    return CrissCrossResult(
        status="filled",
        fills=(fill,),
        crossings=layout.crossings,
        left_out=hopeless | unplaced,
        decided_by=ANNEALING,
    )
