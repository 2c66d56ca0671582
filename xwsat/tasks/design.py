"""Place the blocks or bars of a grid round its theme entries, and fill it."""

from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from xwsat import values
from xwsat.design.alternatives import ADAPTATIONS, Advice, Alternative, advice_on, alternatives
from xwsat.design.designer import Filled
from xwsat.design.incumbents import Design, Incumbents
from xwsat.design.specification import Specification
from xwsat.design.validation import first_fault
from xwsat.design.worker import search
from xwsat.errors import InputError, SolverError, WarningKind, warn
from xwsat.oracle.pattern import pattern_faults
from xwsat.process import share_out
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.start import Size, grid_of
from xwsat.puzzle.style import Style
from xwsat.puzzle.wordlist import WordList
from xwsat.search.effort import add_stats
from xwsat.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.tasks.polish import polished
from xwsat.tasks.result import Result, arguments, status_of, timed, verified
from xwsat.watch import Watch

__all__ = ["ADAPTATIONS", "DesignResult", "design", "specify"]

MAX_WORKERS = 8  # each holds a solver, and more of them seldom find a fill sooner


@dataclass(frozen=True, kw_only=True)
class DesignResult(Result):
    designs: tuple[Design, ...] = ()  # one for each fill
    # With no design, `reason` is these two in one sentence.
    cause: str | None = None  # why there can be none, where that is proved
    advice: Advice | None = None  # what would help a theme whose lengths do not pair


def design(
    size: Size | Grid,
    words: WordList,
    *,
    style: Style | str | None = None,
    theme: Iterable[str | ThemeWord] = (),
    requirements: Requirements | None = None,
    densest: bool = False,
    n: int = 1,
    fresh: bool = False,
    adapt: Collection[str] = (),
    settings: Settings | None = None,
    watch: Watch | None = None,
) -> DesignResult:
    """A filled grid that has every theme entry. `size` is a side, rows and columns, or a grid to start from.

    `n` asks for that many patterns, and the best fill comes first. If the theme's lengths do not pair, what
    `adapt` names may be changed: "symmetry", "down" and "size". With no fill, `reason` says what would help.

    If `fresh`, the `n` puzzles share no answer but the theme and what is typed in. They come in the order in
    which they are found, and may share a pattern.

    With `densest`, `objective` is the fewest blocks reached and `bound` the fewest possible. Each new
    or better design goes to the watch, and those in hand are returned at the time limit or at Ctrl-C.
    """
    settings, watch = arguments(settings, watch)
    densest = values.flag(densest, "densest")
    n = values.whole(n, "n", 1)
    fresh = values.flag(fresh, "fresh")
    adapt = [values.choice(each, "adaptation", ADAPTATIONS) for each in values.items(adapt, "adapt")]
    asked = specify(size, words, style, theme, requirements)
    if settings.backend == "reference":
        raise InputError("the reference backtracker places no blocks: choose --backend sat or cpsat")
    if densest and n > 1:
        raise InputError("--densest gives the one design with the fewest blocks, so it does not go with -n")
    if densest and asked.style.name == "barred":
        raise InputError("--densest counts blocks, and a barred grid has none")
    plans = _plans(asked, () if densest else adapt)
    if fresh and n > 1:
        return _series(plans, n, settings, watch)
    result = _search(plans, densest, n, settings, watch)
    if len(result.designs) == n and not densest:
        with suppress(KeyboardInterrupt):
            for designs in polished(result.designs, asked.words, settings, watch):
                result = _with_designs(result, designs)
                watch.found(result)
    return result


def specify(
    size: Size | Grid,
    words: WordList,
    style: Style | str | None,
    theme: Iterable[str | ThemeWord],
    requirements: Requirements | None,
) -> Specification:
    """The arguments, checked, and with the theme folded as the words are."""
    grid = grid_of(size)
    words = values.instance(words, "words", WordList)
    style = Style(style) if isinstance(style, str) else values.instance(style or Style(), "style", Style)
    rules = values.instance(requirements or Requirements(), "requirements", Requirements)
    if rules.message and style.name == "british" and style.down is None:
        style = replace(style, down=True)  # the rows alone leave too little room for both
    theme_words = Requirements(theme=theme).theme  # type: ignore[arg-type]
    typed = "".join(cell.letters + cell.choices for _, cell in grid.cells())
    rules = replace(rules, theme=(*theme_words, *rules.theme)).for_words(words, typed)
    entries = tuple(each.word for each in rules.theme)
    return Specification(grid, words, style, entries, replace(rules, theme=()))


def _plans(asked: Specification, adapt: Collection[str]) -> list[Alternative]:
    """What was asked for, if it is possible, and then its alternatives."""
    others = alternatives(asked, adapt)
    fault = first_fault(asked)
    if fault is None:
        _warn_of_unpaired(asked)
        return [Alternative(asked, {}), *others]
    if not others:
        raise InputError(fault)
    return others


def _warn_of_unpaired(asked: Specification) -> None:
    if not (asked.style.pairs_theme and asked.unpaired):
        return
    for entry in asked.unpaired:
        warn(
            f"the theme entry {entry} ({len(entry)} letters) can have neither a partner of its length "
            "nor a place in the centre, so an ordinary entry will lie opposite it",
            WarningKind.ADVICE,
        )
    warn(str(advice_on(asked)), WarningKind.ADVICE)


def _search(
    plans: list[Alternative], densest: bool, n: int, settings: Settings, watch: Watch
) -> DesignResult:
    specifications = [plan.specification for plan in plans]
    incumbents = Incumbents(specifications, densest, n)
    cores = min(settings.cores, MAX_WORKERS)
    searches = [partial(search, specifications, settings, densest, worker) for worker in range(cores)]
    timing: Stats = {}
    with timed(timing, "search"), closing(share_out(searches, cores, watch)) as moments:
        try:
            for worker, (number, step) in chain.from_iterable(moments):
                incumbents.record(worker, number, step)
                if step.latest and incumbents.wants(step.latest):
                    incumbents.add(_verified_design(plans[number], step.latest))
                    watch.found(_success(incumbents, densest))
                if incumbents.finished:
                    break
                watch.report(incumbents.progress)
        except KeyboardInterrupt:
            if not incumbents.best:
                raise
    result = _success(incumbents, densest) if incumbents.best else _failure(incumbents, specifications[0])
    return replace(result, stats=result.stats | timing)


def _series(plans: list[Alternative], n: int, settings: Settings, watch: Watch) -> DesignResult:
    """One design after another, each without the answers of those before it."""
    series = _one_design(plans, settings, watch)
    if not series.designs:
        return series
    watch.found(series)
    with suppress(KeyboardInterrupt):
        while len(series.designs) < n and not watch.expired:
            answers = {entry.word for fill in series.fills for entry in fill.entries}
            if answers <= series.designs[0].given:
                break  # there is nothing to choose, so any other would be the same puzzle
            narrowed = [_without(plan, answers) for plan in plans]
            reseeded = replace(settings, seed=settings.seed + len(series.designs))
            another = _one_design(narrowed, reseeded, watch)
            add_stats(series.stats, another.stats)
            if not another.designs:
                break
            series = _with_designs(series, series.designs + another.designs)
            watch.found(series)
    return series


def _one_design(plans: list[Alternative], settings: Settings, watch: Watch) -> DesignResult:
    """The watch hears of no fill, since a series may show each at once and cannot take it back."""
    result = _search(plans, densest=False, n=1, settings=settings, watch=watch.within(watch.remaining))
    for designs in polished(result.designs, plans[0].specification.words, settings, watch):
        result = _with_designs(result, designs)
    return result


def _with_designs(result: DesignResult, designs: tuple[Design, ...]) -> DesignResult:
    fills = tuple(each.fill for each in designs)
    return replace(result, designs=designs, fills=fills, decided_by=designs[0].decided_by)


def _without(plan: Alternative, answers: set[str]) -> Alternative:
    specification = plan.specification
    rules = specification.requirements
    rules = replace(rules, banned=rules.banned | answers.difference(specification.given))
    return plan._replace(specification=replace(specification, requirements=rules))


def _verified_design(plan: Alternative, filled: Filled) -> Design:
    specification = plan.specification
    faults = pattern_faults(filled.grid, specification.style, specification.to_place, specification.start)
    if faults:
        raise SolverError(f"the oracle rejected a pattern, which is a fault in xwsat: {'; '.join(faults)}")
    problem = specification.problem(filled.pattern)
    verified(problem, filled.grid)
    fill = Fill.of(filled.grid, specification.words)  # a theme entry that no list has shows no score
    given = frozenset(specification.given)
    return Design(fill, specification.style, plan.options, given, filled.decided_by, problem)


def _success(incumbents: Incumbents, densest: bool) -> DesignResult:
    designs = incumbents.best
    result = DesignResult(
        status="filled",
        fills=tuple(each.fill for each in designs),
        designs=designs,
        decided_by=designs[0].decided_by,
        stats=incumbents.stats,
    )
    if not densest:
        return result
    return replace(result, objective=incumbents.ceiling, bound=incumbents.bound, optimal=incumbents.exhausted)


def _failure(incumbents: Incumbents, asked: Specification) -> DesignResult:
    cause = incumbents.why_none() if incumbents.exhausted else None
    advice = advice_on(asked)
    return DesignResult(
        status=status_of(False, incumbents.exhausted),
        reason="; ".join(str(part) for part in (cause, advice) if part) or None,
        cause=cause,
        advice=advice,
        stats=incumbents.stats,
    )
