"""Place the blocks of a grid round its theme entries, and fill it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from xwsat.errors import InputError, SolverError
from xwsat.oracle.pattern import pattern_faults
from xwsat.process import Crew
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.style import Style
from xwsat.puzzle.wordlist import WordList
from xwsat.search.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.tasks.design.commission import Commission
from xwsat.tasks.design.designer import Design, Step, search, search_pattern
from xwsat.tasks.result import Result, status_of, timed, verified
from xwsat.watch import Watch

MAX_WORKERS = 8  # each holds a solver, and more of them seldom find a fill sooner


def design(
    size: int | tuple[int, int],
    words: WordList,
    *,
    style: Style | None = None,
    theme: Iterable[str] = (),
    requirements: Requirements | None = None,
    densest: bool = False,
    settings: Settings | None = None,
    watch: Watch | None = None,
    on_improve: Callable[[Result], None] | None = None,
) -> Result:
    """A filled grid of this size (a side, or rows and columns) that has every theme entry across.

    With `densest`, `objective` is the fewest blocks reached and `bound` the fewest possible. Each better
    fill goes to `on_improve`, and the best is returned at the time limit or at Ctrl-C.
    """
    settings, watch = _checked(settings), watch or Watch()
    commission = Commission.of(size, words, style or Style(), theme, requirements or Requirements())
    standing = _Standing(commission, words, densest)
    jobs = [
        partial(search, commission, settings, worker, densest)
        for worker in range(min(settings.cores, MAX_WORKERS))
    ]
    with timed(standing.stats, "search"):
        try:
            for _ in filter(None, standing.follow(jobs, watch)):
                if on_improve:
                    on_improve(standing.result())
        except KeyboardInterrupt:
            if not standing.fill:
                raise
    return standing.result()


def design_pattern(
    size: int | tuple[int, int],
    words: WordList,
    *,
    style: Style | None = None,
    theme: Iterable[str] = (),
    requirements: Requirements | None = None,
    settings: Settings | None = None,
    watch: Watch | None = None,
) -> Grid | None:
    """A pattern with its theme entries typed in, or None if time runs out.

    It is chosen to be easy for `words`, and may yet have no fill. If no pattern can have one, that is an
    InputError.
    """
    settings, watch = _checked(settings), watch or Watch()
    commission = Commission.of(size, words, style or Style(), theme, requirements or Requirements())
    for _, step in _steps([partial(search_pattern, commission, settings, 0)], watch):
        if step.best:
            return _legal(commission, step.best)
        if step.bound > commission.height * commission.width:
            raise InputError(_reason(commission, step.stats))
    return None


def _checked(settings: Settings | None) -> Settings:
    if settings and settings.backend == "reference":
        raise InputError("the reference backtracker places no blocks: choose --backend sat or cpsat")
    return settings or Settings()


def _steps(jobs: list[partial[Iterator[Step]]], watch: Watch) -> Iterator[tuple[int, Step]]:
    """Each worker's number and its steps, as they come."""
    with Crew(watch) as crew:
        running = {crew.start(job): number for number, job in enumerate(jobs)}
        for worker, ended, step in crew.events():
            if not ended:
                yield running[worker], step


@dataclass
class _Standing:
    """The best that the workers have reported. Each searches the whole problem, from a seed of its own."""

    commission: Commission
    words: WordList
    densest: bool
    fill: Fill | None = None
    bound: int = 0
    stats: Stats = field(default_factory=dict)

    @property
    def blocks(self) -> int:
        """Of the best fill; with none, more than any grid has."""
        if self.fill is None:
            return self.commission.height * self.commission.width + 1
        return sum(cell.block for _, cell in self.fill.grid.cells())

    def follow(self, jobs: list[partial[Iterator[Step]]], watch: Watch) -> Iterator[bool]:
        """For each step of a worker, whether it brought a better fill."""
        counts: dict[int, Stats] = {}
        for worker, step in _steps(jobs, watch):
            counts[worker] = step.stats
            self.stats |= {name: sum(each[name] for each in counts.values()) for name in step.stats}
            self.bound = max(self.bound, step.bound)
            better = False
            if step.best and step.best.pattern.block_count < self.blocks:
                filled = _legal(self.commission, step.best)
                verified(self.commission.problem(step.best.pattern), filled)
                self.fill, better = Fill.of(filled, self.words), True
            best = f"; best {self.blocks} blocks, bound {self.bound}" if self.fill else ""
            watch.report(f"{self.stats['patterns']:.0f} patterns tried{best}")
            yield better
            if self.bound >= self.blocks or (self.fill and not self.densest):
                return

    def result(self) -> Result:
        exhausted = self.bound >= self.blocks
        status = status_of(self.fill is not None, exhausted)
        ranked = self.densest and self.fill is not None
        return Result(
            status=status,
            fills=(self.fill,) if self.fill else (),
            objective=self.blocks if ranked else None,
            bound=self.bound if ranked else None,
            optimal=exhausted if ranked else None,
            reason=_reason(self.commission, self.stats) if status == "unfillable" else None,
            stats=dict(self.stats),
        )


def _legal(commission: Commission, found: Design) -> Grid:
    if faults := pattern_faults(found.grid, commission.style, commission.theme):
        raise SolverError(f"the oracle rejected a pattern, which is a fault in xwsat: {'; '.join(faults)}")
    return found.grid


def _reason(commission: Commission, stats: Stats) -> str:
    style, height, width = commission.style, commission.height, commission.width
    limits = [
        *([f"{style.symmetry} symmetry"] if style.symmetry != "none" else []),
        *([] if style.allow_clumps else ["no clump"]),
        *(
            f"at most {most} {things}"
            for most, things in ((style.word_limit(height, width), "words"), (style.max_blocks, "blocks"))
            if most is not None
        ),
        *(["every theme entry across"] if commission.theme else []),
    ]
    patterns = f"{height}x{width} {style.name.title()} pattern" + (
        f" ({', '.join(limits)})" if limits else ""
    )
    if stats["refuted"]:
        return f"no {patterns} can be filled with these words"
    if stats["missing_lengths"]:
        return f"there is no {patterns} whose slots all have lengths that these words have"
    return f"there is no {patterns}"
