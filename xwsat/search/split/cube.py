"""A part of the search that is still to do."""

from typing import NamedTuple

from xwsat.model.constraints import Solution


class Decision(NamedTuple):
    variable: int
    value: int  # being searched; or -1, in a cube's last decision, for none
    rest: int  # a mask of the values to search after it


class Cube(NamedTuple):
    """All that lies below the last of the decisions, and below each one's `rest`.

    So a paused search is one cube, and is as small as its depth.
    """

    region: int = -1  # an independent part of the model, or -1 for the whole
    limits: tuple[tuple[int, int], ...] = ()  # variables, and masks of the values that they may take
    decisions: tuple[Decision, ...] = ()
    mirrored: bool = False  # the two limits order a variable before its mirror image
    share: float = 1.0  # of the region's search, before any decision

    def weight(self, solution: Solution) -> int:
        """How many solutions this one stands for: 2 where its mirror image is in no cube."""
        return len({int(solution[variable]) for variable, _ in self.limits}) if self.mirrored else 1

    def halves(self) -> tuple["Cube", "Cube"] | None:
        """This cube as two, parted at its shallowest decision that has values left."""
        for depth, (variable, value, rest) in enumerate(self.decisions):
            values = [each for each in range(64) if rest >> each & 1]
            given = sum(1 << each for each in values[value < 0 :: 2])
            if given:
                above, below = self.decisions[:depth], self.decisions[depth + 1 :]
                return (
                    self._replace(decisions=(*above, Decision(variable, value, rest & ~given), *below)),
                    self._replace(decisions=(*above, Decision(variable, -1, given))),
                )
        return None
