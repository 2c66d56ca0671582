"""Themeless and barred designs, partial grids, several designs, messages, and lengths that do not pair."""

import json

import pytest

from tests.strategies import rows_of
from xwsat import Grid, InputError, Requirements, Settings, Style, ThemeWord, WordList, parse_grid, read_words
from xwsat.design.alternatives import ADAPTATIONS, advice_on, alternatives
from xwsat.design.specification import Specification
from xwsat.puzzle.message import hiding_place
from xwsat.tasks.design import design

pytestmark = pytest.mark.filterwarnings("ignore::xwsat.errors.InputWarning")

ONE = Settings(jobs=1)
SQUARE = ["CAT", "ORE", "WED", "COW", "ARE", "TED"]


@pytest.fixture(scope="module")
def english():
    return read_words()


def test_a_themeless_has_a_fridays_figures_and_its_seed_in_a_stack(english):
    grid = design(15, english, style="themeless", theme=["Stage name"], settings=ONE).fill.grid
    lengths = [len(slot.cells) for slot in grid.slots]
    assert 64 <= len(lengths) <= 72
    assert 26 <= sum(cell.block for _, cell in grid.cells()) <= 36
    assert 5 <= lengths.count(3) <= 16
    assert 14 <= sum(length >= 7 for length in lengths) <= 26
    (seed,) = (slot for slot in grid.slots if grid.typed(slot) == "STAGENAME")
    beside = {(r + n, c) if seed.direction == "A" else (r, c + n) for r, c in seed.cells for n in (-1, 1)}
    assert any(len(beside.intersection(slot.cells)) >= 7 for slot in grid.slots)


def test_a_barred_grid_hides_a_message_in_its_diagonal(english):
    rules = Requirements(message="hello", along="diagonal")
    grid = design(6, english, style="barred", theme=["barred"], requirements=rules, settings=ONE).fill.grid
    assert any(cell.bar_right or cell.bar_below for _, cell in grid.cells())
    assert "BARRED" in map(grid.typed, grid.slots)
    assert len(hiding_place(grid, "HELLO", "diagonal")) == 5


def test_the_command_marks_a_perimeter_message(run, tmp_path):
    args = "--size 7 --style british --theme t.txt --mark circles --jobs 1 --json -o out.ipuz"
    result = run("design", *args.split(), "--message", "Secret", files={"t.txt": "moon\n"})
    keys = json.loads(result.stdout)
    assert (keys["style"], keys["message"]["text"]) == ("british", "SECRET")
    assert "MOON" in [entry["word"] for entry in keys["entries"]]
    assert (tmp_path / "out.ipuz").read_text().count("circle") == 6


def test_a_partial_grid_keeps_its_entries_and_blocks(run):
    start = "...S..#\n...A...\n...L...\n...T...\n.......\n.......\n.......\n"
    result = run(
        "design", "--from", "start.txt", "--symmetry", "none", "--jobs", 1, files={"start.txt": start}
    )
    grid = parse_grid(result.stdout)
    assert "kept as entries: SALT" in result.stderr
    assert [grid.typed(slot) for slot in grid.slots if slot.cells[:2] == ((0, 3), (1, 3))] == ["SALT"]
    assert grid[0, 6].block


def test_a_partial_grid_keeps_its_rebus():
    words = WordList.of(["ORE", "WED", "CATOW", "ARE", "TED"])
    result = design(parse_grid("(CAT)AT\n...\n..."), words, settings=ONE)
    assert [entry.word for entry in result.fill.entries] == ["CATAT", "ORE", "WED", "CATOW", "ARE", "TED"]


@pytest.mark.parametrize(
    ("start", "theme", "down", "status"),
    [
        ("(ST)..\n...\n...", "STAR", False, "filled"),  # longer than the grid is wide
        ("(ST)..\n...\n...", "STOW", True, "filled"),
        ("...\n.(RR).\n...", "ORRE", False, "filled"),
        ("(ST)..\n...\n...", "SPAR", True, "unfillable"),
    ],
)
def test_a_theme_entry_may_run_through_a_rebus(start, theme, down, status):
    words = WordList.of(["ORE", "WED", "STOW", "STAR", "ARE", "RED", "TAR", "TOW", "ARRE"])
    style = Style(symmetry="none", down=down)
    result = design(parse_grid(start), words, style=style, theme=[theme], settings=ONE)
    assert result.status == status
    assert (status == "filled") == any(entry.word == theme for fill in result.fills for entry in fill.entries)


@pytest.mark.parametrize(
    ("start", "args", "message"),
    [
        ("#....\n.....\n.....\n.....\n....A", "", "typed; these would do: left-right"),
        ("...\n...\n...", "--size 4", "is 3x3, and --size says 4"),
        (".|...\n....\n....\n....", "--style british", "has bars"),
        ("#...\n....\n....\n....", "--style barred", "has no blocks"),
        ("CAT\n...\nCAT", "", "one repeats the other"),
        ("...\n...\n...", "--message ABCD --along diagonal", "at most 3 fit along a diagonal"),
        ("...\n...\n...", "--message AB --along unchecked", "no unchecked cell"),
        ("...\n...\n...", "--densest -n 2", "does not go with -n"),
    ],
)
def test_what_no_pattern_could_mend_is_refused(run, start, args, message):
    result = run(
        "design", "w.txt", "--from", "g.txt", *args.split(), files={"g.txt": start, "w.txt": "cat\n"}
    )
    assert result.exit_code == 2
    assert message in result.output


def test_several_designs_have_different_patterns_and_the_best_fill_first(english):
    result = design(6, english, n=3, settings=ONE)
    assert len({fill.grid.slots for fill in result.fills}) == 3
    scores = [[entry.score for entry in fill.entries] for fill in result.fills]
    merits = [(sum(score < 50 for score in each), -sum(each) / len(each)) for each in scores]
    assert merits == sorted(merits)


def test_the_command_says_when_there_are_no_more_designs(run):
    result = run("design", "w.txt", "--size", 3, "-n", 2, "--jobs", 2, files={"w.txt": "\n".join(SQUARE)})
    assert result.exit_code == 0
    assert "1. 6 words, 0 blocks, mean score 50.0, 0 under 50" in result.stderr
    assert "found 1 of 2 designs: there are no more" in result.stderr


def test_no_dupes_binds_the_fill_and_spares_the_theme():
    rules = Requirements(no_dupes=True)
    square = WordList.of(["EAT", "BTC", "DEF", "EBD", "ATE", "TCF"])
    assert design(3, square, settings=ONE).status == "filled"
    assert design(3, square, requirements=rules, settings=ONE).status == "unfillable"
    both = {"style": Style(down=True), "theme": ["EAT", "ATE"]}
    assert design(3, square, requirements=rules, settings=ONE, **both).status == "filled"


def specification(*lengths):
    theme = tuple(letter * length for letter, length in zip("ABCDE", lengths, strict=False))
    return Specification(Grid.open(15, 15), WordList.of([]), Style(), theme)


@pytest.mark.parametrize(
    ("lengths", "adapt", "options"),
    [
        ((10, 15, 10), ADAPTATIONS, []),
        ((9, 11, 13), ADAPTATIONS, ["--symmetry left-right", "--down", "--symmetry none"]),
        ((10, 12, 10), ["size"], ["--size 15x16"]),
        ((13, 12, 10, 15), ADAPTATIONS, ["--symmetry left-right --down", "--down", "--symmetry none"]),
        ((16, 16), ["size"], ["--size 15x16"]),
        ((13, 12, 10, 15), [], []),
    ],
)
def test_the_alternatives_are_those_that_pair_more_entries(lengths, adapt, options):
    assert [each.options for each in alternatives(specification(*lengths), adapt)] == options


def test_the_advice_names_the_lengths_and_the_options():
    assert str(advice_on(specification(3, 5))) == (
        "what would help: a partner for AAA (3 letters); "
        "or `--symmetry left-right`, which leaves none unpaired"
    )


def test_an_alternative_is_taken_only_if_it_is_allowed(run):
    files = {"w.txt": "ORES\nWEDS\nCOW\nARE\nTED\nSSS\n", "t.txt": "cats\n"}
    result = run("design", "w.txt", "--size", "4x3", "--theme", "t.txt", "--jobs", 1, files=files)
    assert rows_of(parse_grid(result.stdout)) == ("COW", "ARE", "TED", "SSS")
    assert "designed with --down" in result.stderr
    assert run("design", "w.txt", "--size", "4x3", "--theme", "t.txt", "--no-down").exit_code == 2


@pytest.mark.parametrize("size", ["3x3", " 3 ", [3, 3], 3.0, Grid.open(3, 3)])
def test_design_takes_what_the_command_line_takes(size):
    result = design(
        size, WordList.of(SQUARE), style="American", theme=["c-a t", ThemeWord("wed")], settings=ONE
    )
    assert result.status == "filled"


@pytest.mark.parametrize(
    "wrong",
    [
        {"size": 3.5},
        {"size": (3, 3, 3)},
        {"size": None},
        {"words": SQUARE},
        {"theme": "CAT"},
        {"theme": [3]},
        {"style": 3},
        {"requirements": {"min_score": 3}},
        {"n": 0},
        {"adapt": "size"},
        {"adapt": ["colour"]},
        {"densest": "no"},
    ],
)
def test_design_refuses_the_rest(wrong):
    with pytest.raises(InputError):
        design(**{"size": 3, "words": WordList.of(SQUARE)} | wrong)
