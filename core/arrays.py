"""The arrays that the engine passes around, and how a caller's numbers become one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segfold.core.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def as_numbers(values: ArrayLike, name: str, dimensions: int = 1) -> Floats:
    """A contiguous array, with NaN for None and for what a masked array hides."""
    try:
        numbers = np.ma.filled(np.asanyarray(values, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` must be numbers: {error}.", field=name) from error
    if numbers.ndim != dimensions:
        shape = "a flat list" if dimensions == 1 else "a table"
        raise InputError(f"`{name}` must be {shape} of numbers.", field=name)
    return np.ascontiguousarray(numbers)
