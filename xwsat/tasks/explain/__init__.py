"""Why a grid has no fill, and what would mend it."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from xwsat import process, values
from xwsat.compiler import compile_puzzle
from xwsat.diagnosis.conflicts import locate
from xwsat.errors import InputError
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.problem import Problem
from xwsat.search.plan import CUBES
from xwsat.settings import Settings
from xwsat.tasks.explain.reasons import Conflict, conflict_of, minimise
from xwsat.tasks.explain.repairs import Repair, repairs
from xwsat.tasks.explain.witness import fit_to_show
from xwsat.tasks.result import Result, Status, arguments, verified
from xwsat.watch import Progress, Watch

__all__ = ["Conflict", "Explanation", "Repair", "explain", "explanations"]

FIRST_EFFORT = 1.0
GROWTH = 4


@dataclass(frozen=True)
class Explanation:
    fill: Fill | None = None  # if the grid has one after all
    conflict: Conflict | None = None
    repairs: tuple[Repair, ...] = ()
    complete: bool = False  # time did not cut the work short
    seconds: float = 0
    decided_by: str | None = None

    @property
    def status(self) -> Status:
        return "filled" if self.fill else "unfillable" if self.conflict else "unknown"

    @property
    def result(self) -> Result:
        return Result(
            status=self.status,
            fills=(self.fill,) if self.fill else (),
            conflict=self.conflict.entries if self.conflict else None,
            reason=self.conflict.reason if self.conflict else None,
            decided_by=self.decided_by,
            stats={"explain_seconds": self.seconds},
        )


def explain(problem: Problem, settings: Settings | None = None, watch: Watch | None = None) -> Explanation:
    """A minimal conflict with its repairs, or a fill. If time runs out, the best that there is so far."""
    *_, last = explanations(problem, settings, watch)
    return last


def explanations(
    problem: Problem, settings: Settings | None = None, watch: Watch | None = None
) -> Generator[Explanation, None, None]:
    """The explanation as it improves, beginning with an empty one."""
    values.instance(problem, "problem", Problem)
    settings, watch = arguments(settings, watch)
    if settings.backend == "reference":
        raise InputError("the reference backtracker cannot leave an entry out, so it cannot explain")
    start, best = time.perf_counter(), Explanation()
    yield best
    watch.report("looking for a conflict")
    with closing(process.run(partial(_work, problem, settings, watch.remaining), watch)) as findings:
        for found in findings:
            # A new repair comes with a copy of the list.
            new = found.repairs[len(best.repairs) :]
            own = (replace(each, problem=replace(each.problem, words=problem.words)) for each in new)
            best = replace(found, repairs=(*best.repairs, *own), seconds=time.perf_counter() - start)
            if best.fill:
                watch.found(best.result)
            yield best
    yield replace(best, seconds=time.perf_counter() - start)


def _work(problem: Problem, settings: Settings, seconds: float) -> Iterator[Explanation | Progress]:
    watch, compilation = Watch(seconds), compile_puzzle(problem)
    efforts = (FIRST_EFFORT * GROWTH**tries for tries in count())
    _, solution, decided_by, suspects, _ = locate(compilation.model, settings, efforts)
    if solution is not None:
        witness = verified(problem, compilation.decode(solution))
        yield Explanation(witness, complete=True, decided_by=decided_by)
        if decided_by == CUBES.name:  # which pay little heed to scores
            better = fit_to_show(compilation, witness, settings)
            yield Explanation(better, complete=True, decided_by=decided_by)
        return
    assert suspects
    best = Explanation(conflict=conflict_of(compilation, suspects), decided_by=decided_by)
    yield best

    def narrowed(effort: float, watch: Watch) -> Iterator[Explanation | Progress]:
        size = suspects.size
        for _ in minimise(suspects, problem.grid, settings, effort):
            if suspects.size < size:
                size = suspects.size
                yield replace(best, conflict=conflict_of(compilation, suspects))
            yield Progress(f"narrowing a conflict of {len(suspects.entries)} entries")
            if watch.expired:
                break

    # Repairs matter more than the last entry off a conflict, so they come before its hard questions.
    effort = FIRST_EFFORT / 2
    yield from narrowed(effort, watch.within(watch.remaining / 2))
    conflict = conflict_of(compilation, suspects)
    best = replace(best, conflict=conflict)
    yield best
    yield Progress("looking for repairs")
    for repair in repairs(problem, conflict, settings):
        best = replace(best, repairs=(*best.repairs, repair))
        yield best
        yield Progress("looking for more repairs")
    while not conflict.minimal:
        effort *= GROWTH
        yield from narrowed(effort, watch)
        conflict = conflict_of(compilation, suspects)
    yield replace(best, conflict=conflict, complete=True)
