"""Loads the kernels' machine code, compiling it the first time.

Importing numba takes longer than most fills, so what it compiles is kept as an object file, which llvmlite
alone loads in a twentieth of a second.
"""

import ctypes
import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from xwsat import files
from xwsat.errors import InputError

Entry = Callable[[int, int, int, int], int]  # the address of a Memory, an operation and two arguments

_HERE = Path(__file__).parent
_SYMBOL = "xwsat_kernels"
_DIGEST_BYTES = 32


@cache
def entry() -> Entry:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor = {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}
    machine = llvm.Target.from_default_triple().create_target_machine(**processor, opt=3, jit=True)
    key = hashlib.sha256(f"{llvmlite.__version__} {machine.triple} {processor}".encode())
    for source in sorted([_HERE / "memory.py", Path(__file__), *(_HERE / "kernels").glob("*.py")]):
        key.update(source.read_bytes())
    name = f"kernels-{key.hexdigest()[:16]}"
    code = _cached(f"{name}.o", lambda: _compile(machine, _drafts(name)))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * 3)
    function = prototype(engine.get_function_address(_SYMBOL))
    vars(function)["engine"] = engine  # which owns the code
    return function


@contextmanager
def _alone() -> Iterator[None]:
    """One process compiles while the others wait, since each compiler would take 200 MB."""
    folder = os.open(_HERE, os.O_RDONLY)
    try:
        with suppress(OSError):  # NFS cannot lock a folder
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def _drafts(name: str) -> Path:
    """A folder that numba can write to, without which it refuses to compile."""
    if folder := files.cache_folder():
        with suppress(OSError):
            (folder / name).mkdir(parents=True, exist_ok=True)
            if os.access(folder / name, os.W_OK):
                return folder / name
    import tempfile

    return Path(tempfile.mkdtemp())


def _compile(machine: Any, drafts: Path) -> bytes:
    """Each kernel is kept in `drafts` as it is done, so that runs with a short time limit get there too."""
    import numba

    numba.config.CACHE_DIR = str(drafts)
    from xwsat.search.split.kernels.entry import compile_kernels

    assembly, name = compile_kernels()
    module = llvm.parse_assembly(assembly)
    module.get_function(name).name = _SYMBOL
    # With one way in, LLVM can drop the unused arguments, and numba's paths for reporting exceptions.
    for function in module.functions:
        if not function.is_declaration and function.name != _SYMBOL:
            function.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.loop_unrolling = False  # the loops are too short to gain
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    code = bytes(machine.emit_object(module))
    shutil.rmtree(drafts, ignore_errors=True)
    return code


def _cached(name: str, make: Callable[[], bytes]) -> bytes:
    """Kept beside the byte code, or else in the user's cache. A damaged file only costs time."""
    paths = [folder / name for folder in (_HERE / "__pycache__", files.cache_folder()) if folder]
    if code := _stored(paths):
        return code
    with _alone():
        if code := _stored(paths):
            return code
        code = make()
        for path in paths:
            with suppress(OSError, InputError):
                path.parent.mkdir(parents=True, exist_ok=True)
                files.write_bytes(path, hashlib.sha256(code).digest() + code)
                break
    return code


def _stored(paths: list[Path]) -> bytes | None:
    for path in paths:
        with suppress(OSError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
                return stored[_DIGEST_BYTES:]
    return None
