import csv
import io
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import xwsat
from xwsat.bench.invocation import Invocation, Limits, execute

RING = {"ring.txt": "...\n.#.\n...\n", "words.txt": "cat;40\ncow;60\nwed;50\ntad;70\nzoo;10\nemu;0\n"}
ON_RING = ("compare", "ring.txt", "--words", "words.txt", "--jobs", "1", "--timeout", "600")
RIGHT = "echo COW; echo 'A#E'; echo TAD"
PYTHON = [sys.executable, "-IS", "-c"]


def shell(script):
    return "--command", f"sh -c {shlex.quote(script)} sh {{grid}} {{words}}"


def runs(result):
    return {run["entrant"]: run for run in json.loads(result.stdout)["runs"]}


def until(condition):
    while not condition():
        time.sleep(0.02)


def test_xwsats_entrants_run_as_commands_and_every_report_is_written(run):
    mine = {"mine.toml": 'tables = "prefix"\n'}
    entrants = ("--backend", "auto", "--encoding", "mine.toml", "--solver", "glucose4", "--mode", "letters")
    outputs = ("-o", "r.html", "-o", "r.csv", "-o", "r.png", "--results", "r.jsonl")
    result = run(*ON_RING, *entrants, *outputs, "--clock", "cpu", "--json", files=RING | mine)
    assert result.exit_code == 0
    found = runs(result)
    assert list(found) == ["auto", "mine+glucose4", "reference-letters"]
    for each in found.values():
        assert (each["status"], each["mean_score"], each["words"]) == ("filled", 55, 5)
        assert each["cpu_seconds"] > 0 and each["peak_mb"] > 10
        assert each["versions"]["xwsat"] == xwsat.__version__
    assert found["mine+glucose4"]["stats"]["clauses"] > 0
    assert found["auto"]["propagated"] == 0.6  # each slot keeps two of its five words
    assert found["reference-letters"]["depths"][0][1] == 1
    assert Path("r.html").read_text().count("<img") == 5
    assert Path("r.png").read_bytes().startswith(b"\x89PNG")
    assert len(list(csv.DictReader(io.StringIO(Path("r.csv").read_text())))) == 3
    assert "mine+glucose4" in run("compare", "r.jsonl").stdout


@pytest.mark.usefixtures("no_warm_up")
def test_a_problem_file_keeps_its_rules_and_its_known_count_is_checked(run):
    problem = 'version = 1\ngrid = ["..", "##", ".."]\nwords = ["at", "ox"]\n'
    problem += "[rules]\nallow_repeats = true\n[answer]\ncount = 2\n"
    options = ("--task", "count", "--backend", "auto", *shell("echo 2"), "--timeout", "600", "--json")
    result = run("compare", "p.toml", *options, files={"p.toml": problem})
    assert result.exit_code == 1
    assert "4 fills, by auto; 2 fills, by the known answer" in result.stderr
    assert runs(result)["sh"]["status"] == "refused"


@pytest.mark.parametrize(
    ("script", "status", "code"),
    [
        (f"echo thinking; {RIGHT}", "filled", 0),
        ("echo COW; echo 'A#E'; echo TAB", "wrong", 1),
        ("echo CAT; echo 'A#A'; echo TAD", "wrong", 1),
        ("echo COW; echo 'A#.'; echo TAD", "wrong", 1),
        ("echo no fill, sorry", "wrong", 1),
        ("exit 20", "unfillable", 0),
        ("exit 3", "unknown", 0),
        ("exit 2", "refused", 0),
        ("kill -SEGV $$", "error", 0),
        ("true", "error", 0),
    ],
)
def test_what_a_command_claims_is_judged(run, script, status, code):
    result = run(*ON_RING, *shell(script), "--json", files=RING)
    assert (runs(result)["sh"]["status"], result.exit_code) == (status, code)


def test_a_command_gets_only_the_usable_words_and_is_held_to_them(run, tmp_path):
    result = run(*ON_RING, "--min-score", "50", *shell(f"cp $2 {tmp_path}/seen; {RIGHT}"), files=RING)
    assert Path("seen").read_text() == "COW;60\nTAD;70\nWED;50\n"
    assert result.exit_code == 1 and "DISAGREEMENT" in result.stderr and "CAT" in result.stderr


def test_a_suite_runs_each_seed_resumes_and_reports_a_disagreement(run, tmp_path):
    suite = """
        version = 1
        seeds = [1, 2]
        timeout = 600
        [[instances]]
        grids = "r*.txt"
        words = "words.txt"
        family = "=<b>"
        [[entrants]]
        name = "$yes_<script>$"
        command = "sh {here}/yes.sh {grid} {words} {seed}"
        [[entrants]]
        name = "@no"
        command = "sh -c 'exit 20' {grid} {words}"
    """
    inputs = RING | {"s.toml": suite, "yes.sh": f"echo $3 >> {tmp_path}/log; {RIGHT}"}
    command = ("compare", "s.toml", "--jobs", "1", "--results", "r.jsonl")
    result = run(*command, "-o", "r.csv", "-o", "r.html", files=inputs)
    assert result.exit_code == 1
    assert "filled, by $yes_<script>$; unfillable, by @no" in result.stderr
    rows = list(csv.DictReader(io.StringIO(Path("r.csv").read_text())))
    assert (rows[2]["instance"], rows[2]["entrant"]) == ("'=<b>/ring", "'@no")
    assert "<script>" not in Path("r.html").read_text() and "<b>" not in Path("r.html").read_text()

    first, second, _ = Path("r.jsonl").read_text().splitlines(keepends=True)
    Path("r.jsonl").write_text(first + second[:40])
    assert "1 of the 3 runs" in run(*command).stderr
    assert Path("log").read_text().split() == ["1", "2", "2"]
    assert len([json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]) == 3
    assert "3 of the 3 runs" in run(*command).stderr
    assert "1 of the 3 runs" in run(*command, files={"yes.sh": RIGHT}).stderr
    assert "0 of the 3 runs" in run(*command, files={"words.txt": RING["words.txt"] + "ape\n"}).stderr
    assert "0 of the 3 runs" in run(*command, "--timeout", "700").stderr
    assert "700 wall seconds" in run("compare", "r.jsonl").stdout


@pytest.mark.parametrize("content", ["my notes", '{"a": 1}\n', '{"version": 2}\n', '{"version": 1}\n'])
def test_a_file_that_holds_something_else_is_not_appended_to(run, content):
    result = run(*ON_RING, *shell(RIGHT), "--results", "r.jsonl", files=RING | {"r.jsonl": content})
    assert result.exit_code == 2 and "r.jsonl:1" in result.stderr
    assert Path("r.jsonl").read_text() == content


@pytest.mark.parametrize("edit", [{"timeout": 10**400}, {"values": [[]]}, {"depths": [[]]}])
def test_a_result_that_cannot_be_shown_is_refused(run, edit):
    line = Path(__file__).with_name("version-1.jsonl").read_text().splitlines()[0]
    result = run("compare", "r.jsonl", files={"r.jsonl": json.dumps(json.loads(line) | edit)})
    assert result.exit_code == 2
    assert "r.jsonl:1" in result.stderr
    assert next(iter(edit)) in result.stderr


@pytest.mark.parametrize(
    ("head", "tail", "message"),
    [
        ("", "", "starts with version = 3"),
        ("version = 4", "", "has version 4"),
        ("version = 1\ntimout = 3", "", "did you mean timeout"),
        ("version = 1\ntimeout = 0", "", "a timeout is above 0"),
        ("version = 1\ntask = 'solve'", "", "unknown task"),
        ("version = 2", "optimum = 3", "an optimum needs best_by"),
        ("version = 2", "best_by = 'scrable'", "did you mean scrabble"),
        ("version = 2\ntask = 'best'", "best_by = 'theme'", "no theme words"),
        ("version = 1", "min-score = 3", "did you mean min_score"),
        ("version = 1", "[[instances]]\ngrids = 'x*'", "no file matches"),
        ("version = 1", "[[instances]]\ngrids = 'ring.txt'", "2 instances are called"),
        ("version = 1", "[[entrants]]\nencoding = 'wrods'", "did you mean words"),
        (
            "version = 1",
            "[[entrants]]\nencoding = 'cpsat'\nsolver = 'glucose4'",
            "s.toml: the solver glucose4",
        ),
        ("version = 1", "[[entrants]]\n[[entrants]]", "2 entrants are called auto"),
        ("version = 1", "[[entrants]]\npeer = 'qxw'\njobs = 2", "takes no jobs"),
        ("version = 1", "[[entrants]]\ncommand = 'sh {grid}'", "needs {grid} and {words}"),
        ("version = 1", "[[entrants]]\ncommand = 'sh {gird}'", "has no {gird}"),
        ("version = 1", "[[entrants]]\ncommand = './absent {problem}'", "is not on the PATH"),
    ],
)
def test_a_bad_suite_is_refused(run, head, tail, message):
    suite = f"{head}\n[[instances]]\ngrids = 'ring.txt'\nwords = 'words.txt'\n{tail}"
    result = run("compare", "s.toml", files=RING | {"s.toml": suite})
    assert result.exit_code == 2 and message in result.stderr


def test_an_output_that_cannot_be_written_is_refused_first(run, tmp_path):
    for path in ("r.doc", "absent/r.csv"):
        assert run(*ON_RING, *shell(f"touch {tmp_path}/ran"), "-o", path, files=RING).exit_code == 2
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("code", "limits", "stopped"),
    [
        ("import time; time.sleep(99)", Limits(0.2), "time"),
        ("import os\nos.fork() and os.wait()\nwhile True: pass", Limits(0.3, "cpu"), "time"),
        (
            "import os, time; os.fork(); a = b'x' * (60 << 20); time.sleep(99)",
            Limits(60, "wall", 100),
            "memory",
        ),
        ("import time; time.sleep(2)", Limits(1.5, "cpu"), None),
    ],
)
def test_limits_cover_every_process_of_a_run(code, limits, stopped):
    ran = execute(Invocation([*PYTHON, code], {}), limits, lambda: False)
    assert ran.stopped == stopped
    assert (ran.cpu_seconds > limits.timeout) == (limits.clock == "cpu" and stopped == "time")


def test_a_runs_peak_memory_is_its_own():
    ballast = b"x" * (150 << 20)
    small = execute(Invocation(["true"], {}), Limits(60), lambda: False)
    large = execute(Invocation([*PYTHON, "b'x' * (100 << 20)"], {}), Limits(60), lambda: False)
    assert small.peak_mb < 100 < large.peak_mb < len(ballast) >> 20


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_compare(tmp_path, ending):
    for name, text in RING.items():
        (tmp_path / name).write_text(text)
    mark = tmp_path / "pid"
    script = f"setsid sleep 300 & echo $! > {mark}.new; mv {mark}.new {mark}; wait"
    command = [sys.executable, "-m", "xwsat", *ON_RING, "--timeout", "300", *shell(script)]
    environment = os.environ | {"PYTHONPATH": str(Path(xwsat.__file__).parents[1]), "TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        until(mark.exists)
        process.send_signal(ending)
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    until(lambda: not psutil.pid_exists(int(mark.read_text())))


@pytest.mark.usefixtures("no_warm_up")
def test_runs_go_to_a_cluster(run):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
    ) as cluster:
        options = ("--scheduler", cluster.scheduler_address, "--backend", "auto", "--clock", "cpu", "--json")
        result = run(*ON_RING, *shell(RIGHT), *options, files=RING)
        assert cluster.scheduler.n_tasks == 2
    assert [each["status"] for each in runs(result).values()] == ["filled", "filled"]


def test_a_count_is_not_decided_by_json_that_has_none(run):
    uncounted = shell("""printf '\\173"status": "filled"}'""")
    result = run(*ON_RING, "--task", "count", *uncounted, "--json", files=RING)
    assert (runs(result)["sh"]["status"], runs(result)["sh"]["note"]) == ("error", "its JSON has no count")
