"""A criss-cross has only the user's words, all connected, and as many of them as there is room for."""

import json
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.examples import examples
from xwsat import InputError, Settings, criss_cross, parse_grid, read_puzzle
from xwsat.design.criss_cross import neighbourhood, search
from xwsat.design.criss_cross.layout import Layout, PlacedWord
from xwsat.design.criss_cross.specification import CrissCrossSpecification, MaxSize, crossable
from xwsat.oracle.criss_cross import criss_cross_faults
from xwsat.watch import Watch

ONE = Settings(jobs=1)
PETS = "answer;clue\nCat;It purrs\nParrot;It talks\nGuinea pig;It squeaks\nRabbit;It hops\n"


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("CAT/O~~/W~~", None),
        ("CAT/O~O/W~~", "TO is not one of the words"),
        ("CAT/A~~/T~~", "CAT is there 2 times"),
        ("CAT/~~~/COW", "the cell at row 3, column 1 is cut off from the rest"),
        ("CAT/O~~/W~A", "the cell at row 3, column 3 is cut off from the rest"),
        ("CAT/O~~/.~~", "an entry has an empty cell"),
        ("CAT~/O~~~/W~~~", "the grid is 3x4, and may be 3x3"),
        ("CAT", "no two entries cross"),
    ],
)
def test_the_oracle_names_each_fault(rows, fault):
    grid = parse_grid(rows.replace("/", "\n"))
    assert criss_cross_faults(grid, {"CAT", "COW"}, 3, 3) == ([fault] if fault else [])


def random_specification(random, most_words, sides):
    words = {"".join(random.choices("ABCDE", k=random.randint(2, 5))) for _ in range(most_words)}
    limits = MaxSize(random.choice(sides), random.choice(sides))
    return CrissCrossSpecification(crossable(sorted(words), limits), frozenset(), limits)


@examples(25)
@given(st.integers(0, 2**32))
def test_every_step_of_the_search_passes_the_oracle(seed):
    specification = random_specification(Random(seed), 12, range(2, 12))
    if not specification.words:
        return
    walk = search._Walk(specification, Random(seed))
    for layout, _ in zip(walk.from_scratch(), range(40), strict=False):
        grid = layout.grid()
        assert criss_cross_faults(grid, specification.words, *specification.limits) == []
        assert {grid.typed(slot) for slot in grid.slots} == layout.words
        letters = sum(not cell.block for _, cell in grid.cells())
        assert layout.crossings == sum(map(len, layout.words)) - letters


def test_a_crop_leaves_no_two_letters_that_only_a_dropped_word_joined():
    kept = [PlacedWord("AB", 0, 0, False), PlacedWord("AC", 0, 0, True), PlacedWord("BD", 0, 1, True)]
    layout = Layout([*kept, PlacedWord("CDE", 1, 0, False)])
    assert not layout.has_accidental_entry
    assert neighbourhood._crop(layout, Layout(kept).box, MaxSize(9, 9)) is None


def test_a_crop_gives_a_cheaper_room_and_keeps_what_stays_joined():
    kept = [PlacedWord("ABCD", 0, 0, False), PlacedWord("AXY", 0, 0, True)]
    layout = Layout([*kept, PlacedWord("DPQRS", 0, 3, True)])
    crop = neighbourhood._crop(layout, layout.box._replace(bottom=4), MaxSize(9, 9))
    assert (crop.kept.words, crop.room) == ({"ABCD", "AXY"}, (4, 4))


def most_words_by_trying_all(specification):
    height, width = specification.limits

    def places(word):
        across = product(range(height), range(width - len(word) + 1), [False])
        down = product(range(height - len(word) + 1), range(width), [True])
        return [PlacedWord(word, *place) for place in (*across, *down)]

    for count in range(len(specification.words), 1, -1):
        for words in combinations(specification.words, count):
            for placements in product(*map(places, words)):
                written = {pair for each in placements for pair in zip(each.cells, each.word, strict=True)}
                if len(dict(written)) == len(written):
                    grid = Layout(placements).grid()
                    if len(grid.slots) == count and not criss_cross_faults(grid, words, height, width):
                        return count
    return 0


@examples(12)
@given(st.integers(0, 2**32))
def test_a_tight_box_takes_as_many_words_as_any_layout_has(seed):
    specification = random_specification(Random(seed), 3, (3, 4, 5))
    if specification.words:
        *_, best = search.search(specification, "0", 0.1)
        assert len(best.words) == most_words_by_trying_all(specification)


def test_four_words_that_can_make_a_ring_do():
    result = criss_cross(["cat", "cow", "toy", "why"], settings=ONE)
    assert (result.crossings, result.fill.grid.height, result.fill.grid.width) == (4, 3, 3)


def test_each_word_that_is_left_out_has_its_reason():
    result = criss_cross(["cat", "cow", "jump", "a", "elephant", "cot", "cog"], 3, settings=ONE)
    placed = {entry.word for entry in result.fill.entries}
    assert result.left_out == {
        "JUMP": "longer than 3 letters",
        "A": "only one letter",
        "ELEPHANT": "longer than 3 letters",
        **dict.fromkeys({"CAT", "COW", "COT", "COG"} - placed, "no room was found"),
    }
    assert len(placed) < 4


def test_required_words_go_first_and_are_never_left_out():
    # ZZX crosses only AX, and so shuts out the ring of four.
    words = ["cat", "cow", "toy", "why", "!zzx", "ax"]
    assert "ZZX" in [entry.word for entry in criss_cross(words, 3, settings=ONE).fill.entries]
    apart = criss_cross(["!cat", "cow", "!bed", "big"], settings=ONE)
    assert (apart.status, apart.fill) == ("unknown", None)
    assert criss_cross(["cat", "cow", "!bed"], settings=ONE).status == "unfillable"


def test_words_with_no_letter_in_common_are_unfillable():
    result = criss_cross(["cat", "dog"], settings=ONE)
    assert (result.status, result.reason) == ("unfillable", "no two of the words can cross")


def test_a_seed_repeats_its_grid():
    words = ["apple", "pear", "plum", "lemon", "melon"]
    assert criss_cross(words, settings=ONE).fill == criss_cross(words, settings=ONE).fill


def test_the_densest_keeps_its_best_when_it_is_stopped():
    seen = []
    watch = Watch(cancelled=lambda: bool(seen), on_fill=seen.append)
    result = criss_cross(["apple", "pear", "plum"], densest=True, settings=ONE, watch=watch)
    assert result.fill == seen[-1].fill


@pytest.mark.parametrize(
    "theme", [["cat"], "cat cow", ["cat", 3], map("".join, product("ABCDEFG", repeat=3))]
)
def test_what_is_no_list_of_a_few_words_is_refused(theme):
    with pytest.raises(InputError):
        criss_cross(theme)


FREEFORM = ("design", "--style", "freeform", "--theme", "pets.txt", "--jobs", 1)


def test_the_command_takes_its_clues_from_the_same_file(run, tmp_path):
    keys = json.loads(run(*FREEFORM, "--json", "-o", "pets.ipuz", files={"pets.txt": PETS}).stdout)
    clues = {entry["word"]: entry["clue"] for entry in keys["entries"]}
    assert clues["GUINEAPIG"] == "It squeaks (6,3)"
    assert (len(clues), keys["left_out"]) == (4, [])
    assert sorted(read_puzzle(tmp_path / "pets.ipuz").clues.values()) == sorted(clues.values())


def test_a_theme_from_stdin_keeps_its_clues(run):
    result = run("design", "--style", "freeform", "--theme", "-", "--jobs", 1, "--json", stdin=PETS)
    clues = {entry["word"]: entry["clue"] for entry in json.loads(result.stdout)["entries"]}
    assert clues["GUINEAPIG"] == "It squeaks (6,3)"


def test_one_command_writes_a_sheet_and_a_key_that_replaces_no_file(run, tmp_path):
    run(*FREEFORM, "-o", "pets.svg", files={"pets.txt": PETS, "pets-key.svg": "mine"})
    sheet, key = ((tmp_path / name).read_text() for name in ("pets.svg", "pets-key-2.svg"))
    assert (tmp_path / "pets-key.svg").read_text() == "mine"
    assert "It purrs" in sheet
    assert ">G<" in key and ">G<" not in sheet


def test_the_command_names_what_it_left_out(run):
    result = run(*FREEFORM, "--size", 7, files={"pets.txt": PETS})
    assert result.exit_code == 0
    assert "left out (longer than 7 letters): GUINEAPIG" in result.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((*FREEFORM, "--symmetry", "none"), "takes no --symmetry"),
        ((*FREEFORM, "pets.txt"), "takes no word list"),
        ((*FREEFORM, "--backend", "cpsat"), "no other backend"),
        (FREEFORM[:3], "name their file with --theme"),
    ],
)
def test_the_command_refuses_what_means_nothing_for_a_criss_cross(run, args, message):
    result = run(*args, files={"pets.txt": PETS})
    assert result.exit_code == 2
    assert message in result.output
