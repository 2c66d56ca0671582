"""What the kernels need of numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

# Kernels neither allocate nor raise, so their machine code runs without numba's runtime.
OPTIONS = {"error_model": "numpy", "fastmath": True}


def kernel(function: F, **options: bool) -> F:
    return cast(F, njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS | options)(function))


def exact_kernel(function: F) -> F:
    """One whose floating-point sums are neither reordered nor fused."""
    return kernel(function, fastmath=False)


def _popcount(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


def _lowest(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.cttz(
        args[0], context.get_constant(types.boolean, False)
    )


popcount: Callable[[int], int] = intrinsic(_popcount)
lowest: Callable[[int], int] = intrinsic(_lowest)  # the index of the lowest set bit
