"""Tries changes on an unfillable problem, and keeps those that a fill shows to work.

Every repair has to break the conflict, so only changes that touch it are tried. A problem may have several
conflicts, and then no one change is enough: changes pile up, conflict by conflict, until there is a fill.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from xwsat.compiler import compile_puzzle
from xwsat.compiler.compilation import Compilation
from xwsat.diagnosis.conflicts import Suspects, by_propagation, locate, search
from xwsat.errors import InputError
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Position
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.explain import changes
from xwsat.tasks.explain.blocks import block_pairs
from xwsat.tasks.explain.changes import Change, Ladder
from xwsat.tasks.explain.reasons import Conflict, conflict_of, listed, minimise, thinned
from xwsat.tasks.explain.witness import fit_to_show
from xwsat.tasks.result import verified

EFFORTS = (1.0, 4.0)  # of one try at a fill; the next is used only while there is no repair at all
MOST_UNDECIDED = 2  # tries at one kind of change, before the next kind has its turn
MOST_BLOCK_PAIRS = 8
FEW_SPOTS = 4  # where the next conflict is looked for, since one repair may have to find many
NEAR = 3  # cells
MOST_CONFLICTS = 40  # that one repair mends


@dataclass(frozen=True)
class Repair:
    kind: str  # clear, floor, unban, repeat, rule, blocks, or several
    text: str
    cells: tuple[Position, ...]  # that are cleared, or become blocks
    problem: Problem  # as repaired
    fill: Fill  # of that problem


def repairs(problem: Problem, conflict: Conflict, settings: Settings) -> Iterator[Repair]:
    """The repairs found with a bounded effort, those that give up least first."""
    for effort in EFFORTS:
        mender = _Mender(problem, settings, effort)
        yield from mender.mend(conflict)
        if mender.found or not mender.undecided:
            return


class _Mender:
    def __init__(self, problem: Problem, settings: Settings, effort: float) -> None:
        self.found: set[str] = set()
        self.undecided = 0
        self._problem, self._settings, self._effort = problem, settings, effort

    def mend(self, conflict: Conflict) -> Iterator[Repair]:
        problem = self._problem
        stray = changes.stray_letters(problem, conflict.letters)
        yield from islice(self._singly(stray), 2)
        if stray and not self.found:
            yield from self._piled_up(conflict)
        for ladder in changes.rules(problem, conflict):
            yield from self._singly([ladder])
        if stray:
            yield from islice(self._singly(changes.given_entries(problem, conflict)), 1)
        else:
            yield from self._opening_entries(conflict)
        pairs = block_pairs(problem, conflict.entries, tidy=True, most=MOST_BLOCK_PAIRS)
        yield from islice(self._singly(pairs), 1 if self.found else 2)
        if not self.found:
            yield from self._more_blocks(conflict)
            pairs = block_pairs(problem, conflict.entries, tidy=False, most=MOST_BLOCK_PAIRS)
            yield from islice(self._singly(pairs), 1)

    def _opening_entries(self, conflict: Conflict) -> Iterator[Repair]:
        """Where the cheapest entry is not enough, several cheap ones may cost less than one that is."""
        ladders = changes.given_entries(self._problem, conflict)
        if cheapest := list(self._singly(ladders[:1])):
            yield from cheapest
            yield from islice(self._singly(ladders[1:]), 1)
            return
        found = list(islice(self._singly(ladders[1:]), 2))
        if found or not self.found:
            found += self._piled_up(conflict)
        yield from sorted(found, key=lambda repair: changes.loss(self._problem, repair.cells))

    def _singly(self, ladders: Sequence[Ladder]) -> Iterator[Repair]:
        limit = self.undecided + MOST_UNDECIDED
        for ladder in ladders:
            if self.undecided < limit and (fill := self._fill([ladder[-1]])):
                change, fill = self._least(ladder, [], fill)
                yield from self._offer([change], fill)

    def _least(self, ladder: Ladder, others: list[Change], fill: Fill) -> tuple[Change, Fill]:
        """The lowest rung that is seen to work, by bisection. `fill` shows that the top one does."""
        low, high = 0, len(ladder) - 1
        while low < high:
            middle = (low + high) // 2
            if found := self._fill([*others, ladder[middle]]):
                high, fill = middle, found
            else:
                low = middle + 1
        return ladder[high], fill

    def _piled_up(self, conflict: Conflict) -> Iterator[Repair]:
        """Gives up enough to break each conflict in turn, and then takes back what the fill can spare."""
        pile: list[Ladder] = []
        more = _way_out(self._problem, conflict)
        for _ in range(MOST_CONFLICTS):
            if not more:
                return
            pile += more
            compilation = self._compiled([ladder[-1] for ladder in pile])
            if compilation is None:
                return
            suspects, fill = self._diagnose(compilation)
            problem = compilation.problem
            if fill:
                yield from self._trimmed(pile, fill)
                return
            if not suspects:
                more = changes.stray_letters(problem, _beside(pile, problem))
                continue
            # Stray letters are cheaper to take back later than to rule out now.
            if by_propagation(suspects.relaxation):
                list(thinned(suspects, problem.grid))
            if not changes.stray_letters(problem, conflict_of(compilation, suspects).letters):
                list(minimise(suspects, problem.grid, self._settings, self._effort / 4))
            more = _way_out(problem, conflict_of(compilation, suspects))

    def _more_blocks(self, conflict: Conflict) -> Iterator[Repair]:
        """Cuts the entries at fault, or else the longest ones, until the grid fills."""
        pile: list[Ladder] = []
        problem, entries = self._problem, list(conflict.entries)
        limit = self.undecided + 2 * MOST_UNDECIDED
        while len(pile) < MOST_BLOCK_PAIRS and self.undecided < limit:
            if not (pairs := block_pairs(problem, entries, tidy=True, most=1)):
                return
            pile += pairs
            made = [ladder[-1] for ladder in pile]
            compilation = self._compiled(made)
            if compilation is None:
                return
            suspects, fill = self._diagnose(compilation)
            if fill:
                yield from self._offer(made, fill)
                return
            problem = compilation.problem
            entries = [slot.id for slot in (suspects.slots(problem.grid) if suspects else problem.grid.slots)]

    def _diagnose(self, compilation: Compilation) -> tuple[Suspects | None, Fill | None]:
        problem = compilation.problem
        finding = locate(compilation.model, self._settings, [self._effort], FEW_SPOTS)
        self.undecided += finding.refuted is None
        fill = None if finding.solution is None else verified(problem, compilation.decode(finding.solution))
        return finding.suspects, fill

    def _trimmed(self, pile: list[Ladder], fill: Fill) -> Iterator[Repair]:
        limit, tried = self.undecided + MOST_UNDECIDED, 0
        # The dearest change has the first chance to be taken back.
        pile = sorted(pile, key=lambda ladder: changes.loss(self._problem, ladder[-1].cells), reverse=True)
        # Round and round: an entry that is given again need be no word, which can spare an earlier change.
        while len(pile) > 1 and tried < len(pile) and self.undecided < limit:
            first, *pile = pile
            if found := self._fill([ladder[-1] for ladder in pile]):
                fill, tried = found, 0
            else:
                pile, tried = [*pile, first], tried + 1
        kept = [ladder[-1] for ladder in pile]
        for index, ladder in enumerate(pile):
            kept[index], fill = self._least(ladder, kept[:index] + kept[index + 1 :], fill)
        yield from self._offer(kept, fill)

    def _changed(self, made: Sequence[Change]) -> Problem:
        return reduce(lambda problem, change: change.apply(problem), made, self._problem)

    def _compiled(self, made: Sequence[Change]) -> Compilation | None:
        """None if the changed problem is refused: an opened entry may overhang in too many ways, say."""
        try:
            return compile_puzzle(self._changed(made))
        except InputError:
            return None

    def _fill(self, made: Sequence[Change]) -> Fill | None:
        compilation = self._compiled(made)
        if compilation is None:
            return None
        refuted, solution, *_ = search(compilation.model, self._settings, self._effort)
        self.undecided += refuted is None
        return None if solution is None else verified(compilation.problem, compilation.decode(solution))

    def _offer(self, made: Sequence[Change], fill: Fill) -> Iterator[Repair]:
        fill = fit_to_show(compile_puzzle(self._changed(made)), fill, self._settings)
        # The changes keep their order: a later block, put in first, may strand the cell of an earlier one.
        made = [change.fitted(fill) if change.fitted else change for change in made]
        text = _in_words(made)
        if text not in self.found:
            self.found.add(text)
            problem, kinds = self._changed(made), {change.kind for change in made}
            cells = tuple(sorted({at for change in made for at in change.cells}))
            kind = kinds.pop() if len(kinds) == 1 else "several"
            yield Repair(kind, text, cells, problem, verified(problem, fill.grid))


def _in_words(made: Sequence[Change]) -> str:
    """The changes in reading order, with each verb once."""
    by_verb: dict[str, list[str]] = {}
    for change in sorted(made, key=lambda change: change.cells):
        by_verb.setdefault(change.verb, []).append(change.what)
    return "; ".join(f"{verb} {listed(objects)}" for verb, objects in by_verb.items())


def _way_out(problem: Problem, conflict: Conflict) -> list[Ladder]:
    """The cheapest changes that break the conflict."""
    return (
        changes.stray_letters(problem, conflict.letters)
        or changes.rules(problem, conflict)[:1]
        or changes.given_entries(problem, conflict)[:1]
    )


def _beside(pile: list[Ladder], problem: Problem) -> list[Position]:
    """The typed letters near those already cleared: the best guess where a grid is too hard to decide."""
    cleared = [at for ladder in pile for at in ladder[-1].cells]
    return [
        (r, c)
        for (r, c), cell in problem.grid.cells()
        if cell.letters and any(max(abs(r - row), abs(c - column)) <= NEAR for row, column in cleared)
    ]
