"""From what the caller gives to sorted values that a density can describe."""

import numpy as np
from numpy.typing import ArrayLike

from segfold.core.arrays import Floats, Integers, as_numbers
from segfold.core.errors import InputError


def finite_columns(**columns: ArrayLike) -> list[Floats]:
    numbers = [as_numbers(column, name) for name, column in columns.items()]
    for name, column in zip(columns, numbers, strict=True):
        if column.size != numbers[0].size or not np.isfinite(column).all():
            raise InputError(f"`{name}` must have a finite number for each point.", field=name)
    return numbers


def check_left_out(p: int, n: int) -> int:
    """Returns n, once p of n values can be left out."""
    if not 1 <= p < n:
        raise InputError(f"`p` must be at least 1, and less than the {n:,} values.", field="p")
    return n


def spread_ties(sorted_values: Floats, lower: float, upper: float) -> tuple[Floats, float]:
    """Spread equal values evenly over the step they were rounded to, and return that step, or 0 without ties.

    Cross-validation rewards a spike on every tie, and so would choose the narrowest bins or bandwidth on offer.
    """
    gaps = np.diff(sorted_values)
    # The same number may be reached by sums that round differently.
    is_step = gaps > 4 * np.spacing(np.abs(sorted_values[1:]))
    if is_step.all() or not is_step.any():
        return sorted_values, 0.0
    step = float(np.median(gaps[is_step]))
    firsts = np.flatnonzero(np.append(True, is_step))
    counts = np.diff(firsts, append=sorted_values.size)
    centres, reach = sorted_values[firsts], np.where(counts > 1, step / 2, 0.0)
    starts, ends = np.maximum(centres - reach, lower), np.minimum(centres + reach, upper)
    spread = np.arange(0.5, sorted_values.size) - np.repeat(firsts, counts)
    spread *= np.repeat((ends - starts) / counts, counts)
    spread += np.repeat(starts, counts)
    spread.sort(kind="stable")
    return spread, step


def level_repeats(counts: Integers) -> Integers:
    """The counts of sorted distinct values, without the repeats that rounding does not explain."""
    counts = counts // int(counts.min())
    if np.median(counts) == 1:
        return np.ones_like(counts)
    # Most values repeat, so the counts carry the density's shape. Only those above their neighbours' are cut.
    around = np.pad(counts, 1, mode="reflect")
    return np.asarray(np.minimum.reduce([around[:-2], counts, around[2:]]))
