"""The rules that a pattern of blocks follows: its style, symmetry and limits."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from xwsat.errors import InputError
from xwsat.puzzle.grid import Position

STYLES = ("american", "british")

# Where a cell goes, given its row and column and the last row and column.
_Move = Callable[[int, int, int, int], Position]
_MOVES: dict[str, _Move] = {
    "half": lambda r, c, bottom, right: (bottom - r, right - c),
    "clockwise": lambda r, c, bottom, right: (c, bottom - r),
    "anticlockwise": lambda r, c, bottom, right: (right - c, r),
    "left-right": lambda r, c, bottom, right: (r, right - c),
    "top-bottom": lambda r, c, bottom, right: (bottom - r, c),
    "diagonal": lambda r, c, bottom, right: (c, r),
}
# The first move of each says which slots are partners.
SYMMETRIES = {
    "half-turn": ("half",),
    "quarter-turn": ("half", "clockwise", "anticlockwise"),
    "left-right": ("left-right",),
    "top-bottom": ("top-bottom",),
    "both-mirrors": ("half", "left-right", "top-bottom"),
    "diagonal": ("diagonal",),
    "none": (),
}
SQUARE_SYMMETRIES = ("quarter-turn", "diagonal")
LARGEST_LIMITED = 23 * 23  # no convention limits the words of a larger grid


@dataclass(frozen=True)
class Style:
    name: str = "american"
    symmetry: str = "half-turn"
    min_length: int = 3
    max_words: int | None = None  # None: the style's own limit for the size
    max_blocks: int | None = None
    allow_clumps: bool = False  # a clump is a 2x2 square of blocks

    def __post_init__(self) -> None:
        if self.name not in STYLES:
            raise InputError(f"unknown style {self.name!r}: choose from {', '.join(STYLES)}")
        if self.symmetry not in SYMMETRIES:
            raise InputError(f"unknown symmetry {self.symmetry!r}: choose from {', '.join(SYMMETRIES)}")
        if self.min_length < 2:
            raise InputError("an entry has 2 letters or more")
        if min(self.max_words or 0, self.max_blocks or 0) < 0:
            raise InputError("a limit on words or blocks is 0 or more")

    def fits(self, height: int, width: int) -> bool:
        """Whether a grid of this shape can have the symmetry."""
        return height == width or self.symmetry not in SQUARE_SYMMETRIES

    def images(self, position: Position, height: int, width: int) -> set[Position]:
        """The cell and those that must match it, in a grid that the symmetry fits."""
        moves = SYMMETRIES[self.symmetry]
        return {position, *(_MOVES[move](*position, height - 1, width - 1) for move in moves)}

    @property
    def pairs_across(self) -> bool:
        """Whether the symmetry takes an across slot to an across slot."""
        return self.symmetry not in ("diagonal", "none")

    def partner(self, cells: Iterable[Position], height: int, width: int) -> tuple[Position, ...]:
        """The slot that lies opposite an across slot, under a symmetry that pairs them. It may be itself."""
        move = _MOVES[SYMMETRIES[self.symmetry][0]]
        return tuple(sorted(move(*position, height - 1, width - 1) for position in cells))

    def word_limit(self, height: int, width: int) -> int | None:
        if self.max_words is not None or self.name == "british" or height * width > LARGEST_LIMITED:
            return self.max_words
        return usual_words(height, width)

    def unpaired(self, theme: Sequence[str], height: int, width: int) -> list[str]:
        """Theme entries that their lengths leave with no theme entry opposite, nor a place in the centre."""
        if not self.pairs_across:
            return list(theme)
        counts = Counter(map(len, theme))
        odd = [word for length, word in {len(word): word for word in theme}.items() if counts[length] % 2]
        if self.symmetry == "left-right":  # every row has a centre, and partners share a row
            off_centre = [word for word in theme if (width - len(word)) % 2]
            return [word for word in off_centre if word in odd or 2 * len(word) >= width]
        central = [word for word in odd if self.symmetry == "top-bottom" or (width - len(word)) % 2 == 0]
        if self.name == "american" and height <= 2 * self.min_length:
            central = [word for word in central if len(word) == width]  # a block there leaves stubs above it
        if central and height % 2:
            odd.remove(max(central, key=len))
        return odd


def usual_words(height: int, width: int) -> int:
    """An American grid's most words: 78 at 15x15, 140 at 21x21, and in proportion at other sizes."""
    area = height * width
    return max(round((22 * area + 69 * (height + width)) / 90), round(area * 140 / 441))
