"""The cubes that are still to do, and what the finished ones came to."""

from dataclasses import dataclass, field

from xwsat.search.split.cube import Cube
from xwsat.search.strategy import Conquered


@dataclass
class Frontier:
    """A cube stays here until its result is recorded, so a lost turn loses nothing and counts nothing."""

    cubes: list[Cube] | None = None  # None until a worker has made the first ones
    count: int = 0
    done: float = 0.0
    _lent: list[Cube | None] = field(default_factory=list)
    _turns: int = 0

    @property
    def exhausted(self) -> bool:
        return self.cubes is not None and not any(cube.region < 0 for cube in self.cubes)

    @property
    def available(self) -> bool:
        return self.cubes is None or any(cube not in self._lent for cube in self.cubes)

    def lend(self, takers: int) -> Cube | None:
        """The next cube, in turn from the whole and from a region.

        None asks for the first ones. Every taker may be asked, so that all set themselves up at once.
        """
        cube = None
        if self.cubes is not None:
            self._divide(self.cubes, takers)
            self._turns += 1
            waiting = [cube for cube in self.cubes if cube not in self._lent]
            cube = next((each for each in waiting if (each.region >= 0) == self._turns % 2), waiting[0])
        self._lent.append(cube)
        return cube

    def _divide(self, cubes: list[Cube], takers: int) -> None:
        """Halves the largest cubes until every worker can have one."""
        while len(cubes) < 2 * takers - 1:
            halved = [
                (cube, halves) for cube in cubes if cube not in self._lent and (halves := cube.halves())
            ]
            if not halved:
                return
            cube, halves = min(halved, key=lambda pair: len(pair[1][1].decisions))
            cubes.remove(cube)
            cubes.extend(halves)

    def give_back(self, cube: Cube | None) -> None:
        self._lent.remove(cube)

    def record(self, cube: Cube | None, report: Conquered) -> None:
        self.give_back(cube)
        if self.cubes is None:
            self.cubes = list(report.left)
        elif cube and cube in self.cubes:  # else it came second, or its region has a solution by now
            self.cubes.remove(cube)
            if cube.region < 0:
                self.cubes[:0] = report.left
                self.count += report.solutions
                self.done += report.done
            elif report.solutions:
                self.cubes = [each for each in self.cubes if each.region != cube.region]
            else:
                self.cubes += report.left
                if not any(each.region == cube.region for each in self.cubes):
                    self.cubes = []
