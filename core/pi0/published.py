"""The estimators as they were published, for comparison. They have no safeguard but a cap at 1, and only warn."""

from dataclasses import replace

from segfold.core.arrays import Floats
from segfold.core.pi0.diagnostics import find_rise, lowest_tenth, obstacle
from segfold.core.pi0.distribution import Distribution
from segfold.core.pi0.interval import confidence_interval
from segfold.core.pi0.results import Pi0Fit, ShapeChoice
from segfold.core.pi0.wide_bin import best_of_each_grid


def fit_literal(sorted_values: Floats, m: int, shape: ShapeChoice, n_effective: float, p: int | None = None) -> Pi0Fit:
    """Section 5.3.3: the height of the wide bin in the histogram of least Lpo risk. `p=1` gives Loo."""
    if shape == "auto":
        rises = not obstacle(sorted_values, m) and find_rise(Distribution.of(sorted_values, m))
        shape = "free" if rises else "pinned"
    winners = best_of_each_grid(lambda edges: sorted_values.searchsorted(edges) / m, m, pinned=shape == "pinned", p=p)
    best = min(winners, key=lambda wide: wide.risk)
    fit = _read_off(best.height, best.start, best.end, sorted_values, m, n_effective)
    return replace(fit, shape=shape, p=best.p, n_bins=best.n_bins)


def fit_storey(sorted_values: Floats, m: int, start: float, n_effective: float) -> Pi0Fit:
    """Schweder and Spjøtvoll's estimator, known as Storey's: the height of the bin [λ, 1] for a given λ."""
    height = (m - int(sorted_values.searchsorted(start))) / (m * (1 - start))
    return replace(_read_off(height, start, 1.0, sorted_values, m, n_effective), shape="pinned")


def _read_off(height: float, start: float, end: float, sorted_values: Floats, m: int, n_effective: float) -> Pi0Fit:
    pi0 = min(height, 1.0)
    interval = confidence_interval(pi0, end - start, n_effective)
    warnings = []
    if reason := obstacle(sorted_values, m):
        warnings.append(f"This π₀ cannot be trusted: {reason}.")
    if height > 1.1:
        warnings.append(f"The estimate was {height:.3g}, and is capped at 1.")
    if interval[1] < (floor := lowest_tenth(sorted_values, m)) or pi0 == 0:
        warnings.append(
            f"π₀ comes from a dip: the lowest of ten equal bins is {floor:.3g} high. "
            "The q-values are probably too small; use the default method."
        )
    return Pi0Fit(pi0=pi0, interval=interval, lambda_=start, mu=end, warnings=warnings)
