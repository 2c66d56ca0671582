import json

import pytest

from xwsat import Settings, WordList
from xwsat.tasks import squares as task
from xwsat.tasks.result import Result
from xwsat.watch import Watch

FILES = {"words.txt": "AT\nNO\nAN\nTO\nCAT\nARE\nCA\nAR\nTE\nHORSE\n"}


def verdicts(result):
    return {each["size"]: each["status"] for each in json.loads(result.stdout)["sizes"]}


def test_each_size_has_its_verdict_from_the_longest_word_down(run):
    result = run("squares", "words.txt", files=FILES)
    lines = result.stdout.splitlines()
    assert lines[:4] == ["5x5: unfillable", "4x4: unfillable", "3x3: unfillable", "2x2: filled"]
    assert (result.exit_code, len(lines), lines[-1]) == (0, 7, "largest: 2x2")


def test_rectangles_on_request(run):
    result = run("squares", "words.txt", "--rectangles", "--json", files=FILES)
    assert [size for size, status in verdicts(result).items() if status == "filled"] == ["2x3", "2x2"]
    assert len(verdicts(result)) == 10
    assert json.loads(result.stdout).items() >= {"largest": "2x3", "optimal": True, "undecided": []}.items()


def test_a_first_row_fixes_the_width(run):
    result = run("squares", "words.txt", "--first-row", "cat", "--rectangles", "--json", files=FILES)
    assert list(verdicts(result)) == ["5x3", "4x3", "3x3", "2x3"]
    assert json.loads(result.stdout)["grid"] == ["CAT", "ARE"]
    assert run("squares", "words.txt", "--first-row", "cat").exit_code == 20


def test_sizes_left_undecided_are_named(run):
    result = run("squares", "words.txt", "--size", 2, "--size", "2x3", "--timeout", 0, files=FILES)
    assert (result.exit_code, result.stdout) == (3, "undecided at the time limit: 2x3, 2x2\n")


@pytest.mark.parametrize(
    "options", [("--size", "big"), ("--size", 1), ("--size", 101), ("--size", 4, "--first-row", "CAT")]
)
def test_an_impossible_size_is_bad_input(run, options):
    assert run("squares", "words.txt", *options, files=FILES).exit_code == 2


def test_a_hard_size_does_not_starve_the_rest(monkeypatch):
    turns = []

    def fill(problem, settings, watch):
        turns.append((problem.grid.height, watch.remaining))
        return Result(status="unknown" if problem.grid.height == 3 and len(turns) < 3 else "unfillable")

    monkeypatch.setattr(task, "fill", fill)
    monkeypatch.setattr(task, "by_propagation", lambda model: None)
    found = task.squares(WordList.of(["AT", "CAT"]), settings=Settings(), watch=Watch(1000))
    assert [square.name for square in found] == ["2x2", "3x3"]
    assert turns[0][1] <= task.FIRST_TURN < turns[2][1]


def test_a_first_row_is_folded_before_it_is_measured():
    (square,) = task.squares(WordList.of(["AT", "NO", "AN", "TO"]), first_row="a t")
    assert (square.size, square.result.status) == ((2, 2), "filled")
