"""The default estimator: the thesis's Lpo histogram, made steadier, and safe on tables that break its assumptions."""

from dataclasses import replace

import numpy as np

from segfold.core.arrays import Floats
from segfold.core.pi0.diagnostics import Rise, find_rise, lacks_small_values, lowest_tenth, obstacle
from segfold.core.pi0.distribution import Distribution
from segfold.core.pi0.interval import confidence_interval
from segfold.core.pi0.results import Pi0Fit, Shape, ShapeChoice
from segfold.core.pi0.wide_bin import WideBin, best_of_each_grid

# A narrower bin could sit in a dip that says nothing of the nulls.
_MIN_WIDTH = 0.2
# Lpo merges a bin once its excess is lost in its own noise, but such excesses add up: the wide bin's ends are left out.
_MARGIN = {"pinned": 0.15, "free": 0.05}
# No q-value exceeds π₀. Under this, usual FDR levels could reject a rise near 1 as if it were evidence.
_LEAST_FREE_PI0 = 0.2


def fit_robust(sorted_values: Floats, m: int, shape: ShapeChoice, n_effective: float) -> Pi0Fit:
    distribution = Distribution.of(sorted_values, m)
    step = distribution.rounding_step
    reason = obstacle(sorted_values, m)
    fit = _give_up(reason) if reason else _fit(distribution, shape, lowest_tenth(sorted_values, m), n_effective)
    if step:
        fit.warnings.append(
            f"The p-values come in steps of {step:.3g} and some are 0, which understates them. "
            "The q-values and local FDR take each to be one step larger."
        )
    return replace(fit, rounding_step=step)


def _give_up(reason: str) -> Pi0Fit:
    return Pi0Fit(pi0=1.0, interval=(0.0, 1.0), warnings=[f"π₀ is set to 1, since it cannot be estimated: {reason}."])


def _fit(distribution: Distribution, choice: ShapeChoice, floor: float, n_effective: float) -> Pi0Fit:
    n, m = distribution.values.size, distribution.values.size + distribution.n_ones
    if n < 20:
        return _give_up(f"only {n} p-values are below 1")
    rise = find_rise(distribution)
    shape: Shape = ("free" if rise else "pinned") if choice == "auto" else choice
    wide = _median_bin(distribution, shape, rise)
    if lacks_small_values(distribution, wide.start, wide.end):
        return _give_up("small p-values are scarcer than large ones, so the tests look conservative or discrete")

    # Effects in the direction that was not tested run smoothly up to 1. Discrete tests jump to it.
    u_shaped = rise is not None and rise.is_right_tail and distribution.top > 0.99
    flat, with_humps = _null_shares(distribution, wide, u_shaped and shape == "free")
    pi0 = min(max(flat, floor, _LEAST_FREE_PI0 if shape == "free" else 0.0), 1.0)

    warnings = [_describe(rise, u_shaped, distribution, shape)] if rise else []
    if not u_shaped and distribution.n_ones / m > 0.02 + 2 * (1 - distribution.top):
        warnings.append(f"{distribution.n_ones / m:.0%} of the tests have a p-value of 1, and count as nulls.")
    if pi0 < 0.1:
        warnings.append("Hardly any test looks null. If the list was filtered, give the number of tests as `n_tests`.")

    # As wide as for a bin of half the range at most, which allows for the bin having been chosen.
    width = min(wide.end - wide.start, 0.5)
    low = confidence_interval(pi0, width, n_effective)[0]
    high = confidence_interval(min(max(pi0, with_humps), 1), width, n_effective)[1]
    return Pi0Fit(
        pi0=pi0,
        interval=(low, high),
        shape=shape,
        lambda_=distribution.p_value_at(wide.start),
        mu=distribution.p_value_at(wide.end),
        p=wide.p,
        n_bins=wide.n_bins,
        warnings=warnings,
    )


def _null_shares(distribution: Distribution, wide: WideBin, u_shaped: bool) -> tuple[float, float]:
    """π₀ from the wide bin's height, and what it is if the humps to the right of that bin are nulls too."""
    n, m = distribution.values.size, distribution.values.size + distribution.n_ones
    # The FDR goes as 1/π₀, whose mean is right when the bin is given one more p-value than it holds.
    n_flat = (wide.share * n + 1) / (wide.end - wide.start)
    if u_shaped:
        flat = n_flat / m / distribution.top
        return flat, flat
    flat = (n_flat + distribution.n_ones) / m
    with_humps = flat + max(distribution.excess_beyond(wide.end, wide.height), 0.0) * n / m
    # The nulls of discrete tests lie in lumps, so no stretch shows their level and all the lumps count.
    return with_humps if distribution.is_discrete(wide.start, wide.end) else flat, with_humps


def _median_bin(distribution: Distribution, shape: Shape, rise: Rise | None) -> WideBin:
    """Of each grid's best wide bin, less its margins, the one of median height."""
    # What matters to the FDR is the level left of a hump, however low the density falls beyond it.
    max_end = max(rise.end, 0.5) if rise and shape == "free" else 1.0
    winners = best_of_each_grid(
        distribution.share_below,
        distribution.values.size,
        pinned=shape == "pinned",
        min_width=_MIN_WIDTH,
        max_end=max_end,
    )
    ends = np.array([(wide.start, wide.end) for wide in winners])
    ends += _MARGIN[shape] * np.diff(ends) * np.where((ends > 0) & (ends < 1), (1, -1), 0)
    shares = np.diff(distribution.share_below(ends))[:, 0]
    median = int(np.argsort(shares / np.diff(ends)[:, 0], kind="stable")[len(winners) // 2])
    start, end = ends[median].tolist()
    return replace(winners[median], start=start, end=end, share=float(shares[median]))


def _describe(rise: Rise, u_shaped: bool, distribution: Distribution, shape: Shape) -> str:
    if u_shaped:
        finding = "The p-values pile up near 1, as those of one-sided tests do when effects go both ways."
    else:
        centre = distribution.p_value_at((rise.start + rise.end) / 2)
        finding = f"The p-values have a hump near {centre:.2g}, as those of tests with low counts do."
    if shape == "pinned":
        return f"{finding} The pinned shape does not suit them."
    return f"{finding} π₀ is read from the flat stretch before that, so more of the tests may be null than it says."
