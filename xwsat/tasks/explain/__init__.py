"""Why a grid has no fill, and what would mend it."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from xwsat import process, values
from xwsat.compiler import compile_problem
from xwsat.errors import InputError
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.explain.culprits import Culprits
from xwsat.tasks.explain.reasons import Conflict
from xwsat.tasks.explain.repairs import Repair, repairs
from xwsat.tasks.result import Result, Status, arguments, verified
from xwsat.watch import Watch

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


class _Decided(NamedTuple):
    """A fill, or a conflict that has yet to be narrowed."""

    fill: Fill | None
    conflict: Conflict | None
    by: str | None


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
    with closing(process.run(partial(_work, problem, settings, watch.remaining), watch)) as found:
        for item in found:
            if isinstance(item, str):
                watch.report(item)
                continue
            if isinstance(item, Conflict):
                best = replace(best, conflict=item)
            elif isinstance(item, Repair):
                repair = replace(item, problem=replace(item.problem, words=problem.words))  # not the copy
                best = replace(best, repairs=(*best.repairs, repair))
            elif isinstance(item, _Decided):
                best = replace(best, fill=item.fill, conflict=item.conflict, decided_by=item.by)
                if best.fill:
                    best = replace(best, complete=True)
                    watch.found(best.result)
            else:
                best = replace(best, complete=True)
            yield replace(best, seconds=time.perf_counter() - start)
    yield replace(best, seconds=time.perf_counter() - start)


def _work(
    problem: Problem, settings: Settings, seconds: float
) -> Iterator[str | _Decided | Conflict | Repair | process.Finished]:
    """Progress and findings as they come."""
    watch, compilation = Watch(seconds), compile_problem(problem)
    culprits, effort = Culprits(compilation, settings), FIRST_EFFORT
    while not culprits.suspects:
        yield "looking for a conflict"
        culprits.locate(effort)
        if culprits.solution is not None:
            fill = verified(problem, compilation.decode(culprits.solution))
            yield _Decided(fill, None, culprits.decided_by)
            return
        effort *= GROWTH
    yield _Decided(None, culprits.conflict, culprits.decided_by)
    # Repairs matter more than the last entry off a conflict, so they come before its hard questions.
    effort = FIRST_EFFORT / 2
    yield from _minimise(culprits, effort, watch.within(watch.remaining / 2))
    yield "looking for repairs"
    for repair in repairs(problem, culprits.conflict, settings):
        yield from (repair, "looking for more repairs")
    while not culprits.conflict.minimal:
        effort *= GROWTH
        yield from _minimise(culprits, effort, watch)
    yield process.Finished()


def _minimise(culprits: Culprits, effort: float, watch: Watch) -> Iterator[str | Conflict]:
    size, conflict = culprits.size, culprits.conflict
    for _ in culprits.minimise(effort):
        if culprits.size < size:
            size, conflict = culprits.size, culprits.conflict
            yield conflict
        yield f"narrowing a conflict of {len(conflict.entries)} entries"
        if watch.expired:
            break
    yield culprits.conflict
