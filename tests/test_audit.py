"""The auditor accepts honest CNFs, and no change to a CNF or its map that loses a fill."""

import ast
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from random import Random

import pytest
import tomli_w
from hypothesis import given
from pysat.solvers import Solver

from tests.examples import examples
from tests.inline import inline_jobs
from tests.judges import forge, sign
from tests.rule_strategies import random_problem, rich_problems
from tests.strategies import problem_of
from xwsat import Settings, check, prove
from xwsat.oracle.backtracker import fills
from xwsat.tasks.prove import audit
from xwsat.tasks.prove.certificate import AUDITOR, CNF, MAP, PROBLEM, WORDS
from xwsat.tasks.prove.derivations import NUMBERS, Claim, derive

KINDS = ("plain", "square", "barred", "rebus", "void", "wrap")
RULES = ("min_score", "banned", "allow_repeats", "theme", "patterns", "slot_floors")
STORED = Path(__file__).with_name("certificates")
NO_FILL = problem_of(".../.../...", "ADC BAC BBB BBC BCB CBC CCC DBB")


def fault_in(folder):
    return audit.first_fault(folder, folder / MAP)


@pytest.mark.parametrize("encoding", NUMBERS)
@examples(40)
@given(rich_problems(KINDS, RULES) | rich_problems(KINDS, RULES, always=["theme"]))
def test_an_honest_cnf_is_confirmed(encoding, problem):
    with tempfile.TemporaryDirectory() as name:
        forge(folder := Path(name), Claim(problem, NUMBERS[encoding]), "0\n")
        assert audit.uncovered(folder) == []
        assert fault_in(folder) is None


@pytest.mark.parametrize("encoding", NUMBERS)
@pytest.mark.parametrize(
    "problem",
    [
        problem_of("..#..#..#..#..#..#..", "AB BA AA BB CA AC CC BC"),
        problem_of("../..", [a + b for a in "AБ" for b in "ABCDEFGHIJKLMNOPQRSTUVWXYZБГДЖЗИЛПФЦЧШЩЭЮЯ"]),
        problem_of(".../#.#/...", "ABA BBB", theme=["ABA", "BAB"]),
        problem_of("..#...#...#..#..#..#..#..", "ABC", theme=["AB"]),
    ],
    ids=["many slots", "wide alphabet", "theme", "one word for many"],
)
def test_counters_are_mapped(tmp_path, encoding, problem):
    forge(tmp_path, Claim(problem, NUMBERS[encoding]), "0\n")
    assert fault_in(tmp_path) is None


def changed_clauses(random, clauses, variables):
    clauses = [list(clause) for clause in clauses]
    clause = random.choice(clauses)
    at, stranger = random.randrange(len(clause)), random.choice([-1, 1]) * random.randint(1, variables)
    match random.choice(["drop", "negate", "replace", "unit", "pair", "borrow"]):
        case "drop":
            del clause[at]
        case "negate":
            clause[at] = -clause[at]
        case "replace":
            clause[at] = stranger
        case "unit":
            clauses.append([stranger])
        case "pair":
            clauses.append([-random.randint(2, variables), -random.randint(2, variables)])
        case "borrow":
            clause[at] = random.choice(random.choice(clauses))
    return clauses


def changed_map(random, statements):
    statements = dict(statements)
    one, other = random.sample(sorted(statements), 2)
    match random.choice(["swap", "copy", "forget", "true", "word"]):
        case "swap":
            statements[one], statements[other] = statements[other], statements[one]
        case "copy":
            statements[one] = statements[other]
        case "forget":
            del statements[one]
        case "true":
            statements[one] = ["true"]
        case "word":
            statements[one] = [*statements[one][:-1], statements[other][-1]]
    return statements


def letter_literals(statements, filled):
    """What the map's statements about cells say of this fill, read without the auditor."""
    held = {
        f"r{r + 1}c{c + 1}" + (f".{index}" if index else ""): letter
        for (r, c), cell in filled.cells()
        for index, letter in enumerate(cell.letters)
    }
    return [
        variable if held.get(statement[1]) in statement[2:] else -variable
        for variable, statement in statements.items()
        if statement[0] == "cell"
    ]


def loses_a_fill(clauses, statements, every_fill):
    """Whether a solver finds no model with some fill's letters."""
    if [] in clauses:
        return True
    with Solver(name="glucose4", bootstrap_with=clauses) as solver:
        return not all(solver.solve(letter_literals(statements, filled)) for filled in every_fill)


def try_changes(folder, seed, changes):
    """Changes the CNF, the map or both of one random problem. Counts those that lose a fill, by kind."""
    random, every_fill = Random(seed), []
    while not 0 < len(every_fill) <= 60:
        problem = random_problem(random, random.choice(KINDS), set(random.sample(RULES, 2)))
        every_fill = list(fills(problem))
    cnf = forge(folder, Claim(problem, 1 + seed % len(NUMBERS)), "0\n")
    honest_clauses = [list(clause) for chunk in cnf.stream() for clause in chunk]
    lines = map(str.split, (folder / MAP).read_text().splitlines())
    honest_map = {int(variable): statement for variable, *statement in lines}
    assert not loses_a_fill(honest_clauses, honest_map, every_fill)
    losses = Counter()
    for _ in range(changes if len(honest_map) > 1 else 0):
        target = random.choice(["cnf", "map", "both"])
        clauses = (
            honest_clauses if target == "map" else changed_clauses(random, honest_clauses, cnf.variables)
        )
        statements = honest_map if target == "cnf" else changed_map(random, honest_map)
        if loses_a_fill(clauses, statements, every_fill):
            body = "".join(" ".join(map(str, [*clause, "0\n"])) for clause in clauses)
            (folder / CNF).write_text(f"p cnf {cnf.variables} {len(clauses)}\n{body}")
            (folder / MAP).write_text("".join(f"{n} {' '.join(each)}\n" for n, each in statements.items()))
            assert fault_in(folder) is not None, (seed, target)
            losses[target] += 1
    return losses


def test_each_of_a_thousand_changes_that_lose_a_fill_is_rejected(tmp_path):
    losses = sum((try_changes(tmp_path, seed, 40) for seed in range(70)), Counter())
    assert losses.total() >= 1000
    assert min(losses[target] for target in ("cnf", "map", "both")) >= 100


@pytest.mark.parametrize("encoding", NUMBERS)
@pytest.mark.parametrize(
    ("drawing", "rules"),
    [
        (".../.#./...", {"min_score": 50}),
        (".../.#./...", {"banned": ["ABA"]}),
        (".../.#./...", {"slot_floors": {"1A": 50}}),
        (".../.#./...", {"patterns": {"1D": "A*"}}),
        (".../.#./...", {"allow_repeats": False}),
        ("A../.#./...", {}),
        ("[AC]../.#./...", {}),
        (".../.../...", {}),
    ],
)
def test_the_cnf_of_a_stricter_problem_is_rejected(tmp_path, encoding, drawing, rules):
    """As if the compiler had made a rule up."""
    words = {"ABA": 50, "AAB": 50, "CAC": 40, "BBA": 50, "ABB": 60, "BBB": 50}
    strict, loose = tmp_path / "strict", tmp_path / "loose"
    for folder, problem in (
        (strict, problem_of(drawing, words, **{"allow_repeats": True} | rules)),
        (loose, problem_of(".../.#./...", words, allow_repeats=True)),
    ):
        folder.mkdir()
        forge(folder, Claim(problem, NUMBERS[encoding]), "0\n")
    shutil.copy(loose / PROBLEM, strict)
    drops_the_rule = encoding == "lattice" and "allow_repeats" in rules
    assert (fault_in(strict) is None) == drops_the_rule


@pytest.mark.parametrize(
    ("folder", "named"),
    [
        ("dupes-message", "along, message, no_dupes"),
        ("min-direct", "an optimum"),
        ("optional", "pangram, cells that may become blocks"),
        ("overhang", "overhang"),
        ("region", "only"),
        ("rules", "apart, max_below, max_shared, min_theme, pangram, symmetric_theme, required theme words"),
    ],
)
def test_a_rule_that_is_not_covered_is_named(folder, named, capsys):
    assert audit.main(STORED / folder) == 3
    assert capsys.readouterr().out == f"not covered: {named}\n"


@pytest.mark.parametrize("encoding", NUMBERS)
@inline_jobs()
def test_a_certificate_with_no_map_is_audited_too(encoding, monkeypatch):
    folder = STORED / f"plain-{encoding}"
    found = check(folder)
    assert (found.sound, found.audited, (folder / MAP).exists()) == (True, True, False)
    monkeypatch.setattr(audit.Auditor, "holds", lambda self, clause: len(clause) < 2)
    assert check(folder).fault.startswith("the audit fails: line")


@pytest.fixture
def out(tmp_path):
    with inline_jobs():
        return prove(NO_FILL, tmp_path / "out", Settings(jobs=1)).certificate


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ({"patterns": {"1A": "B.C"}}, ["the character '.'"]),
        ({"patterns": {"1A": "[^A]*"}}, ["the character '^'"]),
        ({"patterns": {"1A": "[!A-B]?*&*C"}}, []),
        ({"min_score": 99, "slot_min_score": {"1a": 0}}, ["the slot '1a'"]),
    ],
)
def test_a_rule_that_the_auditor_would_read_as_stricter_is_not_covered(out, rules, named):
    """With no word left for a slot, it would confirm any CNF."""
    keys = tomllib.loads((out / PROBLEM).read_text())
    (out / PROBLEM).write_text(tomli_w.dumps(keys | {"rules": rules}))
    assert audit.uncovered(out) == named


def test_the_folders_auditor_runs_on_the_standard_library_alone(out):
    def alone():
        done = subprocess.run([sys.executable, "-I", "-S", out / AUDITOR], capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    nodes = list(ast.walk(ast.parse((out / AUDITOR).read_text())))
    imported = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imported += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names
    assert alone() == (0, "confirmed: every fill would satisfy every clause\n")
    with (out / WORDS).open("a") as words:
        words.write("ABC;50\n")
    assert alone()[0] == 1
    (out / PROBLEM).write_text((out / PROBLEM).read_text().replace("...", "._.", 1))
    assert alone() == (3, "not covered: the character '_'\n")
    (out / PROBLEM).unlink()
    assert alone()[1].startswith("not confirmed: the folder cannot be read")


@inline_jobs()
def test_check_never_runs_the_folders_auditor(run, out, tmp_path):
    assert json.loads(run("check", "out", "--json").stdout)["audited"] is True
    assert "audit was left out" in run("check", "out", "--no-audit").stderr
    (out / AUDITOR).write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    sign(out)
    result = run("check", "out")
    assert (result.exit_code, (tmp_path / "ran").exists()) == (0, False)
    assert "audit.py is not this xwsat's" in result.stderr


@pytest.mark.parametrize("text", ["1 true\n", "one true\n", "1 true\n2 slot\n3 placed A 99A\n"])
@inline_jobs()
def test_check_rejects_a_map_that_does_not_fit(out, text):
    (out / MAP).write_text(text)
    sign(out)
    assert check(out).fault.startswith("the audit fails")
    unchecked = check(out, audit=False)
    assert (unchecked.sound, unchecked.audited) == (True, False)


@inline_jobs()
def test_check_says_what_the_auditor_leaves_out(run):
    assert "The auditor does not cover overhang" in run("check", STORED / "overhang").stderr
    keys = json.loads(run("check", STORED / "overhang", "--json").stdout)
    assert (keys["audited"], keys["unaudited"]) == (False, ["overhang"])


@examples(15)
@given(rich_problems())
def test_writing_the_map_leaves_the_cnf_as_it_was(problem):
    for number in NUMBERS.values():
        with tempfile.TemporaryDirectory() as name:
            cnf = forge(Path(name), Claim(problem, number), "0\n")
        assert cnf.clauses == derive(Claim(problem, number))[1].cnf.clauses
