"""Whether the larger p-values were left out of a list, which would make its q-values too small."""

import numpy as np

from segfold.core.arrays import Floats
from segfold.core.errors import InputError
from segfold.core.pi0.distribution import NEARLY_ONE
from segfold.core.pi0.ranking import blocks

_CLOSE_TO_ONE = 0.985
# A handful of tests may well all be significant, and have no tail to judge by.
_FEWEST_JUDGED = 20
_TAIL = 50
_SIGNIFICANT = 0.05


def refuse_truncated(p_values: Floats) -> None:
    """Raise if the p-values, in any order, end at a cliff short of 1. Those of strong signals thin out instead."""
    pieces = (p_values[block] for block in blocks(p_values.size))
    if any(((piece >= _CLOSE_TO_ONE) & (piece < NEARLY_ONE)).any() for piece in pieces):
        return
    values = np.sort(p_values[~np.isnan(p_values)])
    if not (cutoff := early_end(values)):
        return
    positive = values[(values > 0) & (values <= cutoff)]
    if positive.size >= _FEWEST_JUDGED and _leaves_a_gap(positive) and not _thins_out(positive):
        raise InputError(
            f"The p-values stop abruptly at {cutoff:.3g}, so the list looks truncated and its q-values would be "
            f"too small. Give every test's p-value, or the number of tests made as `n_tests` ({values.size} if none "
            "was left out).",
            field="n_tests",
        )


def early_end(sorted_values: Floats) -> float | None:
    """Where the p-values stop, if that is further from 1 than a flat stretch of nulls would leave them."""
    n_below_one = int(sorted_values.searchsorted(NEARLY_ONE))
    # A few stray ones do not make a list whole.
    if n_below_one > 0.95 * sorted_values.size and sorted_values[n_below_one - 1] <= 0.75:
        return float(sorted_values[n_below_one - 1])
    largest = float(sorted_values[-1])
    density = (sorted_values.size - sorted_values.searchsorted(largest - 0.2)) / 0.2
    return largest if largest < _CLOSE_TO_ONE and density * (1 - largest) > 12 else None


def _leaves_a_gap(sorted_values: Floats) -> bool:
    """Whether the ten largest values are too bunched to be uniform up to 1. Ties count once: a grid has gaps anyway."""
    largest = np.unique(sorted_values)[-11:]
    return bool(((largest[-1] - largest[0]) / (1 - largest[0])) ** (largest.size - 1) < 1e-5)


def _thins_out(sorted_values: Floats) -> bool:
    """Whether the largest values are likelier as a tail than as a cliff.

    In an exponential tail the i-th gap from the end has a mean in proportion to 1/i. At a cliff all gaps are alike.
    """
    tail = sorted_values[-min(_TAIL, sorted_values.size // 2) - 1 :]
    # A list of significant tests alone is most likely filtered, and with few nulls its cliff shows only in logarithms.
    gaps = np.diff(np.log(tail) if tail[-1] <= _SIGNIFICANT else tail)[::-1]
    places = np.arange(1, gaps.size + 1)
    return bool(gaps @ places < gaps.sum() * np.exp(np.log(places).mean()))
