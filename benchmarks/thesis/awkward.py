"""P-values as labs really have them, which break the assumptions of chapter 5. Each takes m and a generator."""

from dataclasses import replace

import numpy as np
from scipy.stats import binom

from segfold.core.pi0.simulation import SimulatedTests, simulate_z_tests


def _recorded_as(change, pi0=0.8):
    def simulate(m, rng):
        tests = simulate_z_tests(m, rng, pi0)
        return replace(tests, p_values=change(tests.p_values, rng))

    return simulate


def _with_uninformative(share, draw):
    """A share of the tests are nulls with too little data to give a uniform p-value."""

    def simulate(m, rng):
        tests, uninformative = simulate_z_tests(m, rng, 0.7), rng.random(m) < share
        return SimulatedTests(np.where(uninformative, draw(m, rng), tests.p_values), tests.is_null | uninformative)

    return simulate


def _exact_binomial(sides):
    """Tests of allelic balance at depths from 1 to 40, so that each has its own few possible p-values."""

    def simulate(m, rng):
        is_null, depth = rng.random(m) < 0.8, rng.integers(1, 41, m)
        count = rng.binomial(depth, np.where(is_null, 0.5, 0.15))
        tail = binom.cdf(count if sides == 1 else np.minimum(count, depth - count), depth, 0.5)
        return SimulatedTests(np.minimum(sides * tail, 1), is_null)

    return simulate


AWKWARD_TABLES = {
    "No alternatives": _recorded_as(lambda p, _: p, pi0=1.0),
    "Rounded to 3 decimals": _recorded_as(lambda p, _: p.round(3)),
    "Rounded to 2 decimals": _recorded_as(lambda p, _: p.round(2)),
    "Rounded to 1 decimal": _recorded_as(lambda p, _: p.round(1)),
    "Cut to 2 decimals": _recorded_as(lambda p, _: np.floor(100 * p) / 100),
    "Rounded to 3 decimals, no alternatives": _recorded_as(lambda p, _: p.round(3), pi0=1.0),
    "19 permutations, (b + 1)/20": _recorded_as(lambda p, rng: (rng.binomial(19, p) + 1) / 20),
    "200 permutations, b/200": _recorded_as(lambda p, rng: rng.binomial(200, p) / 200),
    "Exact binomial tests, two-sided": _exact_binomial(2),
    "Exact binomial tests, one-sided": _exact_binomial(1),
    "Half exactly 1": _with_uninformative(0.5, lambda m, _: np.ones(m)),
    "Half in a hump near 0.85": _with_uninformative(0.5, lambda m, rng: rng.beta(22, 4, m)),
    "Nine tenths in a hump near 0.85": _with_uninformative(0.9, lambda m, rng: rng.beta(22, 4, m)),
    "Conservative, Beta(2, 1) nulls": _with_uninformative(0.8, lambda m, rng: rng.beta(2, 1, m)),
}
