"""Loads the kernels' machine code, and has it compiled the first time.

Importing numba takes longer than most fills, so what it compiles is kept, and later runs only link it.
A process of its own compiles it, and goes on if the search that started it ends first.
"""

import fcntl
import hashlib
import marshal
import mmap
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from xwsat import files
from xwsat.errors import InputError, WarningKind, warn
from xwsat.search.kernels import linking
from xwsat.search.kernels.interface import Kernels
from xwsat.search.kernels.linking import MachineCode

if TYPE_CHECKING:
    from subprocess import Popen

_HERE = Path(__file__).parent
_DIGEST_BYTES = 32
_NICENESS = 5

_kernels: Kernels | None = None
_compilers: dict[int, "Popen[bytes]"] = {}  # by the process that started it, since a fork must leave it alone
_broken = mmap.mmap(-1, 1)  # shared with forked workers, so that one of them warns for all


def broken() -> bool:
    """Whether the kernels have been found impossible to compile or load."""
    return bool(_broken[0])


def ready(*, needed: bool = False) -> Kernels | None:
    """The kernels, if they are compiled. Else, if they are `needed` and nobody is at it, that is started."""
    return _get(needed, wait=False)


def awaited() -> Kernels | None:
    """The kernels, however long they take to compile. None if they are broken."""
    return _get(needed=True, wait=True)


def _get(needed: bool, wait: bool) -> Kernels | None:
    global _kernels
    if _kernels or broken():
        return _kernels
    try:
        code = _machine_code(needed, wait)
        _kernels = linking.linked(code) if code else None
    except Exception as error:  # whatever a missing or mismatched LLVM may raise
        _give_up(error)
    return _kernels


def _machine_code(needed: bool, wait: bool) -> MachineCode | None:
    """What is stored, or else what this process's compiler has made."""
    code = _stored()
    pid = os.getpid()
    lacks_compiler = needed and not code and pid not in _compilers
    # A process can wait only for a compiler that it started. If another is at work, the new one waits for
    # the lock, and then gives what the other has stored.
    if lacks_compiler and (wait or not _being_compiled()):
        _compilers[pid] = _start_compiler()
    if pid not in _compilers:
        return code
    if not wait and not _has_output(_compilers[pid]):
        return code
    sealed, errors = _compilers.pop(pid).communicate()
    code = code or _unsealed(sealed)
    if not code:
        raise RuntimeError(errors.decode(errors="replace") or "the compiler was killed")
    return code


def _has_output(compiler: "Popen[bytes]") -> bool:
    assert compiler.stdout
    readable, _, _ = select.select([compiler.stdout], [], [], 0)
    return bool(readable)


def _give_up(error: Exception) -> None:
    if not broken():
        _broken[0] = 1
        cause = str(error).strip().rpartition("\n")[2]
        warn(
            f"the compiled kernels cannot be used, so hard grids will be slower: {cause}",
            WarningKind.DEGRADED,
        )


def prepare() -> None:
    """Has them compiled for later runs, unless the result could not be kept."""
    if ready() or broken():
        return
    if any(map(_can_be_written, _paths())):
        ready(needed=True)


def _can_be_written(path: Path) -> bool:
    nearest_folder = next(folder for folder in path.parents if folder.exists())
    return os.access(nearest_folder, os.W_OK)


def _being_compiled() -> bool:
    with _alone(fcntl.LOCK_NB) as locked:
        return not locked


def _start_compiler() -> "Popen[bytes]":
    from subprocess import DEVNULL, PIPE, Popen

    start = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _compile_once; _compile_once()"
    command = [sys.executable, "-W", "ignore", "-c", start, *sys.path]
    return Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, process_group=0)


@cache
def _name() -> str:
    """It changes with the processor, with LLVM and with the kernels' source."""
    import llvmlite

    key = hashlib.sha256(f"{llvmlite.__version__} {sys.platform} {linking.processor_features()}".encode())
    for source in sorted(_HERE.glob("*.py")):
        key.update(source.read_bytes())
    return f"kernels-{key.hexdigest()[:16]}"


def _paths() -> list[Path]:
    """The code is kept beside the byte code, or else in the user's cache."""
    folders = (_HERE / "__pycache__", files.cache_folder())
    return [folder / f"{_name()}.bin" for folder in folders if folder]


def _stored() -> MachineCode | None:
    for path in _paths():
        with suppress(OSError):
            if code := _unsealed(path.read_bytes()):
                return code
    return None


def _sealed(code: MachineCode) -> bytes:
    data = marshal.dumps(tuple(code))
    return hashlib.sha256(data).digest() + data


def _unsealed(sealed: bytes) -> MachineCode | None:
    """None if it is damaged, which only costs time."""
    data = sealed[_DIGEST_BYTES:]
    if hashlib.sha256(data).digest() != sealed[:_DIGEST_BYTES]:
        return None
    return MachineCode(*marshal.loads(data))


def _compile_once() -> None:
    """The compiler's process. It also writes the code to stdout, for a machine with nowhere to keep it."""
    os.nice(_NICENESS)
    with _alone():
        code = _stored()
        if not code:
            from xwsat.search.kernels.exports import optimised_module

            code = linking.emitted(optimised_module(linking.target_machine(jit=True)))
            _store(code)
    sys.stdout.buffer.write(_sealed(code))


def _store(code: MachineCode) -> None:
    """In the first place that takes it."""
    for path in _paths():
        with suppress(OSError, InputError):
            path.parent.mkdir(parents=True, exist_ok=True)
            files.write_bytes(path, _sealed(code))
            return


@contextmanager
def _alone(flags: int = 0) -> Iterator[bool]:
    """Holds the lock that lets one process compile at a time, since each compiler would take 200 MB.

    It gives False if another process has the lock, and the flags say not to wait.
    """
    folder = os.open(_HERE, os.O_RDONLY)
    locked = True
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | flags)
        except OSError as error:  # NFS cannot lock a folder, so there each process goes ahead
            locked = not isinstance(error, BlockingIOError)
        yield locked
    finally:
        os.close(folder)
