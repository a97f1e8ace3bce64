"""P-values with a known truth: the designs of section 5.5, and a realistic example."""

import math
from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Flags, Floats

Seed = int | np.random.Generator


@dataclass(frozen=True)
class SimulatedTests:
    p_values: Floats
    is_null: Flags


def simulate_p_values(
    m: int, seed: Seed, pi0: float = 0.8, sharpness: float = 100.0, reach: float = 1.0
) -> SimulatedTests:
    """Uniform nulls, and alternatives from Beta(1, `sharpness`) scaled to [0, `reach`] (section 5.5.1)."""
    rng = np.random.default_rng(seed)
    is_null = rng.random(m) < pi0
    return SimulatedTests(np.where(is_null, rng.random(m), reach * rng.beta(1, sharpness, m)), is_null)


def simulate_u_shape(m: int, seed: Seed, pi0: float = 0.8) -> SimulatedTests:
    """One-sided tests of effects that go both ways (section 5.5.2). Their size and spread are drawn once."""
    rng = np.random.default_rng(seed)
    is_null = rng.random(m) < pi0
    effects = rng.choice([-1, 1], m) * rng.normal(rng.choice([1, 1.5]), rng.choice([0.5, 0.75]), m)
    return SimulatedTests(_upper_tail(np.where(is_null, rng.normal(size=m), effects / math.sqrt(0.025))), is_null)


def simulate_z_tests(m: int, seed: Seed, pi0: float = 0.8, effect: float = 3.0) -> SimulatedTests:
    """Two-sided tests whose alternatives lie about `effect` standard errors from zero, as in an expression study."""
    rng = np.random.default_rng(seed)
    is_null = rng.random(m) < pi0
    z = rng.normal(size=m) + np.where(is_null, 0.0, rng.gamma(9, effect / 9, m))
    return SimulatedTests(2 * _upper_tail(np.abs(z)), is_null)


def _upper_tail(z: Floats) -> Floats:
    return np.fromiter((math.erfc(x) / 2 for x in z / math.sqrt(2)), float, z.size)
