"""The arrays that the engine passes around, and how a caller's numbers become one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segfold.core.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# The engine cubes precisions, which for larger values would underflow.
LARGEST_NUMBER = 1e30


def as_numbers(values: ArrayLike, name: str, dimensions: int | tuple[int, ...] = 1) -> Floats:
    """A contiguous array, with NaN for None and for what a masked array hides."""
    try:
        numbers = np.ma.filled(np.asanyarray(values, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` must be numbers: {error}.", field=name) from error
    if numbers.ndim not in np.atleast_1d(dimensions):
        shape = "a table" if dimensions == 2 else "a flat list"
        raise InputError(f"`{name}` must be {shape} of numbers.", field=name)
    return np.ascontiguousarray(numbers)
