"""Random small problems, and their fills by brute force."""

from itertools import product

from hypothesis import strategies as st

from xwsat import Grid, Problem, Requirements, WordList, parse_grid, verify
from xwsat.formats.grid_text import grid_rows
from xwsat.puzzle.grid import BLOCK

LETTERS = "ABC"


def problem_of(grid, words, **requirements):
    """`grid` has its rows parted by `/`; `words` is a mapping to scores, or text parted by spaces."""
    words = words.split() if isinstance(words, str) else words
    return Problem(parse_grid(grid.replace("/", "\n")), WordList.of(words), Requirements(**requirements))


@st.composite
def grids(draw, most_cells=9):
    height = draw(st.integers(1, 3))
    width = draw(st.integers(2, min(5, most_cells // height)))
    cell = st.sampled_from([*"." * 12, "#", "#", "#", "A", "B", "[AB]"])
    grid = parse_grid("\n".join("".join(draw(cell) for _ in range(width)) for _ in range(height)))
    covered = {position for slot in grid.slots for position in slot.cells}
    return grid.with_cells({position: BLOCK for position, _ in grid.cells() if position not in covered})


@st.composite
def word_lists(draw, grid: Grid):
    random = draw(st.randoms(use_true_random=True))
    scored = {}
    for length in sorted({len(slot.cells) for slot in grid.slots}):
        every = ["".join(letters) for letters in product(LETTERS, repeat=length)]
        for word in random.sample(every, min(len(every), random.randint(2, 4 * length))):
            scored[word] = random.choice([0, 20, 40, 50, 50, 50, 60, 60, 75, 90])
    return WordList.of(scored)


@st.composite
def problems(draw):
    grid = draw(grids())
    words = draw(word_lists(grid))
    listed = [word for word, _ in words.items()] or ["AB"]
    requirements = Requirements(
        min_score=draw(st.sampled_from([0, 0, 0, 45])),
        banned=draw(st.frozensets(st.sampled_from(listed), max_size=1)),
        allow_repeats=draw(st.booleans()),
    )
    return Problem(grid, words, requirements)


def rows_of(grid):
    return tuple(grid_rows(grid))


def brute_force(problem):
    """The rows of every fill of a plain grid: each way to give the slots words, put to the verifier."""
    grid, partial = problem.grid, [{}]
    for slot in grid.slots:
        if not grid.typed(slot):
            words = [word for word, _ in problem.words.items(len(slot.cells))]
            partial = [
                letters | placed
                for letters in partial
                for placed in (dict(zip(slot.cells, word, strict=True)) for word in words)
                if all(letters.get(position, letter) == letter for position, letter in placed.items())
            ]
    candidates = (grid.with_letters(letters) for letters in partial)
    return {rows_of(filled) for filled in candidates if not verify(problem, filled)}
