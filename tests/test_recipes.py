import json
from dataclasses import replace

import pytest

from xwsat import files
from xwsat.encode.recipe import encodings, load_recipe, recipe_names

WORDS = {"words.txt": "AB\nCD\nAC\nBD\n"}


def test_the_recipes_are_listed_and_explained(run):
    listed = json.loads(run("encodings", "--json").stdout)["encodings"]
    assert [each["name"] for each in listed] == recipe_names()
    assert len(listed) >= 7
    table, manual = run("encodings").stdout, (files.shipped("encodings") / "README.md").read_text()
    for each in listed:
        assert each["description"] in table
        assert f"`{each['name']}`" in manual
    for backend in ("sat", "cpsat"):
        for name in encodings(backend, "tables") + encodings(backend, "unique"):
            assert f"`{name}`" in manual


@pytest.mark.parametrize("name", recipe_names())
def test_a_printed_recipe_reads_back(run, tmp_path, name):
    (tmp_path / "mine.toml").write_text("\ufeff" + run("encodings", name).stdout, newline="\r\n")
    assert load_recipe("mine.toml") == replace(load_recipe(name), name="mine")


def test_a_users_recipe_runs(run):
    recipe = 'tables = "diagram"\nat_most_one = "bitwise"\nsolver = "kissat404"\n'
    result = run(
        "count", "2x2", "words.txt", "--encoding", "r.toml", "--jobs", 1, files=WORDS | {"r.toml": recipe}
    )
    assert (result.exit_code, result.stdout) == (0, "2\n")


def test_a_solvers_path_is_relative_to_its_recipe(tmp_path):
    (tmp_path / "r.toml").write_text('solver = "./bin/mine"')
    assert load_recipe(tmp_path / "r.toml").solver == str(tmp_path / "bin" / "mine")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tabels = "words"', "r.toml: unknown key 'tabels': did you mean tables?"),
        ('tables = "prefx"', "did you mean prefix?"),
        ('tables = "allowed"', "unknown tables"),
        ('unique = "../lazy"', "unknown unique"),
        ('split = "yes"', "split must be true or false"),
        ("# nothing", "empty"),
        ("format = 2", "format 1, not 2"),
        ("tables = words", "line 1"),
        ('backend = "cpsat"\ncrossed_only = true', "crossed_only is for the sat backend"),
        ("[options]\nsplit = true", "before the [options] line"),
        ('[options]\nphase = "on"', "must be a number"),
        ("[options]\nphaze = 1", "did you mean phase?"),
        (b"\xff\xfe", "UTF-8"),
    ],
)
def test_a_wrong_recipe_is_an_error(run, text, message):
    result = run("encodings", "r.toml", files={"r.toml": text})
    assert result.exit_code == 2
    assert message in result.stderr


def test_an_unknown_recipe_is_an_error(run):
    result = run("fill", "2x2", "words.txt", "--encoding", "latice", files=WORDS)
    assert result.exit_code == 2
    assert "did you mean lattice?" in result.stderr
