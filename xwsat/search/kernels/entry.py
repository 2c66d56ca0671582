"""The one C function through which the kernels are called, and its compilation."""

from typing import Any, get_type_hints

from numba import cfunc, types

from xwsat.search.kernels import memory
from xwsat.search.kernels.consistency import propagate, restrict, undo
from xwsat.search.kernels.jit import OPTIONS
from xwsat.search.kernels.lookahead import advance, choose, decide, push, spare_rows
from xwsat.search.kernels.messages import send
from xwsat.search.kernels.ranking import update


def _entry(address: Any, lists: Any, operation: int, first: int, second: int) -> int:
    if operation < 0:  # so that a ranking's step has three arguments
        return update(lists[0], ~operation, first, second)
    m = address[0]
    if operation == memory.ADVANCE:
        return advance(m, first)
    if operation == memory.PROPAGATE:
        return propagate(m)
    if operation == memory.DECIDE:
        return decide(m, first)
    if operation == memory.CHOOSE:
        return choose(m)
    if operation == memory.SPARE:
        return spare_rows(m)
    if operation == memory.UNDO:
        undo(m, first)
    elif operation == memory.RESTRICT:
        restrict(m, first, second, -1)
    elif operation == memory.PUSH:
        push(m, first)
    elif operation == memory.SWEEP:
        for table in range(m.table_count):
            send(m, table)
    return 0


def _structure(cls: type) -> Any:
    members = []
    for hint in get_type_hints(cls, include_extras=True).values():
        if hint is int:
            members.append(types.int64)
        else:
            element = hint.__metadata__[0]
            target = getattr(types, element) if isinstance(element, str) else _structure(element)
            members.append(types.CPointer(target))
    return types.BaseTuple.from_types(members, cls)


def compile_kernels() -> tuple[str, str]:
    """The kernels as LLVM assembly, and the name of the entry point in it."""
    structures = (types.CPointer(_structure(each)) for each in (memory.Memory, memory.Lists))
    signature = types.int64(*structures, *[types.int64] * 3)
    compiled = cfunc(signature, **OPTIONS)(_entry)
    return compiled.inspect_llvm(), compiled.native_name
