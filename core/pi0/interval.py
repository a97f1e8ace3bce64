"""How far π₀ may be from its estimate."""

import math

_Z_95 = 1.959964


def confidence_interval(height: float, width: float, m: float) -> tuple[float, float]:
    """Wilson's 95% interval for the share of m independent p-values in a bin, on the scale of the bin's height."""
    share, prior = height * width, _Z_95**2 / m
    centre = share + prior / 2
    reach = math.sqrt(prior * share * (1 - share) + prior**2 / 4)
    low, high = (centre - reach) / (1 + prior) / width, (centre + reach) / (1 + prior) / width
    return min(max(low, 0.0), height), max(min(high, 1.0), height)
