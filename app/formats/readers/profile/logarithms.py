"""From the scale that values are on to log2 ratios."""

import math

import numpy as np

from segfold.app.models.options import Scale
from segfold.core.arrays import Flags, Floats
from segfold.core.errors import InputError

# What CNVkit gives a bin with no reads. It stands for log2(0), which may be a homozygous deletion.
NO_SIGNAL = -20.0
LOG2_FACTORS = {"log2": 1.0, "log10": math.log2(10), "ln": math.log2(math.e)}
NEUTRAL_LEVELS = {"ratio": 1.0, "copy_number": 2.0}
_MISSING_CODES = (-999, -9999)
_LARGEST_LOG_RATIO = 1e6


def to_log2(values: Floats, scale: Scale, invert: bool, notes: list[str]) -> Floats:
    """The result is finite or NaN."""
    if scale in NEUTRAL_LEVELS:
        values = _from_linear(values, scale, notes)
    elif np.fmin.reduce(values, axis=None) <= max(_MISSING_CODES):
        values = _replace(
            values, np.isin(values, _MISSING_CODES), np.nan, "were -999 or -9999, and count as missing", notes
        )
        # QDNAseq adds the smallest double to a ratio of 0.
        values = np.where((values >= -1075) & (values <= -1021), -np.inf, values)
    factor = LOG2_FACTORS.get(scale, 1.0) * (-1 if invert else 1)
    if factor != 1:
        with np.errstate(over="ignore"):
            values = values * factor
    if (
        np.fmin.reduce(values, axis=None) < -_LARGEST_LOG_RATIO
        or np.fmax.reduce(values, axis=None) > _LARGEST_LOG_RATIO
    ):
        values = _replace(
            values,
            values == -np.inf,
            NO_SIGNAL,
            f"have no signal, as in a homozygous deletion, and were set to log2 {NO_SIGNAL:g}",
            notes,
        )
        values = _replace(
            values,
            values == np.inf,
            np.nan,
            "are infinite, from a reference without signal, and count as missing",
            notes,
        )
        if (largest := np.fmax.reduce(np.abs(values), axis=None)) > _LARGEST_LOG_RATIO:
            raise InputError(
                f"A value of size {largest:g} is no log-ratio. Check `value_columns` and `scale`.", field="scale"
            )
    return values


def _from_linear(values: Floats, scale: Scale, notes: list[str]) -> Floats:
    if np.fmin.reduce(values, axis=None) < 0:
        values = _replace(
            values,
            np.isin(values, (-1, *_MISSING_CODES)),
            np.nan,
            "were -1, -999 or -9999, and count as missing",
            notes,
        )
        if np.count_nonzero(values < 0) > 0.1 * values.size:
            raise InputError(f"Many values are negative, which scale={scale} rules out. Check `scale`.", field="scale")
        values = np.maximum(values, 0)
    ratios = values / NEUTRAL_LEVELS[scale]
    with np.errstate(divide="ignore"):
        return np.log2(ratios, out=ratios)


def _replace(values: Floats, where: Flags, new: float, why: str, notes: list[str]) -> Floats:
    if not (count := np.count_nonzero(where)):
        return values
    notes.append(f"{count:,} values {why}.")
    return np.where(where, new, values)
