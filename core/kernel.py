"""The numba defaults, in one place."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = sorted(Path(__file__).parent.rglob("*.py"))
_ENGINE_DIGEST = hashlib.sha256(b"\0".join(path.read_bytes() for path in _SOURCES)).hexdigest()


class _EngineCache(FunctionCache):  # type: ignore[misc]
    """numba's own cache looks only at the kernel's file, and would keep code from an edited subroutine or constant."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = IndexDataCacheFile(self.cache_path, self._impl.filename_base, _ENGINE_DIGEST)


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk.

    Jobs run in threads, so kernels release the GIL; none is `parallel`, because numba's fallback threading layer
    is not thread-safe. There is no fast-math, so results do not depend on the processor's vector width.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    # numba refuses if neither the installation nor the home folder is writable. Each process then compiles.
    with suppress(RuntimeError):
        compiled._cache = _EngineCache(function)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile into the kernels that call it. That is quicker without an entry point and a cache of its own."""
    return cast(Function, register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function))
