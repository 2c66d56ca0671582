"""Finds a problem's conflict, and makes it minimal."""

from collections.abc import Iterator

from xwsat.compiler.compilation import Compilation
from xwsat.compiler.origins import DEFINITIONS
from xwsat.model.constraints import Origin, Solution
from xwsat.settings import Settings
from xwsat.tasks.explain.conflicts import (
    PRESOLVE,
    Suspects,
    by_propagation,
    by_search,
    near_wipe_out,
    regions,
    search,
    shrink,
)
from xwsat.tasks.explain.reasons import Conflict, conflict_of, rank_others, thinned

PATCH_SHARE = 0.25  # of the effort that the whole problem gets


class Culprits:
    """Work that can be taken up again with more effort. After `locate`, one of two fields may be set."""

    def __init__(self, compilation: Compilation, settings: Settings) -> None:
        self.solution: Solution | None = None
        self.suspects: Suspects | None = None
        self.decided_by: str | None = None  # the part of the search that set either
        self._compilation, self._settings = compilation, settings
        self._patches: list[Suspects] | None = None
        self._needed = set(map(Origin, DEFINITIONS))

    def locate(self, effort: float) -> None:
        """Looks for a fill, or for a part of the problem that has none."""
        model = self._compilation.model
        if self._patches is None:
            if suspects := near_wipe_out(model):
                self.suspects, self.decided_by = suspects, PRESOLVE
                return
            self._patches = regions(model)
        refuted, self.solution, self.decided_by = search(model, self._settings, effort)
        if self.solution is not None:
            return
        # A patch is worth trying either way: it may fail where the whole is too hard, and it is smaller.
        for patch in self._patches[:-1]:
            found = search(patch.relaxation, self._settings, effort * PATCH_SHARE)
            if found.refuted:
                self.suspects, self.decided_by = patch, found.decided_by
                return
            if found.refuted is False:
                self._patches.remove(patch)
        if refuted:
            self.suspects = self._patches[-1]

    def thin_out(self) -> None:
        """Drops the suspects that propagation can do without, which is quick."""
        assert self.suspects
        if by_propagation(self.suspects.relaxation):
            for _ in thinned(self.suspects, self._compilation.problem.grid):
                pass

    def minimise(self, effort: float) -> Iterator[None]:
        """Tries once to do without each suspect, and yields between the tries.

        Entries go first, while every letter and rule still holds. So the entries are minimal by themselves
        too: with any one of them free, the rest can be filled in the problem as it was given.
        """
        assert self.suspects
        suspects, refuted = self.suspects, by_search(self._settings, effort)
        yield from shrink(suspects, suspects.entries, self._needed, refuted)
        if self._needed.issuperset(suspects.entries):
            rank_others(suspects, self._compilation.problem.grid)
            yield from shrink(suspects, suspects.others, self._needed, refuted)

    @property
    def size(self) -> int:
        assert self.suspects
        return len(self.suspects.entries) + len(self.suspects.others)

    @property
    def conflict(self) -> Conflict:
        assert self.suspects
        rank_others(self.suspects, self._compilation.problem.grid)
        minimal = self._needed.issuperset([*self.suspects.entries, *self.suspects.others])
        return conflict_of(self._compilation, self.suspects, minimal=minimal)
