"""The numba defaults, in one place."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk.

    Jobs run in threads, so kernels release the GIL; none is `parallel`, because numba's fallback threading layer
    is not thread-safe. There is no fast-math, so results do not depend on the processor's vector width.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    # numba refuses if neither the installation nor the home folder is writable. Each process then compiles.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile into the kernels that call it. That is quicker without an entry point and a cache of its own."""
    return cast(Function, register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function))
