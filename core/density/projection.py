"""The Lpo risk of projection estimators on [0, 1], for a density and for a regression (section 3.3.2)."""

import numpy as np
from numpy.typing import ArrayLike

from segfold.core.arrays import Floats
from segfold.core.density.sample import check_left_out, finite_columns
from segfold.core.errors import InputError


def trigonometric_basis(x: Floats, dimension: int) -> Floats:
    """A row for each x, of 1, √2 cos 2πx, √2 sin 2πx, √2 cos 4πx and so on."""
    if dimension < 1:
        raise InputError("`dimension` must be at least 1.", field="dimension")
    if x.min() < 0 or x.max() > 1:
        raise InputError("`x` must lie between 0 and 1.", field="x")
    index = np.arange(dimension)
    angles = 2 * np.pi * np.outer(x, (index + 1) // 2)
    return np.where(index == 0, 1.0, np.sqrt(2) * np.where(index % 2, np.cos(angles), np.sin(angles)))


def density_risks(x: ArrayLike, dimension: int, p: int) -> Floats:
    """Equation 3.10, for the first 1, 2, ... `dimension` functions of the basis."""
    [points] = finite_columns(x=x)
    n = check_left_out(p, points.size)
    basis = trigonometric_basis(points, dimension)
    squares = (basis**2).sum(axis=0)
    products = basis.sum(axis=0) ** 2 - squares
    return np.asarray((squares - (n - p + 1) / (n - 1) * products).cumsum() / (n * (n - p)))


def regression_risks(x: ArrayLike, y: ArrayLike, dimension: int, p: int) -> Floats:
    """Equation 3.14, for the first 1, 2, ... `dimension` functions of the basis. The x should be about uniform."""
    points, responses = finite_columns(x=x, y=y)
    n = check_left_out(p, points.size)
    basis = trigonometric_basis(points, dimension)
    weighted = responses[:, None] * basis

    # With H(j, i) the part that point j plays in the fit at point i: sums over the other points j, of H and of H².
    own = (weighted * basis).cumsum(axis=1)
    others = (basis * weighted.sum(axis=0)).cumsum(axis=1) - own
    every_square = ((basis.T @ basis) * (weighted.T @ weighted)).cumsum(axis=0).cumsum(axis=1).diagonal()
    squares = every_square - (own**2).sum(axis=0)
    triples = (others**2).sum(axis=0) - squares

    fitted_squares = (squares + (n - p - 1) / max(n - 2, 1) * triples) / (n - p)
    return np.asarray((fitted_squares - 2 * responses @ others) / (n * (n - 1)) + (responses**2).mean())
