"""However a command ends (time, a signal, a lost worker, a closed stream), it does so soon, and cleanly."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

import xwsat.tasks.theme
from tests.test_best import loose_words
from xwsat import process
from xwsat.cli import deadline
from xwsat.errors import SolverError
from xwsat.watch import Watch

FILES = {
    "g.txt": "...\n.#.\n...",
    "w.txt": "CAT\nCOW\nWED\nTAD",
    "t.txt": "CAT",
}
FOREVER = 60  # a test that waits this long has failed


@pytest.fixture(autouse=True)
def _short_grace(monkeypatch):
    monkeypatch.setattr(deadline, "GRACE_SECONDS", 0.05)


@pytest.fixture
def start(tmp_path):
    """Starts the real program, in a folder that has FILES."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    started = []

    def popen(*args, shell="", **streams):
        started.append(
            subprocess.Popen(
                ["sh", "-c", f'exec "$@" {shell}', "sh", sys.executable, "-m", "xwsat", *map(str, args)],
                cwd=tmp_path,
                env=os.environ | {"PYTHONPATH": str(Path(xwsat.__file__).parents[1])},
                text=True,
                **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
            )
        )
        return started[-1]

    yield popen
    for each in started:
        each.kill()
        each.wait()


def stall(*_, **__):
    time.sleep(FOREVER)
    pytest.fail("the time limit did not end the wait")


@pytest.mark.parametrize(
    "command",
    [
        "fill never w.txt",
        "fill g.txt w.txt --ban-file never",
        "fill g.txt w.txt --best --theme never",
        "count g.txt w.txt --apart never",
        "explain never w.txt",
        "prove never w.txt -o out",
        "theme never w.txt",
        "theme t.txt w.txt --grid never",
        "design w.txt --theme never",
        "squares w.txt --ban-file never",
        "crosscheck never w.txt",
        "clue never",
        "answer never",
    ],
)
def test_the_limit_ends_a_wait_for_any_input(run, tmp_path, command):
    os.mkfifo(tmp_path / "never")
    result = run(*command.split(), "--timeout", 0.05, "--json", files=FILES)
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (3, "unknown")


def test_the_limit_ends_a_wait_on_stdin(start):
    waiting = start("fill", "-", "w.txt", "--timeout", 0.1, stdin=subprocess.PIPE)
    assert waiting.wait(FOREVER) == 3
    assert waiting.communicate()[0] == "unknown: undecided at the time limit\n"


@pytest.mark.parametrize(
    "command",
    ["fill g.txt", "fill --best g.txt", "count g.txt", "theme --grid g.txt t.txt", "prove -o out g.txt"],
)
def test_the_limit_ends_a_slow_compilation(run, monkeypatch, command):
    monkeypatch.setattr("xwsat.model.model.Model.add", stall)
    result = run(*command.split(), "w.txt", "--timeout", 0.2, files=FILES)
    assert (result.exit_code, result.stdout.startswith("unknown")) == (3, True)


def test_a_ring_that_is_dropped_comes_again(run, monkeypatch):
    def deaf(*_):
        with suppress(deadline.OutOfTime):
            stall()
        stall()

    monkeypatch.setattr("xwsat.cli.commands.count.count", deaf)
    assert run("count", "g.txt", "w.txt", "--timeout", 0.2, files=FILES).exit_code == 3


def test_the_limit_does_not_cut_a_result_short(run, monkeypatch, tmp_path):
    sync = os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: time.sleep(signal.getitimer(0)[0] + 0.01) or sync(file))
    result = run("fill", "g.txt", "w.txt", "--allow-dupes", "--timeout", 20, "-o", "out.txt", files=FILES)
    assert (result.exit_code, (tmp_path / "out.txt").read_text()) == (0, result.stdout)


def test_a_task_that_has_seen_the_limit_may_finish(run, monkeypatch):
    def count(problem, settings, watch):
        assert watch.within(5).expired
        time.sleep(2 * deadline.GRACE_SECONDS)
        return xwsat.Result(status="unknown", stats={"fills_so_far": 7})

    monkeypatch.setattr(deadline, "GRACE_SECONDS", 0.3)
    monkeypatch.setattr("xwsat.cli.commands.count.count", count)
    assert "at least 7" in run("count", "g.txt", "w.txt", "--timeout", 0, files=FILES).stdout


def test_the_limit_between_two_grids_keeps_the_best_fill(run, monkeypatch):
    first = xwsat.tasks.theme.finder_for

    def once(*args):
        monkeypatch.setattr(xwsat.tasks.theme, "finder_for", lambda *_: deadline.set_alarm(0) or stall())
        return first(*args)

    monkeypatch.setattr(xwsat.tasks.theme, "finder_for", once)
    files = FILES | {"h.txt": FILES["g.txt"], "t.txt": "CAT\nZOO"}
    result = run("theme", "t.txt", "w.txt", "--grid", "g.txt", "--grid", "h.txt", "--json", files=files)
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["theme"], printed["optimal"]) == (0, ["CAT"], False)


def terminate(running):
    running.terminate()
    running.terminate()  # as `timeout` does


def kill_workers(running):
    while running.poll() is None:
        for child in psutil.Process(running.pid).children():
            if "_compile_once" not in " ".join(child.cmdline()):
                child.kill()
                return


@pytest.mark.parametrize(
    ("command", "stop", "code"),
    [
        ("fill 7x7 loose.txt --best", terminate, 143),
        ("fill 7x7 loose.txt --best", kill_workers, 1),
        ("theme some.txt loose.txt --grid 7x7", terminate, 143),
        ("design loose.txt --size 7 --densest --ban-file long.txt", kill_workers, 1),
    ],
)
def test_a_stopped_optimisation_prints_and_writes_its_best(start, tmp_path, command, stop, code):
    words = dict(loose_words().items())
    short = {word[:size]: 50 for word in words for size in (3, 4, 5, 6)} if "design" in command else {}
    (tmp_path / "loose.txt").write_text("".join(f"{w};{score}\n" for w, score in (words | short).items()))
    (tmp_path / "some.txt").write_text("\n".join(list(words)[::20]))
    (tmp_path / "long.txt").write_text("\n".join(list(words)[20:]))
    running = start(*command.split(), "--jobs", 1, "--allow-dupes", "--json", "-o", "out.txt")
    assert any(" s  " in line for line in running.stderr)
    stop(running)
    out, err = running.communicate(timeout=FOREVER)
    assert (running.returncode, json.loads(out)["optimal"]) == (code, False)
    assert (tmp_path / "out.txt").read_text().split() == json.loads(out)["grid"]
    assert ("ended by SIGKILL" in err) == (stop is kill_workers)


@pytest.mark.parametrize("shell", [">&-", "<&- >&- 2>&-"])
def test_closed_streams_are_no_fault(start, tmp_path, shell):
    running = start("fill", "g.txt", "w.txt", "--allow-dupes", "-o", "out.txt", shell=shell)
    assert (running.communicate()[1], running.returncode) == ("", 0)
    assert "CAT" in (tmp_path / "out.txt").read_text() or "COW" in (tmp_path / "out.txt").read_text()


@pytest.mark.parametrize("command", ["fill g.txt w.txt --allow-dupes -o out.txt", "words match * w.txt"])
def test_a_broken_pipe_ends_a_command_quietly(start, tmp_path, command):
    reader, writer = os.pipe()
    os.close(reader)
    running = start(*command.split(), stdout=writer)
    os.close(writer)
    assert (running.communicate()[1], running.returncode) == ("", 1)
    assert (tmp_path / "out.txt").exists() == ("-o" in command)


def exit_code_of(script):
    yield subprocess.run(["sh", "-c", script], check=False).returncode


def test_a_host_may_ignore_sigchld():
    with deadline.handling(signal.SIGCHLD, signal.SIG_IGN):
        assert list(process.run(partial(exit_code_of, "exit 20"), Watch())) == [20]
        with pytest.raises(SolverError, match="ended without a result"):
            list(process.run(partial(os._exit, 1), Watch()))


def test_a_lost_worker_is_an_error_unless_the_watch_is_cancelled():
    lost = []
    with process.on_loss(lost.append):
        assert not list(process.run(partial(os._exit, 7), Watch(cancelled=lambda: bool(lost))))
        with pytest.raises(SolverError, match="code 7"):
            list(process.run(partial(os._exit, 7), Watch()))
