"""What makes one fill better than another."""

from dataclasses import dataclass

from xwsat.errors import InputError
from xwsat.puzzle.grid import Grid

MEASURES = ("score", "min", "scrabble", "theme", "near")
WEAK_BELOW = 50  # an entry that scores less is weak
PLACES = 6  # scores are added up to this many decimal places
MILLION = 1_000_000  # so in millionths
TILES = {
    letter: points
    for points, letters in {
        1: "AEILNORSTU",
        2: "DG",
        3: "BCMP",
        4: "FHVWY",
        5: "K",
        8: "JX",
        10: "QZ",
    }.items()
    for letter in letters
}


@dataclass(frozen=True)
class Objective:
    """One of the `MEASURES`:

    - `score`: the fewest weak entries, and then the highest total score;
    - `min`: the highest lowest score;
    - `scrabble`: the most points in English tiles, each cell counted once;
    - `theme`: the greatest weight of theme words;
    - `near`: the fewest cells that differ from the grid `near`, whose empty cells are free.

    A theme word or an entry that was typed in is the user's choice: it is never weak, nor the lowest. It adds
    its score to the total if it has one.
    """

    by: str = "score"
    near: Grid | None = None

    def __post_init__(self) -> None:
        if self.by not in MEASURES:
            raise InputError(f"unknown objective {self.by!r}: choose from {', '.join(MEASURES)}")
        if (self.by == "near") != (self.near is not None):
            raise InputError("a grid to stay near goes with the objective 'near', and with no other")
