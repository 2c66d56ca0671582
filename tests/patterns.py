"""Tiny block patterns by brute force, judged by the oracle."""

from itertools import permutations, product

from hypothesis import strategies as st

from xwsat import Grid
from xwsat.oracle.pattern import pattern_faults
from xwsat.puzzle.grid import BLOCK
from xwsat.puzzle.style import STYLES, SYMMETRIES, Style

MOST_ORBITS = 9


def orbits(height, width, style):
    cells = product(range(height), range(width))
    return sorted({tuple(sorted(style.images(cell, height, width))) for cell in cells})


@st.composite
def shapes(draw):
    """A height, a width and a style, with few enough patterns to try them all."""
    random = draw(st.randoms(use_true_random=True))
    style = Style(
        random.choice(STYLES),
        random.choice(list(SYMMETRIES)),
        min_length=random.choice([2, 2, 3]),
        max_words=random.choice([None, None, 5, 8]),
        max_blocks=random.choice([None, None, None, 2, 6]),
        allow_clumps=random.random() < 0.3,
    )
    sizes = [size for size in product(range(3, 8), repeat=2) if style.fits(*size)]
    return (*random.choice([size for size in sizes if len(orbits(*size, style)) <= MOST_ORBITS]), style)


def legal_patterns(height, width, style, theme=()):
    """Each legal pattern, once for each way to type the theme entries in."""
    groups = orbits(height, width, style)
    for chosen in product([False, True], repeat=len(groups)):
        blocks = {cell: BLOCK for group, block in zip(groups, chosen, strict=True) if block for cell in group}
        grid = Grid.open(height, width).with_cells(blocks)
        if pattern_faults(grid, style):
            continue
        for slots in permutations([slot for slot in grid.slots if slot.direction == "A"], len(theme)):
            if all(len(slot.cells) == len(word) for slot, word in zip(slots, theme, strict=True)):
                typed = grid
                for slot, word in zip(slots, theme, strict=True):
                    typed = typed.with_entry(slot, word)
                if not pattern_faults(typed, style, theme):
                    yield typed
