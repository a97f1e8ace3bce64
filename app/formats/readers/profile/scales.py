"""Which scale a profile's values are on, and from that scale to log2 ratios."""

import math
import re

import numpy as np

from segfold.app.formats.readers.profile.probes import Probes
from segfold.app.formats.readers.profile.vendors import VendorFormat
from segfold.app.formats.readers.table.cells import FEWEST_TO_JUDGE
from segfold.app.models.input_report import InputReport
from segfold.app.models.messages import listed, quoted
from segfold.app.models.options import Scale
from segfold.core.arrays import Flags, Floats
from segfold.core.errors import InputError
from segfold.core.genome.chromosomes import MOST_OF_A_GENOME

_CHOICES = "Say which with `scale`: log2, log10, ln, ratio or copy_number."
# What CNVkit gives a bin with no reads. It stands for log2(0), which may be a homozygous deletion.
_NO_SIGNAL = -20.0
_LOG2_FACTORS = {"log2": 1.0, "log10": math.log2(10), "ln": math.log2(math.e)}
_NEUTRAL_LEVELS = {"ratio": 1.0, "copy_number": 2.0}
_MISSING_CODES = (-999, -9999)
_LARGEST_LOG_RATIO = 1e6


def find_scale(probes: Probes, keys: list[str], vendor: VendorFormat, report: InputReport) -> Scale:
    """By the format, then by the columns' names, whose `keys` are given, and then by the values."""
    values, samples, notes = probes.values, report.samples, report.notes
    n_chromosomes = 1 + np.count_nonzero(np.diff(probes.places.chromosomes))
    if vendor.scale:
        return vendor.scale
    if len(vendor.scales_named) > 1:
        raise InputError(f"The header speaks of both log2 and log10 ratios. {_CHOICES}", field="scale")
    named = {_scale_named(key) for key in keys}
    if len(named - {None}) > 1:
        raise InputError(
            "The columns' names give different scales. Choose columns of one scale with `value_columns`.",
            field="value_columns",
        )
    name_says = named.pop() if len(named) == 1 else None
    # A genome's log-ratios straddle 0. Those of one region need not.
    is_genome = n_chromosomes >= MOST_OF_A_GENOME and values.shape[1] >= FEWEST_TO_JUDGE
    unlike_logarithms = is_genome and np.fmin.reduce(values, axis=None) > 0
    if name_says and name_says in _LOG2_FACTORS:
        if unlike_logarithms:
            notes.append(f"No value is negative, though the heading says {name_says}. If they are linear, set `scale`.")
        return name_says
    judged = values.shape[1] >= FEWEST_TO_JUDGE or name_says is not None or vendor.all_are_samples
    seen = [
        _scale_seen(row, name, name_says) if judged else "log2"
        for row, name in zip(probes.values_by_sample(len(samples)), samples, strict=True)
    ]
    scales = set(seen) - {None}
    if "log2" in scales and len(scales) > 1:
        linear = [name for name, each in zip(samples, seen, strict=True) if each not in (None, "log2")]
        raise InputError(
            f"Some columns look like log-ratios, but {listed(linear)} like linear values. "
            "Choose the samples with `value_columns`, or give their common scale with `scale`.",
            field="scale",
        )
    scale = _scale_seen(values, samples[0], name_says) if len(scales) > 1 else scales.pop() if scales else None
    if scale in _NEUTRAL_LEVELS and n_chromosomes == 1 and not (name_says or vendor.all_are_samples):
        raise InputError(
            "No value is negative, and all are on one chromosome: they may be linear, or the log-ratios of a gain. "
            + _CHOICES,
            field="scale",
        )
    if scale == "log2" and unlike_logarithms:
        raise InputError(
            f"The values look linear, since none is negative, but their median is {np.nanmedian(values):.3g}. "
            + _CHOICES,
            field="scale",
        )
    if scale in _NEUTRAL_LEVELS:
        neutral = _NEUTRAL_LEVELS[scale]
        notes.append(f"No value is negative, so they were read as `scale={scale}`, where {neutral:g} is neutral.")
        return scale
    notes.append("The file does not state its scale, so log2 ratios were assumed. `scale` overrides this.")
    return "log2"


def to_log2(values: Floats, scale: Scale, invert: bool, notes: list[str]) -> Floats:
    """The result is finite or NaN."""
    if scale in _NEUTRAL_LEVELS:
        values = _from_linear(values, scale, notes)
    elif np.fmin.reduce(values, axis=None) <= max(_MISSING_CODES):
        values = _replace(
            values, np.isin(values, _MISSING_CODES), np.nan, "were -999 or -9999, and count as missing", notes
        )
        # QDNAseq adds the smallest double to a ratio of 0.
        values = np.where((values >= -1075) & (values <= -1021), -np.inf, values)
    factor = _LOG2_FACTORS.get(scale, 1.0) * (-1 if invert else 1)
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
            _NO_SIGNAL,
            f"have no signal, as in a homozygous deletion, and were set to log2 {_NO_SIGNAL:g}",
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


def _scale_named(key: str) -> Scale | None:
    patterns: dict[Scale, str] = {
        "log10": "log10",
        "ln": "^(?:ln|loge)ratio",
        "log2": "log2|logr$|logrratio|lrr$|^l2r$|^cnlr$",
        "copy_number": "^(?:total|raw)?(?:copynumber|cn)$",
        "ratio": "^(?:copy|cn|linear|linearcopy|normali[sz]ed)?ratios?$",
    }
    return next((scale for scale, pattern in patterns.items() if re.search(pattern, key)), None)


def _scale_seen(values: Floats, sample: str, named: Scale | None) -> Scale | None:
    """None if the values could be on any scale, as when they are all the same."""
    # Control-FREEC writes -1 for a missing ratio.
    n_left_out = np.count_nonzero(values == -1)
    n_values = np.count_nonzero(values < np.inf) - n_left_out

    def share_below(level: float) -> float:
        return float((np.count_nonzero(values < level) - n_left_out) / n_values)

    if not n_values or (named is None and np.fmin.reduce(values, axis=None) == np.fmax.reduce(values, axis=None)):
        return None
    negative = share_below(0)
    if negative > 0.02 or (named is None and (share_below(0.25) > 0.2 or share_below(0.7) > 0.5)):
        return "log2"
    if not negative:
        if named:
            return named
        if share_below(1.4) > 0.5:
            return "ratio"
        if share_below(4) > 0.5:
            return "copy_number"
    elif not named and n_values < 1000:
        return "log2"
    raise InputError(
        f"The scale of {quoted(sample)} is unclear: its median is {np.nanmedian(values):.3g}, and {negative:.2%} of "
        f"its values are negative. Counts and intensities must first be divided by a reference. {_CHOICES}",
        field="scale",
    )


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
    ratios = values / _NEUTRAL_LEVELS[scale]
    with np.errstate(divide="ignore"):
        return np.log2(ratios, out=ratios)


def _replace(values: Floats, where: Flags, new: float, why: str, notes: list[str]) -> Floats:
    if not (count := np.count_nonzero(where)):
        return values
    notes.append(f"{count:,} values {why}.")
    return np.where(where, new, values)
