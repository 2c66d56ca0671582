"""Design a grid to hold the greatest weight of a theme's words."""

import math
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain

from xwsat import values
from xwsat.design.themed.specification import Themed, ThemeSpecification
from xwsat.design.themed.worker import search
from xwsat.design.validation import first_fault
from xwsat.errors import InputError, SolverError
from xwsat.formats.library import library_grids
from xwsat.oracle import objectives
from xwsat.oracle.pattern import pattern_faults
from xwsat.process import share_out
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.start import Size, grid_of
from xwsat.puzzle.style import Style
from xwsat.puzzle.wordlist import WordList
from xwsat.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.tasks.best.rank import rank_grids
from xwsat.tasks.result import Result, arguments, timed, verified
from xwsat.watch import Watch

SECONDS = 100  # the time limit, if the watch has none
_STARTS = 3  # library patterns that a worker tries, before it designs one


def design_theme(
    size: Size | Grid,
    words: WordList,
    requirements: Requirements,
    settings: Settings | None = None,
    watch: Watch | None = None,
    *,
    style: Style | str | None = None,
) -> Result:
    """A new grid with as great a weight of `requirements.theme` as the search finds in time.

    `size` and `style` are as for `design`, but theme words run down unless the style says otherwise. In a
    Romanian grid they weigh their lengths, unless they have weights. Each better grid goes to the watch;
    of two workers' grids of one weight, the better has the better filler.

    `bound` is the weight of all the words that fit, so a result is `optimal` only if it has them all. With no
    grid it is "unknown", and never "unfillable". A watch with no time limit is given one of 100 seconds.
    """
    settings, watch = arguments(settings, watch)
    if settings.backend == "reference":
        raise InputError("the reference backtracker places no blocks: choose --backend sat or cpsat")
    specification = specify(size, words, requirements, style)
    if watch.remaining == math.inf:
        watch = watch.within(SECONDS, on_fill=watch.found)
    if len(specification.weights) < specification.requirements.min_theme:
        raise InputError(
            f"{specification.requirements.min_theme} theme words are asked for, "
            f"and only {len(specification.weights)} have the length of an entry"
        )
    timing: Stats = {}
    with timed(timing, "search"):
        result = _search(specification, settings, watch)
    return replace(result, stats=timing)


def specify(
    size: Size | Grid, words: WordList, requirements: Requirements, style: Style | str | None
) -> ThemeSpecification:
    """The arguments, checked, with the theme folded and weighed."""
    grid = grid_of(size)
    words = values.instance(words, "words", WordList)
    style = Style(style) if isinstance(style, str) else values.instance(style or Style(), "style", Style)
    if style.down is None:
        style = replace(style, down=True)
    typed = "".join(cell.letters + cell.choices for _, cell in grid.cells())
    rules = values.instance(requirements, "requirements", Requirements).for_words(words, typed)
    if not rules.theme:
        raise InputError("the theme has no words")
    if rules.symmetric_theme and style.symmetry != "half-turn":
        raise InputError("theme words lie opposite each other only under half-turn symmetry")
    if style.name == "romanian" and all(each.weight == 1 for each in rules.theme):
        rules = replace(rules, theme=tuple(replace(each, weight=len(each.word)) for each in rules.theme))
    specification = ThemeSpecification(grid, words, style, rules)
    fault = first_fault(specification.with_required)
    if fault:
        raise InputError(fault)
    return specification


def _library_starts(specification: ThemeSpecification) -> list[Grid]:
    """The library's patterns that keep the style, the most promising first."""
    style, start = specification.style, specification.with_required.start
    library_serves = start.blank and style.allows_down and style.name in ("american", "british")
    if not library_serves or specification.requirements.message:
        return []
    grids = {
        name: grid
        for name, grid in library_grids(style.name).items()
        if (grid.height, grid.width) == (start.grid.height, start.grid.width)
        and not pattern_faults(grid, style)
    }
    ranked = rank_grids(grids, specification.words, specification.requirements)
    return [grids[candidate.name] for candidate in ranked]


def _search(specification: ThemeSpecification, settings: Settings, watch: Watch) -> Result:
    cores = settings.cores
    starts = _library_starts(specification)
    searches = [
        partial(search, specification, starts[worker::cores][:_STARTS], settings, worker)
        for worker in range(cores)
    ]
    best = Result(status="unknown")
    incumbent: Themed | None = None
    most_placed = 0
    with closing(share_out(searches, cores, watch)) as moments:
        try:
            for _, themed in chain.from_iterable(moments):
                most_placed = max(most_placed, len(themed.theme))
                is_better = incumbent is None or themed.beats(incumbent)
                if is_better and len(themed.theme) >= specification.requirements.min_theme:
                    best = _checked(specification, themed)
                    incumbent = themed
                    watch.found(best)
                if best.optimal:
                    break
        except KeyboardInterrupt:
            if not best.fill:
                raise
    return best if best.fill else replace(best, reason=_why_none(most_placed, watch))


def _why_none(most_placed: int, watch: Watch) -> str | None:
    if most_placed:
        return f"no grid that was found has more than {most_placed} of the theme words"
    if watch.expired:
        return None
    return "no grid of this style was filled from these words"


def _checked(specification: ThemeSpecification, themed: Themed) -> Result:
    """The result of a worker's grid, once the oracle has passed its pattern, its fill and its weight."""
    start = specification.with_required.start
    faults = pattern_faults(themed.grid, specification.style, start=start)
    if faults:
        raise SolverError(f"the oracle rejected a pattern, which is a fault in xwsat: {'; '.join(faults)}")
    problem = specification.problem(specification.pattern(themed.blocks, themed.theme))
    rules = replace(problem.requirements, min_theme=specification.requirements.min_theme)
    problem = replace(problem, requirements=rules)
    verified(problem, themed.grid)
    weight = objectives.value(problem, Objective("theme"), themed.grid)
    if weight != themed.weight:
        raise SolverError(
            f"the oracle values a fill at {weight}, not {themed.weight}, which is a fault in xwsat"
        )
    return Result(
        status="filled",
        fills=(Fill.of(themed.grid, specification.words),),  # a theme word that no list has shows no score
        objective=weight,
        bound=specification.bound,
        optimal=weight == specification.bound,
        decided_by=themed.decided_by,
    )
