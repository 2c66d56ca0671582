"""The best that the workers have reported. Each searches the whole problem, from a seed of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from xwsat.errors import SolverError
from xwsat.oracle.pattern import pattern_faults
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.message import PATHS
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.style import Style
from xwsat.solvers.session import Stats
from xwsat.tasks.design.alternatives import Alternative, advice
from xwsat.tasks.design.commission import Commission
from xwsat.tasks.design.designer import NO_FILL, Step
from xwsat.tasks.result import Result, status_of, verified


class Design(NamedTuple):
    fill: Fill
    style: Style  # that it keeps to
    changes: str  # how it departs from what was asked for, as options; mostly it does not
    given: frozenset[str]  # the entries of the theme, and those that were typed in
    decided_by: str | None

    @property
    def blocks(self) -> int:
        return sum(cell.block and not cell.void for _, cell in self.fill.grid.cells())

    @property
    def weak(self) -> int:
        return sum(score < WEAK_BELOW for score in self._scores)

    @property
    def mean_score(self) -> float:
        return fmean(self._scores or [0])

    @property
    def _scores(self) -> list[float]:
        return [entry.score or 0 for entry in self.fill.entries if entry.word not in self.given]


@dataclass(frozen=True, kw_only=True)
class DesignResult(Result):
    designs: tuple[Design, ...] = ()  # one for each fill


@dataclass
class Standing:
    plans: Sequence[Alternative]  # the first is as near as can be to what was asked for
    densest: bool
    wanted: int
    stats: Stats = field(default_factory=dict)
    _designs: dict[object, Design] = field(default_factory=dict)  # by their slots
    _bounds: dict[int, int] = field(default_factory=dict)  # by plan
    _counts: dict[tuple[int, int], Stats] = field(default_factory=dict)  # by worker and plan

    @property
    def ranked(self) -> list[Design]:
        """By blocks for the densest; then the fewest weak entries, and the highest mean score."""
        return sorted(
            self._designs.values(), key=lambda each: (self.densest * each.blocks, each.weak, -each.mean_score)
        )

    @property
    def bound(self) -> int:
        return min(self._bounds.get(plan, 0) for plan in range(len(self.plans)))

    @property
    def ceiling(self) -> int:
        """Only a fill with fewer blocks is of use."""
        return self.ranked[0].blocks if self.densest and self._designs else NO_FILL

    @property
    def finished(self) -> bool:
        return self.bound >= self.ceiling or (not self.densest and len(self._designs) >= self.wanted)

    @property
    def progress(self) -> str:
        text = f"{self.stats['patterns']:.0f} patterns tried"
        if self.densest and self._designs:
            return f"{text}; best {self.ceiling} blocks, bound {self.bound}"
        return f"{text}; {len(self._designs)} of {self.wanted} designs" if self.wanted > 1 else text

    def record(self, worker: int, plan: int, step: Step) -> bool:
        """Whether the step brought a new design, and for the densest a better one."""
        self._counts[worker, plan] = step.stats
        self.stats |= {name: sum(each[name] for each in self._counts.values()) for name in step.stats}
        self._bounds[plan] = max(self._bounds.get(plan, 0), step.bound)
        if not step.best or step.best.pattern.block_count >= self.ceiling:
            return False
        pattern, grid, decided_by = step.best
        if grid.slots in self._designs:
            return False
        commission = self.plans[plan].commission
        if faults := pattern_faults(grid, commission.style, commission.theme, commission.start):
            raise SolverError(
                f"the oracle rejected a pattern, which is a fault in xwsat: {'; '.join(faults)}"
            )
        verified(commission.problem(pattern), grid)
        fill, given = Fill.of(grid, commission.listed), frozenset(commission.given)
        self._designs[grid.slots] = Design(
            fill, commission.style, self.plans[plan].options, given, decided_by
        )
        return True

    def result(self) -> DesignResult:
        designs, exhausted = tuple(self.ranked[: self.wanted]), self.bound >= self.ceiling
        status = status_of(bool(designs), exhausted)
        scored, asked = self.densest and bool(designs), self.plans[0].commission
        reasons = [_reason(asked, self._counts)] if status == "unfillable" else []
        reasons += [] if designs else [advice(asked)]
        return DesignResult(
            status=status,
            fills=tuple(each.fill for each in designs),
            designs=designs,
            objective=self.ceiling if scored else None,
            bound=self.bound if scored else None,
            optimal=exhausted if scored else None,
            reason="; ".join(filter(None, reasons)) or None,
            decided_by=designs[0].decided_by if designs else None,
            stats=dict(self.stats),
        )


def _reason(commission: Commission, counts: dict[tuple[int, int], Stats]) -> str:
    style, height, width = commission.style, commission.grid.height, commission.grid.width
    rules = commission.requirements
    limits = [
        *([f"{style.symmetry} symmetry"] if style.symmetry != "none" else []),
        *([] if style.allow_clumps or style.name == "barred" else ["no clump"]),
        *(
            f"at most {most} {things}"
            for most, things in ((style.word_limit(height, width), "words"), (style.max_blocks, "blocks"))
            if most is not None
        ),
        *([f"every theme entry{'' if style.allows_down else ' across'}"] if commission.theme else []),
        *([f"the message {PATHS[rules.along]}"] if rules.message else []),
        *([] if commission.start.blank else ["all that is typed in"]),
    ]
    name = style.name.title() if style.name in ("american", "british") else style.name
    patterns = f"{height}x{width} {name} pattern" + (f" ({', '.join(limits)})" if limits else "")
    asked = [stats for (_, plan), stats in counts.items() if not plan]
    if any(stats["refuted"] or stats["dead_slots"] for stats in asked):
        return f"no {patterns} can be filled with these words"
    if any(stats["missing_lengths"] for stats in asked):
        return f"there is no {patterns} whose slots all have lengths that these words have"
    return f"there is no {patterns}"
