import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.patterns import legal_patterns, shapes
from tests.strategies import rows_of
from xwsat import Settings, parse_grid
from xwsat.compiler.pattern import PatternRules
from xwsat.errors import InputError
from xwsat.formats.library import library_grids
from xwsat.model.constraints import Origin
from xwsat.oracle.pattern import pattern_breaches, pattern_faults
from xwsat.puzzle.style import Style
from xwsat.solvers import open_session

FREE = Style(symmetry="none")
LATTICE = Style("british", "none")


def grid_of(rows):
    return parse_grid(rows.replace("/", "\n"))


def modelled_patterns(height, width, style, theme, backend):
    rules = PatternRules(height, width, style, theme)
    session = open_session(rules.model, rules.model.domains(), Settings(backend=backend).recipe)
    while session.solve():
        pattern = rules.pattern(session.solution)
        if not (cuts := rules.cuts(pattern.blocks)):
            yield pattern.grid.with_letters(pattern.letters)
        for clause in cuts or [rules.exclusion(pattern, Origin("seen"))]:
            session.add(clause)


@pytest.mark.parametrize("backend", ["sat", "cpsat"])
@settings(max_examples=20)
@given(shapes(), st.lists(st.sampled_from(["ABC", "CAB", "BBB", "ABBA"]), unique=True, max_size=2))
@example((5, 5, Style(symmetry="both-mirrors", min_length=2, allow_clumps=True, max_words=20)), [])
@example((4, 4, Style("british", min_length=2)), ["AB"])
def test_the_model_has_exactly_the_patterns_that_the_oracle_allows(backend, shape, theme):
    theme = [word for word in theme if len(word) <= shape[1]]
    expected = sorted(map(rows_of, legal_patterns(*shape, theme)))
    assert sorted(map(rows_of, modelled_patterns(*shape, theme, backend))) == expected


@pytest.mark.parametrize(
    ("rows", "style", "fault"),
    [
        ("#.../..../..../....", Style(), "the block at row 1, column 1 has no match at row 4, column 4"),
        ("..../..../....", Style(symmetry="diagonal"), "diagonal symmetry needs a square grid"),
        ("###/.../.../...", FREE, "an edge of the grid has nothing but blocks"),
        ("...#.../...#.../...#...", FREE, "the area at row 1, column 5 is cut off from the rest"),
        ("##.../##.../...../...../.....", FREE, "four blocks make a clump at row 1, column 1"),
        ("#../.../.../...", FREE, "1-Across has fewer than 3 letters"),
        ("...#/..../...#", FREE, "the cell at row 2, column 4 is unchecked"),
        (".../.../...", Style(max_words=5), "6 words are more than the limit of 5"),
        ("#.../..../..../...#", Style(max_blocks=1), "2 blocks are more than the limit of 1"),
        ("..../.##./....", LATTICE, "1-Across has 2 unchecked letters in a row"),
        (".../.../...", LATTICE, "entries run side by side at row 1, column 1, off the lattice"),
        (".#.##/.#.##/...../#.#.#/#.#.#", LATTICE, "3-Across has 4 checked letters in a row"),
        (".#./##./...", LATTICE, "the cell at row 1, column 1 is in no entry"),
    ],
)
def test_the_oracle_names_each_breach(rows, style, fault):
    assert fault in pattern_faults(grid_of(rows), style)


def test_a_breach_points_at_its_cells():
    (breach,) = pattern_breaches(grid_of("...#/..../...#"), FREE)
    assert breach.cells == ((1, 3),)


def test_theme_entries_lie_across_and_opposite_each_other():
    grid = grid_of("CAT/ORE/WED")
    assert pattern_faults(grid, Style(), ["CAT", "WED"]) == []
    assert pattern_faults(grid, Style(), ["ORE"]) == []
    assert pattern_faults(grid, Style(), ["CAT", "ORE"]) == ["no theme entry lies opposite CAT"]
    assert pattern_faults(grid, Style(), ["COW"]) == ["the theme entry COW is not an across entry"]


@pytest.mark.parametrize(
    ("lengths", "size", "symmetry", "unpaired"),
    [
        ([10, 15, 10], (15, 15), "half-turn", []),
        ([10, 12, 10], (15, 15), "half-turn", [12]),
        ([10, 12, 10], (15, 16), "half-turn", []),
        ([10, 15, 10], (16, 15), "half-turn", [15]),
        ([3], (5, 5), "half-turn", [3]),
        ([5], (5, 5), "half-turn", []),
        ([9, 11, 13], (15, 15), "half-turn", [9, 11]),
        ([9, 11, 13, 6, 6], (15, 15), "left-right", []),
        ([10, 10], (15, 15), "left-right", [10, 10]),
        ([10, 12, 10], (15, 15), "top-bottom", []),
    ],
)
def test_lengths_decide_which_theme_entries_go_unpaired(lengths, size, symmetry, unpaired):
    theme = [letter * length for letter, length in zip("ABCDE", lengths, strict=False)]
    assert [len(word) for word in Style(symmetry=symmetry).unpaired(theme, *size)] == unpaired


def test_the_word_limits_are_the_conventional_ones():
    assert [Style().word_limit(side, side) for side in (15, 21, 25)] == [78, 140, None]
    assert Style("british").word_limit(15, 15) is None


@pytest.mark.parametrize(("style", "size"), [("american", 20), ("british", 60)])
def test_the_library_is_legal_and_varied(style, size):
    grids = library_grids(style)
    assert grids.keys() < library_grids().keys()
    lengths = {tuple(sorted(len(slot.cells) for slot in grid.slots)) for grid in grids.values()}
    assert len(grids) == len(lengths) == size
    assert set().union(*lengths) >= set(range(4, 16))
    for grid in grids.values():
        assert (grid.height, grid.width) == (15, 15)
        assert pattern_faults(grid, Style(style)) == []


def test_the_library_refuses_an_unknown_style():
    with pytest.raises(InputError, match="unknown style"):
        library_grids("swedish")
