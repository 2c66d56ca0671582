"""Machine code for this processor, and its linking into functions that Python can call.

LLVM can link it on any machine, but to load LLVM takes a tenth of an easy fill's time and a third of its
memory. So on Linux, if there is a C compiler, the code is also linked once into a shared library.
"""

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import numpy as np

from xwsat import files
from xwsat.search.kernels.interface import NUMBERS_TAKEN, Kernels, symbol_of


class MachineCode(NamedTuple):
    object_file: bytes  # for LLVM to link
    library: bytes  # empty if none could be made


def processor_features() -> str:
    """They tell stored code apart, since what is compiled for one processor may not run on another."""
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="ascii", errors="replace") as lines:
        for line in lines:
            if line.startswith(("flags", "Features")):
                # Under an emulator such as Valgrind, the processor itself admits to less than Linux lists.
                return f"{line} {np.show_config(mode='dicts')['SIMD Extensions']}"
    import llvmlite.binding as llvm

    return str(llvm.get_host_cpu_features().flatten())


def target_machine(**options: Any) -> Any:
    """LLVM's description of this machine."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name = llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    return llvm.Target.from_default_triple().create_target_machine(name, features, opt=3, **options)


def emitted(module: Any) -> MachineCode:
    """The code of one of LLVM's modules."""
    library = _shared_library(module.clone()) if sys.platform == "linux" else b""
    return MachineCode(target_machine(jit=True).emit_object(module), library)


def _shared_library(module: Any) -> bytes:
    """Empty if there is no C compiler, or if it fails."""
    from subprocess import CalledProcessError, run

    with suppress(OSError, CalledProcessError), files.scratch_folder("kernels") as folder:
        machine = target_machine(reloc="pic", codemodel="small")
        (folder / "kernels.o").write_bytes(machine.emit_object(module))
        command = ["cc", "-shared", "-o", "kernels.so", "kernels.o", "-lm"]
        run(command, cwd=folder, capture_output=True, check=True)
        return (folder / "kernels.so").read_bytes()
    return b""


def linked(code: MachineCode) -> Kernels:
    if code.library:
        with suppress(OSError):  # a sandbox may have no /proc, or forbid it
            return _load_library(code.library)
    return _link_with_llvm(code.object_file)


def _load_library(library: bytes) -> Kernels:
    """From memory, so that what runs is what was checked against its digest."""
    # It is never closed: a later library with the same descriptor, and so path, would be taken for this one.
    descriptor = os.memfd_create("xwsat-kernels")
    with os.fdopen(descriptor, "wb", closefd=False) as file:
        file.write(library)
    loaded = ctypes.CDLL(f"/proc/self/fd/{descriptor}")
    return _functions(lambda symbol: (symbol, loaded), owner=loaded)


def _link_with_llvm(object_file: bytes) -> Kernels:
    import llvmlite.binding as llvm

    machine = target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    return _functions(engine.get_function_address, owner=engine)


def _functions(locate: Callable[[str], Any], owner: object) -> Kernels:
    """`locate` gives a symbol's address, or its name and library. The code lasts as long as its `owner`."""
    functions = {}
    for name, numbers in NUMBERS_TAKEN.items():
        prototype = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * numbers)
        functions[name] = prototype(locate(symbol_of(name)))
    return cast(Kernels, SimpleNamespace(**functions, owner=owner))
