"""`realistic` genomes have the traits of real arrays, and the other kinds of noise stay as they are."""

import hashlib

import numpy as np
import pytest

from segfold.core.segmentation.simulation import simulate_genome


@pytest.fixture(scope="module", params=[1, 2, 3])
def noise(request):
    return simulate_genome(300_000, request.param, "realistic", n_events=0).values


@pytest.fixture(scope="module")
def tumour():
    return simulate_genome(500_000, 1, "realistic", n_events=600)


def robust_sd(values):
    return 1.4826 * np.median(np.abs(values - np.median(values)))


def correlation(values, lag):
    return np.corrcoef(values[:-lag], values[lag:])[0, 1]


def unevenness(values):
    """The height of the waves where they are strongest, over their height in a typical place."""
    heights = np.sqrt((values.reshape(-1, 5, 100).mean(axis=2) ** 2).mean(axis=1))
    return np.quantile(heights, 0.99) / np.median(heights)


def scatter(genome, low, high):
    """The standard deviation about the truth of the probes whose true level lies in this range."""
    residuals = (genome.values - genome.levels)[(genome.levels >= low) & (genome.levels <= high)]
    assert len(residuals) > 300
    return residuals.std()


def test_tails_are_heavy_and_the_lower_one_heavier(noise):
    residuals = (blocks := noise.reshape(-1, 50)) - np.median(blocks, axis=1, keepdims=True)
    z = residuals.ravel() / robust_sd(residuals)
    assert 0.001 < np.mean(np.abs(z) > 4) < 0.005
    assert np.sum(z < -4) > 1.3 * np.sum(z > 4)
    assert np.sum(z < -10) >= 10


def test_neighbours_share_noise_beyond_the_waves(noise):
    near, middling, far = (correlation(noise, lag) for lag in (1, 6, 30))
    assert 0.08 < near - far < 0.2
    assert 0.3 < (middling - far) / (near - far) < 0.7


def test_waves_are_strong_in_some_places_only(noise):
    even = simulate_genome(len(noise), 1, "wavy", n_events=0).values
    assert unevenness(even) < 2.5
    assert unevenness(noise) > 3


def test_no_copy_lies_far_below_and_scatters_widely(tumour):
    assert tumour.levels.min() == -4
    assert 0.9 < scatter(tumour, -4, -4) < 1.1


@pytest.mark.parametrize(
    ("low", "high", "least", "most"),
    [(-1.0, -0.5, 1.4, 2.0), (0.3, 0.6, 0.9, 1.1), (1.7, 3.0, 1.15, 1.45)],
    ids=["loss", "gain", "amplification"],
)
def test_scatter_follows_the_level(tumour, low, high, least, most):
    assert least < scatter(tumour, low, high) / scatter(tumour, 0, 0) < most


def test_the_seed_decides_a_realistic_genome():
    first, again, other = (simulate_genome(1000, seed, "realistic").values for seed in (5, 5, 6))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    ("kind", "digest"), [("plain", "840e6422ca57"), ("hetero", "c431d6c39e46"), ("wavy", "ee76ba65064e")]
)
def test_the_documented_figures_keep_their_genomes(kind, digest):
    """The digests are those of 0.1.0. Figures in the docs and thresholds in other tests rest on these draws."""
    values = np.rint(simulate_genome(5000, 1, kind).values * 10_000).astype("<i8")
    assert hashlib.sha256(values.tobytes()).hexdigest()[:12] == digest
