"""A sample from a known density."""

from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Floats

_WEIGHTS = np.array([0.55, 0.3, 0.15])
_MEANS = np.array([0.0, 0.58, -1.0])
_SDS = np.array([0.15, 0.15, 0.25])


@dataclass(frozen=True)
class SimulatedSample:
    """`density` is the true density at each value."""

    values: Floats
    density: Floats


def simulate_values(n: int, seed: int) -> SimulatedSample:
    """Log2 ratios of a genome that is part neutral, part gained and part lost."""
    rng = np.random.default_rng(seed)
    states = rng.choice(_WEIGHTS.size, n, p=_WEIGHTS)
    values = rng.normal(_MEANS[states], _SDS[states])
    return SimulatedSample(values, true_density(values))


def true_density(x: Floats) -> Floats:
    z = (x[:, None] - _MEANS) / _SDS
    return np.asarray(np.exp(-z * z / 2) @ (_WEIGHTS / (_SDS * np.sqrt(2 * np.pi))))
