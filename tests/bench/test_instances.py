import io
import sys
from dataclasses import replace

import pytest

from xwsat import files
from xwsat.bench.suite import Group, Suite, read_suite
from xwsat.bench.suite_entrants import entrants_of
from xwsat.bench.suite_instances import instances_of
from xwsat.errors import InputError
from xwsat.formats.grid_text import parse_grid
from xwsat.oracle.verifier import verify
from xwsat.settings import Settings
from xwsat.tasks.count import count
from xwsat.tasks.fill import fill
from xwsat.words.problem_file import read_problem

FOLDER = files.shipped("instances")
NAMES = sorted(f"{path.parent.name}/{path.stem}" for path in FOLDER.glob("*/*.toml"))
QUICK = {
    "american/7x7-few-words": None,
    "american/7x7-stair": None,
    "american/15x15": None,
    "lattice/11x11-few-words": None,
    "dense/5x5-few-words": None,
    "theme/7x7-3-birds": "lattice",
    "theme/9x9-6-birds": "lattice",
}


@pytest.mark.parametrize("name", NAMES)
def test_an_instance_has_an_answer_that_outlives_the_built_in_list(name):
    stored = read_problem(FOLDER / f"{name}.toml")
    assert stored.title and stored.answer.how
    assert f"`{name}`" in (FOLDER / "README.md").read_text()
    if stored.word_lists == ("builtin-1",):
        assert name in QUICK and stored.answer.status == "filled" and stored.answer.count is None
    elif stored.answer.status == "filled":
        shown = parse_grid(stored.answer.how.partition("This is a fill:\n")[2])
        assert verify(stored.problem, shown) == []


@pytest.mark.parametrize("name", QUICK)
def test_a_quick_instance_gets_its_known_answer(name):
    stored = read_problem(FOLDER / f"{name}.toml")
    assert fill(stored.problem, Settings(jobs=1, encoding=QUICK[name])).status == stored.answer.status


def test_the_known_count():
    stored = read_problem(FOLDER / "dense/4x4.toml")
    assert count(stored.problem, Settings(jobs=1)).count == stored.answer.count


@pytest.mark.parametrize(("name", "minutes"), [("quick", 1.1), ("encodings", 5)])
def test_a_shipped_suite_has_every_family_and_fits_its_time_on_two_cores(name, minutes):
    suite = read_suite(FOLDER / f"{name}.toml")
    instances = instances_of(suite)
    assert {each.family for each in instances} == {"american", "lattice", "theme", "dense"}
    assert {each.answer.status for each in instances} == {"filled", "unfillable"}
    field = len(entrants_of(suite)) if suite.entrants else 11  # a user's new recipe must not fail this
    assert len(instances) * field * suite.limits.timeout / 2 <= 60 * minutes


def test_the_suites_for_outside_data_can_be_read():
    suites = [read_suite(path) for path in (FOLDER.parent / "tools/suites").glob("*.toml")]
    assert suites
    for suite in suites:
        assert entrants_of(replace(suite, entrants=[each for each in suite.entrants if "peer" not in each]))


def test_each_problem_file_keeps_its_own_edition_of_the_built_in_list(tmp_path):
    for version in (1, 3):
        (tmp_path / f"{version}.toml").write_text(f'version = {version}\ngrid = ["..."]\n')
    old, new = instances_of(Suite(groups=[Group(grids=["1.toml", "3.toml"])], data=tmp_path))
    assert len(old.problem.words) < len(new.problem.words)


def test_a_piped_theme_goes_to_every_instance(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"cat\n")))
    (tmp_path / "w.txt").write_text("cow\n")
    instances = instances_of(Suite(groups=[Group(grids=["3x3", "3x4"], words=["w.txt"], theme="-")]))
    assert [set(each.problem.requirements.theme_words) for each in instances] == [{"CAT"}, {"CAT"}]


def test_a_piped_list_that_would_be_read_twice_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"cat\n")))
    for word in ("cow", "emu"):
        (tmp_path / f"{word}.toml").write_text(f'version = 3\ngrid = ["..."]\nwords = ["{word}"]\n')
    with pytest.raises(InputError, match="only once"):
        instances_of(Suite(groups=[Group(grids=["cow.toml", "emu.toml"], words=["-"])]))
