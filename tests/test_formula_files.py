"""`encode`, an outside solver, and `decode`."""

import gzip
import json
import subprocess
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from google.protobuf import text_format
from hypothesis import given
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from tests.examples import examples
from tests.rule_strategies import rich_problems
from xwsat.encode.cnf import Cnf
from xwsat.encode.dimacs import clause_text, write_dimacs
from xwsat.encode.recipe import load_recipe, recipe_names
from xwsat.oracle.backtracker import fills
from xwsat.tasks.formulas.decode import decode_answer
from xwsat.tasks.formulas.export import write_formula

FILES = {
    "words.txt": "AB\nCD\nAC\nBD\nLONGER\n",
    "twice.txt": "AB\nBA\n",  # fills 2x2 only with repeats
    "scored.txt": "AB;50\nCD;50\nAC;50\nBD;50\nQE;60\nZE;90\nQZ;70\nEE;55\nAA;20\n",
}


def solve(path):
    """What a solver prints for the file, which it reads for itself."""
    if ".cnf" in path:
        return subprocess.run(["cadical", path], capture_output=True).stdout
    if path.endswith(".wcnf"):
        with RC2(WCNF(from_file=path)) as solver:
            return f"s OPTIMUM FOUND\nv {' '.join(map(str, solver.compute()))}\n"
    data, model, solver = Path(path).read_bytes(), cp_model.CpModel(), cp_model.CpSolver()
    binary = path.endswith(".pb")
    assert model.proto.parse_text_format(
        str(cp_model_pb2.CpModelProto.FromString(data)) if binary else data.decode()
    )
    solver.parameters.num_workers = 1
    solver.solve(model)
    return str(solver.response_proto)


def round_trip(run, path, *arguments):
    assert run("encode", *arguments, "-o", path, files=FILES).exit_code == 0
    return run("decode", path, "--json", stdin=solve(path))


@pytest.mark.parametrize("name", recipe_names())
def test_a_formula_is_the_whole_problem(run, name):
    path = "f.cnf" if load_recipe(name).backend == "sat" else "f.pbtxt"
    result = round_trip(run, path, "2x2", "words.txt", "--encoding", name, "--set", "1A=AC")
    assert (result.exit_code, json.loads(result.stdout)["grid"]) == (0, ["AC", "BD"])
    result = round_trip(run, path, "2x2", "twice.txt", "--encoding", name)
    assert result.exit_code == 20
    assert "has not checked" in json.loads(result.stdout)["reason"]


@examples(25)
@given(rich_problems())
def test_every_kind_of_grid_and_rule_comes_back(tmp_path_factory, problem):
    folder = tmp_path_factory.mktemp("formula")
    write_formula(problem, folder / "f.cnf")
    (folder / "answer").write_bytes(solve(str(folder / "f.cnf")))
    result = decode_answer(folder / "f.cnf", folder / "answer")
    assert result.fill.grid in fills(problem) if result.fill else next(fills(problem), None) is None


@pytest.mark.parametrize("path", ["f.wcnf", "f.pbtxt", "f.pb"])
@pytest.mark.parametrize("objective", ["--best", "--best-by=scrabble", "--best-by=min"])
def test_the_optimum_of_a_formula_is_the_best_fill(run, path, objective):
    result = round_trip(run, path, "2x2", "scored.txt", objective)
    assert {entry["word"] for entry in json.loads(result.stdout)["entries"]} == {"QE", "ZE", "QZ", "EE"}


def test_a_binary_response_is_read(run):
    run("encode", "2x2", "words.txt", "-o", "f.pb", files=FILES)
    response = text_format.Parse(solve("f.pb"), cp_model_pb2.CpSolverResponse()).SerializeToString()
    assert run("decode", "f.pb", "a.pb", files={"a.pb": response}).stdout in ("AB\nCD\n", "AC\nBD\n")


@pytest.mark.parametrize("extension", [".cnf", ".cnf.gz", ".pbtxt", ".pb.gz"])
def test_the_same_problem_gives_the_same_bytes(run, extension):
    for stem in ("a", "b"):
        run(
            "encode",
            "2x2",
            "words.txt",
            "--ban",
            "it's",
            "--allow-repeats",
            "-o",
            stem + extension,
            files=FILES,
        )
    data = Path("a" + extension).read_bytes()
    assert data == Path("b" + extension).read_bytes()
    if extension.endswith(".gz"):
        assert data[4:8] == bytes(4)  # the time
        data = gzip.decompress(data)
    assert b"command xwsat encode 2x2 words.txt --ban 'it'\"'\"'s' --allow-repeats\n" in data
    assert b"LONGER" not in data


def test_decode_needs_nothing_but_the_formula_and_the_answer(run):
    words = {"å\nlist.txt": "ÅB\nCD\nÅC\nBD\n"}
    run("encode", "2x2", *words, "--keep-letters", "Å", "--set", "1D=ÅC", "-o", "f.cnf.gz", files=words)
    Path(*words).unlink()
    Path("plain.cnf").write_bytes(gzip.decompress(Path("f.cnf.gz").read_bytes()))
    assert run("decode", "f.cnf.gz", "-", stdin=solve("plain.cnf")).stdout == "ÅB\nCD\n"


def test_an_answer_that_is_no_fill_is_not_shown(run):
    run("encode", "2x2", "twice.txt", "--allow-repeats", "-o", "loose.cnf", files=FILES)
    run("encode", "2x2", "twice.txt", "-o", "strict.cnf")
    for answer, fault in (
        (solve("loose.cnf"), "is not a solution of"),
        ("s SATISFIABLE\nv 1 0", "0 letters"),
    ):
        result = run("decode", "strict.cnf", stdin=answer)
        assert (result.exit_code, result.stdout) == (1, "")
        assert fault in result.stderr
    assert run("decode", "strict.cnf", stdin="s UNKNOWN").exit_code == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("c xwsat formula 1\n", "", "not a formula that `xwsat encode` wrote"),
        ("formula 1", "formula 2", "this xwsat reads"),
        ("c end\n", "", "cut short"),
        ("cell 1 1 A=", "cell 1 1 A=9999", "f.cnf:7: this line"),
        ("c end\n", "c variables 1\nc end\n", "this line of the header"),
        ("c end\n", "c backend cpsat\nc end\n", "this line of the header"),
        ("c variables ", "c variables 99999999999", "f.cnf:6: this line"),
        ("cell 1 1", "cell 9 1", "do not match"),
        ("problem version = 3", "problem version = 7", "f.cnf: the problem in its header"),
    ],
)
def test_a_damaged_header_is_refused(run, old, new, message):
    run("encode", "2x2", "words.txt", "-o", "f.cnf", files=FILES)
    damaged = Path("f.cnf").read_text().replace(old, new)
    result = run("decode", "f.cnf", files={"f.cnf": damaged}, stdin="s UNSATISFIABLE")
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o f.txt", "ends in one of"),
        ("-o f.wcnf", "needs an objective"),
        ("-o f.cnf --best", "cannot hold an objective"),
        ("-o f.cnf --backend cpsat", ".pbtxt"),
        ("-o f.pb --encoding prefix", ".cnf"),
        ("-o f.icnf --best", "cannot hold an objective"),
        ("-o f.mzn --encoding prefix", "is written to a .cnf"),
        ("-o f.cnf --cubes 5", "cubes go in an .icnf file"),
        ("-o missing/f.cnf", "cannot write"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(run, arguments, message):
    result = run("encode", "2x2", "words.txt", *arguments.split(), files=FILES)
    assert result.exit_code == 2
    assert message in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == sorted(FILES)


def test_dimacs_text():
    assert clause_text(np.array([1, -10, 0, 2**31 - 1, -909, 100, 0])) == b"1 -10 0\n2147483647 -909 100 0\n"
    cnf, file = Cnf(), BytesIO()
    a = cnf.new(3)
    cnf.imply(a[:1], a[1:])
    with cnf.guarded(2):
        cnf.imply_any(a[1:], a[:1], np.array([1]))
    write_dimacs(cnf, file, ["two\nlines"])
    assert file.getvalue() == b"c two\nc lines\np cnf 4 5\n1 0\n-2 3 0\n-2 4 0\n-3 -2 0\n-4 2 -2 0\n"
    list(cnf.stream())
    with pytest.raises(ValueError, match="drained"):
        write_dimacs(cnf, file)


@pytest.mark.parametrize("extension", ["cnf", "wcnf", "icnf", "opb", "mzn", "xml", "pbtxt"])
def test_a_formula_that_a_release_wrote_still_decodes(extension):
    stored = Path(__file__).with_name("formulas")
    result = decode_answer(stored / f"version-1.{extension}", stored / f"{extension}.answer")
    assert [entry.word for entry in result.fill.entries] == ["AB", "CD", "AC", "BD"]
