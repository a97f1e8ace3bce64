"""Functions whose modules load on first use. Importing numba, polars or matplotlib takes longer than `--help` may."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def lazy(name: str) -> Callable[..., Any]:
    """A stand-in for the function named as "module:function"."""
    return lambda *arguments, **keywords: resolve_name(name)(*arguments, **keywords)
