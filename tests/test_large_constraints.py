"""The part of `crosscheck` that tests single constraints at real sizes, and measures propagation."""

import json
from pathlib import Path
from random import Random

import pytest

from xwsat.encode.recipe import load_recipe
from xwsat.tasks import crosscheck
from xwsat.tasks.crosscheck.large_problems import SHAPES, Dimensions, large_problem

PLUGINS = Path(__file__).with_name("plugins")
# Each wrong plug-in, its key in a recipe, the words and length of a shape that shows it, and its fault.
WRONG = [
    ("long", "tables", (127, 6), "rules out the word"),
    ("ovf", "tables", (600, 2), "rules out the word"),
    ("five_bits", "tables", (800, 11), "rules out the word"),
    ("sixteen_columns", "tables", (65, 17), "which is no word"),
    ("chunks", "tables", (1200, 3), "rules out the word"),
    ("short_ids", "tables", (70_000, 5), "rules out the word"),
    ("window", "unique", (90, 3), 'against the rule "no repeats"'),
    ("buckets", "unique", (2000, 4), 'which "no repeats" allows'),
    ("float_keys", 'backend = "cpsat"\ntables', (120, 21), "rules out the word"),
]
NEVER_CHOSEN_ALONE = """
ROW_VARIABLES = True
def encode(formula, relation):
    words = formula.cnf.new(len(relation.places))
    formula.cnf.add(words)
    formula.cnf.imply(words, relation.chosen)
    for cell, places in zip(relation.scope, relation.places.T):
        formula.cnf.imply(words, formula.values(cell)[places])
"""
UNGUARDED = """
def encode(program, table, guard):
    rows = table.rows[program.domains[table.row]].tolist()
    program.cp.add_allowed_assignments(list(map(program.integer, table.scope)), rows)
"""


@pytest.fixture
def check(run, monkeypatch):
    """Runs crosscheck on these shapes alone."""

    def on(shapes, *arguments, files=None):
        monkeypatch.setattr(crosscheck, "SHAPES", shapes)
        monkeypatch.setattr(crosscheck._Checker, "_check_fills", lambda *_: iter(()))
        return run("crosscheck", *arguments, files=files)

    return on


@pytest.mark.parametrize(("name", "key", "size", "fault"), WRONG, ids=[each[0] for each in WRONG])
def test_a_default_shape_catches_a_fault_of_size(check, monkeypatch, name, key, size, fault):
    monkeypatch.setattr(crosscheck, "SHRINK_SECONDS", 0)
    shapes = [shape for shape in SHAPES if shape[:2] == size]
    result = check(shapes, "--encoding", "r.toml", files={"r.toml": f'{key} = "{PLUGINS / name}.py"'})
    assert result.exit_code == 1 and fault in result.stderr


def test_the_shrunk_problem_shows_the_fault_again(check, run, monkeypatch):
    monkeypatch.setattr(crosscheck, "SHRINK_SECONDS", 1e6)
    recipe = {"r.toml": f'tables = "{PLUGINS}/five_bits.py"'}
    assert (
        check([Dimensions(30, 4, 60)], "--encoding", "r.toml", "-o", "small.toml", files=recipe).exit_code
        == 1
    )
    assert Path("small.toml").read_text().count(";") < 30
    assert run("crosscheck", "small.toml", "--encoding", "r.toml").exit_code == 1
    assert run("crosscheck", "small.toml", "--encoding", "words").exit_code == 0


@pytest.mark.parametrize(
    ("code", "backend", "fault"),
    [(NEVER_CHOSEN_ALONE, "sat", "row variables need not choose"), (UNGUARDED, "cpsat", "guard is false")],
    ids=["rows", "guard"],
)
def test_the_rest_of_a_plugins_contract_is_tested(check, code, backend, fault):
    recipe = {"p.py": code, "r.toml": f'backend = "{backend}"\ntables = "p.py"'}
    result = check([Dimensions(6, 3)], "--encoding", "r.toml", files=recipe)
    assert result.exit_code == 1 and fault in result.stderr


def test_every_recipe_passes_and_has_the_strength_that_its_source_proves(check):
    shapes = [Dimensions(60, 4, narrowed=True, slots=3, max_shared=2), Dimensions(300, 3, letters=300)]
    report = json.loads(check(shapes, "--json").stdout)
    assert report["agree"]
    assert [(each["slots"], each["exact"]) for each in report["covered"]] == [
        (1, True),
        (3, False),
        (3, False),
        (1, True),
    ]
    strengths = report["propagation"]
    assert {name for name, each in strengths.items() if each["arc_consistent"]} == {
        "words",
        "words-eager",
        "diagram",
    }
    assert [name for name, each in strengths.items() if not each["kept_repeat"]] == ["words-eager"]
    assert strengths["words"]["removed_share"] == 1 > strengths["prefix"]["removed_share"] > 0
    assert not strengths["direct"]["missed_conflict"] and strengths["binary"]["missed_conflict"]
    example = strengths["direct"]["kept_letter"]
    assert len(example["words"]) == 2 and example["propagated"] != example["consistent"]


@pytest.mark.parametrize("shape", SHAPES[:-1], ids=str)
def test_a_large_problem_has_its_shape(shape):
    problem = large_problem(shape, Random(0))
    assert [len(slot.cells) for slot in problem.grid.slots] == [shape.length] * shape.slots
    assert len(problem.words) == shape.words


def test_shrinking_hands_cpsat_no_table_that_is_too_large_for_it(monkeypatch):
    monkeypatch.setattr(crosscheck, "MOST_CPSAT_ROWS", 10)
    monkeypatch.setattr(crosscheck._Checker, "_part_fault", lambda *_: "tested")
    checker = crosscheck._Checker([], seed=0, most_fills=1, most_rows=100)
    problem = large_problem(Dimensions(20, 3), Random(0))
    assert checker._judge_parts(load_recipe("words"), problem) == "tested"
    assert checker._judge_parts(load_recipe("cpsat"), problem) == ""
