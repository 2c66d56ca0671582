"""One timed run, in a folder of its own. It holds all its files, so any machine can take it."""

import hashlib
import json
import math
import os
import platform
import shutil
import subprocess
import sys
import threading
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import metadata
from operator import itemgetter
from pathlib import Path
from typing import Any

from xwsat import __version__, files
from xwsat.bench.install import Install, user_python_path
from xwsat.errors import InputError
from xwsat.solvers.clock import CLOCK_VARIABLE

CLOCKS = ("wall", "cpu")
WORDS = "words.dict"
MAX_SECONDS = 1e7
_TAIL_BYTES = 1 << 20
_POLL_SECONDS = 0.2
_VERSION_SECONDS = 20.0

_warmed: set[tuple[Install | None, bytes]] = set()
_told_versions: dict[tuple[Install | None, str], str] = {}
_warming = threading.Lock()


@dataclass(frozen=True)
class Limits:
    timeout: float = 10.0
    clock: str = "wall"  # which time the limit and the tables go by
    megabytes: float = 4096.0

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= MAX_SECONDS:
            raise InputError(f"a timeout is above 0, and at most {MAX_SECONDS:,.0f} seconds")
        if not 0 < self.megabytes < math.inf:
            raise InputError("a memory limit is a number of megabytes above 0")
        if self.clock not in CLOCKS:
            raise InputError(f"the clock is wall or cpu, not {self.clock!r}")


@dataclass(frozen=True)
class Invocation:
    """A command, and the files that it reads."""

    command: Sequence[str]  # with an `install`, the arguments of its Python
    files: Mapping[str, bytes]
    install: Install | None = None
    solver: str | None = None  # an outside solver that it calls
    warm: str | None = None  # the list or problem file that xwsat reads once before it is timed
    anytime: bool = False  # it is interrupted at the time limit, and may still answer


@dataclass(frozen=True, kw_only=True)
class Execution:
    code: int = -1
    stdout: str = ""
    stderr: str = ""
    stopped: str | None = None  # the limit that ended it: time, memory or output
    interrupted: bool = False
    # Of an anytime invocation: each line of stderr, and when it was there.
    log: Sequence[tuple[float, str]] = ()
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_mb: float = 0.0
    versions: Mapping[str, str] = field(default_factory=dict)


def execute(invocation: Invocation, limits: Limits, cancelled: Callable[[], bool]) -> Execution:
    with files.scratch_folder("compare") as folder:
        for file, data in invocation.files.items():
            (folder / file).write_bytes(data)
        if invocation.warm:
            _warm(invocation, folder, cancelled)
        ran = _monitored(invocation, folder, limits, cancelled)
        return replace(ran, versions=_versions(invocation, folder, cancelled))


def _warm(invocation: Invocation, folder: Path, cancelled: Callable[[], bool]) -> None:
    assert invocation.warm
    contents = hashlib.sha256(invocation.warm.encode() + invocation.files.get(WORDS, b"")).digest()
    with _warming:
        if (invocation.install, contents) not in _warmed:
            warming = Invocation(["-m", "xwsat.bench.warm", invocation.warm], {}, invocation.install)
            if _monitored(warming, folder, Limits(MAX_SECONDS), cancelled).code == 0:
                _warmed.add((invocation.install, contents))


def _monitored(
    invocation: Invocation, folder: Path, limits: Limits, cancelled: Callable[[], bool]
) -> Execution:
    command = [invocation.install.python, *invocation.command] if invocation.install else invocation.command
    order = {"command": command, "anytime": invocation.anytime, **vars(limits)}
    outputs = [folder / "stdout", folder / "stderr"]
    for path in outputs:
        path.write_bytes(b"")
    with subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("monitor.py")), json.dumps(order)],
        cwd=folder,
        env=_environment(invocation, folder, limits),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        text=True,
    ) as monitor:
        assert monitor.stdin and monitor.stdout
        while monitor.returncode is None:
            if cancelled():
                monitor.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                monitor.wait(_POLL_SECONDS)
        report = monitor.stdout.read()
    if monitor.returncode:
        return Execution(stderr=report)
    measured: dict[str, Any] = json.loads(report)
    if invocation.anytime:
        measured["log"] = list(_log(outputs[1], json.loads((folder / "marks").read_text())))
    return Execution(stdout=_tail(outputs[0]), stderr=_tail(outputs[1]), **measured)


def _log(path: Path, marks: list[tuple[int, float]]) -> Iterator[tuple[float, str]]:
    """`marks` are sizes of the file, rising, each with the time at which it was first seen."""
    with path.open("rb") as file:
        file.seek(max(0, marks[-1][0] - _TAIL_BYTES))
        while line := file.readline():
            yield marks[bisect_left(marks, file.tell(), key=itemgetter(0))][1], line.decode(errors="replace")


def _environment(invocation: Invocation, folder: Path, limits: Limits) -> dict[str, str]:
    python_path = (
        invocation.install.python_path if invocation.install else os.pathsep.join(user_python_path())
    )
    # A killed run leaves its temporary files in its folder.
    return os.environ | {"TMPDIR": str(folder), "PYTHONPATH": python_path, CLOCK_VARIABLE: limits.clock}


def _tail(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        return file.read().decode(errors="replace")


def _versions(invocation: Invocation, folder: Path, cancelled: Callable[[], bool]) -> dict[str, str]:
    def told(command: list[str], install: Install | None = None) -> str:
        """The first line that the program prints for --version. It is asked once."""
        key = install, program_digest(command[0])
        if key not in _told_versions:
            asking = Invocation([*command, "--version"], {}, install)
            ran = _monitored(asking, folder, Limits(_VERSION_SECONDS), cancelled)
            lines = ran.stdout.strip().splitlines() if ran.code == 0 else []
            _told_versions[key] = lines[0][:80] if lines else "of unknown version"
        return _told_versions[key]

    versions = {"system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"}
    if not invocation.install:
        versions["program_sha256"] = program_digest(invocation.command[0])
    elif invocation.install.folder:
        versions["install"] = told(["-m", "xwsat"], invocation.install)
    else:
        versions |= {"xwsat": __version__, "python": platform.python_version()}
        versions |= {name: metadata.version(name) for name in ("python-sat", "ortools", "numpy", "numba")}
    if invocation.solver:
        versions["solver"] = f"{Path(invocation.solver).name} {told([invocation.solver])}"
        versions["solver_sha256"] = program_digest(invocation.solver)
    return versions


def program_digest(program: str) -> str:
    """Tells one build of a program from another. Empty if it cannot be read."""
    with suppress(OSError), Path(shutil.which(program) or program).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""
