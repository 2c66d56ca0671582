"""Small random problems with every kind of rule, whose fills the oracle can list in a moment."""

from itertools import product
from random import Random
from typing import Any

from xwsat.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from xwsat.puzzle.message import PATHS
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.wordlist import WordList

_CELLS = {
    EMPTY: 30,
    BLOCK: 6,
    Cell(letters="A"): 2,
    Cell(choices="AB"): 1,
    Cell(bar_right=True): 1,
    Cell(optional=True): 1,
}


def random_problem(random: Random) -> Problem:
    height, width = random.choice([(1, 5), (2, 2), (2, 3), (2, 3), (3, 2), (3, 3), (3, 3), (2, 4), (3, 4)])
    cells = (random.choices(list(_CELLS), list(_CELLS.values()), k=width) for _ in range(height))
    grid = Grid(tuple(map(tuple, cells)))
    if not grid.slots:
        return random_problem(random)
    covered = {position for slot in grid.slots for position in slot.cells}
    grid = grid.with_cells({position: BLOCK for position, _ in grid.cells() if position not in covered})
    # More than five letters bring in the encodings that small alphabets never reach.
    alphabet, scored = random.choice(["ABC", "ABC", "ABCD", "ABCDEFG"]), {}
    for length in sorted({len(slot.cells) for slot in grid.slots} | {2}):
        every = ["".join(letters) for letters in product(alphabet, repeat=min(length, 4))]
        for word in random.sample(every, min(len(every), random.randint(length, length * len(alphabet)))):
            scored[word.ljust(length, "A")] = random.choice([20, 50, 50, 60, 90])
    return Problem(grid, WordList.of(scored), _rules(random, grid, list(scored)))


def _rules(random: Random, grid: Grid, words: list[str]) -> Requirements:
    theme = tuple(map(ThemeWord, random.sample(words, min(4, len(words)))))
    choices: list[dict[str, Any]] = [
        {"allow_repeats": True},
        {"min_score": 45},
        {"banned": frozenset([random.choice(words)])},
        {"theme": theme, "min_theme": random.randint(1, 2)},
        {"max_below": ((55, random.randint(1, 3)),)},
        {"max_shared": random.randint(1, 2)},
        {"apart": (frozenset(random.sample(words, 2)),)},
        {"pangram": "BC"},
        {"no_dupes": True, "stems": "".join(f"{word} {word} {random.choice(words)}\n" for word in words)},
    ]
    if not grid.has_optional_cells:
        choices.append({"message": random.choice(words)[:3], "along": random.choice(list(PATHS))})
    return Requirements(
        **{key: value for rule in choices if random.random() < 0.15 for key, value in rule.items()}
    )
