"""The p-values of a real table as a continuous distribution: ties spread out, and those equal to 1 set apart."""

from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Floats

# Exact tests reach 1 by adding probabilities, and fall short of it by a few rounding errors.
NEARLY_ONE = 1 - 1e-13
_SMALLEST_LOOKED_AT = 100_000


@dataclass(frozen=True)
class Distribution:
    """The sorted p-values below 1, stretched so that the largest is at 1. `n_ones` counts the others."""

    values: Floats
    n_ones: int
    rounding_step: float

    @classmethod
    def of(cls, sorted_values: Floats, m: int) -> "Distribution":
        """Of the m tests, those that are not listed count as p = 1."""
        values = sorted_values[: sorted_values.searchsorted(NEARLY_ONE)]
        return cls(values, m - values.size, _rounding_step(sorted_values))

    @property
    def top(self) -> float:
        return float(allow_for_rounding(self.values[-1:], self.rounding_step)[0])

    def share_below(self, edges: Floats) -> Floats:
        """The distribution function, with each tie spread evenly back to the value before it.

        A discrete null p-value is at most one of its values with exactly that probability, so this makes it uniform.
        """
        values, step = self.values, self.rounding_step
        at = np.minimum(edges * (values[-1] + step) - step, values[-1])
        n_below = values.searchsorted(at)
        lower, upper = np.where(n_below > 0, values[n_below - 1], -step), values[n_below]
        n_tied = values.searchsorted(upper, "right") - n_below
        passed = np.divide(at - lower, upper - lower, out=np.zeros(at.shape), where=upper > lower)
        return np.asarray((n_below + n_tied * passed) / values.size)

    def excess_beyond(self, edge: float, height: float) -> float:
        """The share of the values right of `edge` that lies above a density of `height`."""
        return float(1 - self.share_below(np.array([edge]))[0] - height * (1 - edge))

    def is_discrete(self, start: float, end: float) -> bool:
        """Whether most values between two edges repeat another."""
        first, stop = self.values.searchsorted([self.p_value_at(start), self.p_value_at(end)])
        inside = self.values[first:stop]
        return bool(2 * np.count_nonzero(inside[1:] == inside[:-1]) >= inside.size)

    def p_value_at(self, edge: float) -> float:
        return 1.0 if edge == 1 else edge * float(self.values[-1])


def allow_for_rounding(p_values: Floats, step: float) -> Floats:
    """Turn b/B into (b + 1)/(B + 1), which is a valid p-value whether b counts permutations or steps of rounding."""
    return (p_values + step) / (1 + step) if step else p_values


def _rounding_step(sorted_values: Floats) -> float:
    """The spacing of the p-values, if it is coarse enough for null tests to be among those listed as 0."""
    n_zeros = sorted_values.searchsorted(0.0, "right")
    smallest = sorted_values[n_zeros : n_zeros + _SMALLEST_LOOKED_AT]
    gaps = np.diff(smallest, prepend=0.0)
    tied = gaps <= 1e-9 * smallest
    if not n_zeros or not tied.any():
        return 0.0
    step = float(f"{gaps[~tied].min():.9g}")
    return step if 0.01 / sorted_values.size < step < 0.5 else 0.0
