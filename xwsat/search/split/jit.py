"""What the kernels need of numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compiled once and cached on disk. Kernels allocate nothing, so they need no reference counts."""
    return cast(F, njit(cache=True, _nrt=False, error_model="numpy", fastmath=True)(function))


def inline(function: F) -> F:
    return cast(F, njit(inline="always", _nrt=False)(function))


def _popcount(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


def _lowest(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.cttz(
        args[0], context.get_constant(types.boolean, False)
    )


popcount: Callable[[int], int] = intrinsic(_popcount)
lowest: Callable[[int], int] = intrinsic(_lowest)  # the index of the lowest set bit
unsigned: Callable[[int], int] = types.uint64  # an index of this type skips the test for a negative one
