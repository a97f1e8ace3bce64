"""The traits of real noise and real events, each by itself, without outside data."""

import numpy as np
import pytest

from benchmarks.segmentation.scoring import count_found, cuts_of
from segfold.core import segment
from segfold.core.segmentation.simulation import simulate_genome


def calls(result):
    return [(one.start, one.end, one.call) for one in result.segments if one.call not in ("neutral", "not_called")]


@pytest.fixture
def rng():
    return np.random.default_rng(2)


@pytest.mark.parametrize("length", [3, 5, 12, 50, 300])
@pytest.mark.parametrize("scatter", ["normal", "even", "some without reads"])
def test_a_homozygous_deletion_is_one_segment(rng, length, scatter):
    values, deleted = rng.normal(0, 0.13, 5000), rng.normal(-4.5, 1, length)
    values[2000 : 2000 + length] = {
        "normal": deleted,
        "even": rng.uniform(-8, -2, length),
        "some without reads": np.where(rng.random(length) < 0.5, -22, deleted),
    }[scatter]
    assert calls(segment(values)) == [(2001, 2000 + length, "deep_loss")]


def test_a_homozygous_deletion_stays_apart_from_the_loss_around_it(rng):
    levels = np.repeat([0, -2, -5, -2, 0], [2000, 300, 20, 300, 2000])
    assert [one.n_probes for one in segment(rng.normal(levels, 0.1)).segments] == [2000, 300, 20, 300, 2000]


def test_a_burst_of_noise_is_seldom_taken_for_an_event(rng):
    sd = np.tile(np.repeat([0.1, 0.4], [970, 30]), 20)
    n_calls = sum(len(calls(segment(rng.normal(0, sd)))) for _ in range(10))
    assert n_calls <= 0.04 * 200


@pytest.mark.parametrize("shared", [2, 5, 10])
@pytest.mark.parametrize("repeated", [True, False])
def test_noise_that_neighbours_share_makes_no_event_and_hides_none(rng, shared, repeated):
    white = rng.normal(0, 0.2, 6000)
    values = np.repeat(white, shared)[:6000] if repeated else np.convolve(white, np.ones(shared), "same") / shared**0.5
    values[3000:3100] -= 1
    assert calls(segment(values)) == [(pytest.approx(3001, abs=5), pytest.approx(3100, abs=5), "loss")]


def test_a_short_event_is_found_on_waves_that_are_as_high(rng):
    waves = np.interp(np.arange(30_000) / 500, np.arange(61), rng.normal(0, 0.15, 61))
    values, trough = rng.normal(waves, 0.18), int(np.abs(waves[1000:-1000]).argmin()) + 1000
    values[trough : trough + 20] += 0.45
    assert calls(segment(values)) == [(pytest.approx(trough + 1, abs=3), pytest.approx(trough + 20, abs=3), "gain")]


@pytest.mark.parametrize("length", [30, 100, 1000])
def test_an_event_is_found_on_a_chromosome_that_is_itself_altered(rng, length):
    levels = np.repeat([1.0, 1.4, 1.0, 0.0], [2000, length, 3000 - length, 25_000])
    result = segment(rng.normal(levels, 0.15), np.arange(30_000) // 5000)
    assert [cut.right_probe for cut in result.breakpoints] == pytest.approx([2001, 2001 + length], abs=5)


def test_a_gained_gene_is_found_in_a_small_panel(rng):
    values = rng.normal(0, 0.15, 660)
    values[150:160] += 0.58
    assert calls(segment(values, np.arange(660) // 30 + 1)) == [(1, 10, "gain")]


def test_three_extreme_probes_are_called_among_many_outliers(rng):
    values = rng.normal(0, 0.2, 10_000)
    values[25::50], values[5000:5003] = rng.choice([-3, 3], 200), -2.2
    assert calls(segment(values)) == [(5001, 5003, "deep_loss")]


def test_realistic_genomes_are_segmented_well():
    true = found = reported = 0
    for seed in range(4):
        genome = simulate_genome(60_000, seed, "realistic", n_events=80)
        result, truth = segment(genome.values, genome.chromosomes, genome.positions), genome.breakpoints()
        true, found = true + len(truth), found + count_found(truth, cuts_of(result))
        reported += len(result.breakpoints)
    assert found > 0.85 * true
    assert found > 0.9 * reported


def test_a_large_outlier_that_is_not_called_is_listed_with_its_place(rng):
    values = rng.normal(0, 0.1, 3000)
    values[700], values[1500:1502], values[2000:2010] = -0.8, 2, rng.normal(-4.5, 1, 10)
    result = segment(values, positions=np.arange(3000) * 100, ends=np.arange(3000) * 100 + 59)
    assert [call for *_, call in calls(result)] == ["amplification", "deep_loss"]
    [exon] = (one for one in result.outliers if one.start < 200_000)
    assert (exon.start, exon.end, exon.n_probes, exon.value) == (70_000, 70_059, 1, -0.8)
    assert exon.z == pytest.approx(-8, rel=0.1)


def test_a_pair_is_only_listed_where_such_outliers_are_common(rng):
    values = rng.normal(0, 0.1, 3000)
    values[25::50], values[1500:1502] = 2.5, 2
    result = segment(values)
    assert calls(result) == []
    assert [(one.start, one.end) for one in result.outliers if one.n_probes == 2] == [(1501, 1502)]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("more_after", [0, 40])
@pytest.mark.parametrize(("beyond", "crosses"), [(1, False), (6, True)])
def test_a_call_crosses_a_wide_gap_only_if_each_side_supports_it(rng, mirrored, more_after, beyond, crosses):
    levels = np.repeat([0.0, -3, 0], [500, 7 + beyond, more_after])
    places = np.arange(1, len(levels) + 1) * 1000 + 10**8 * (np.arange(len(levels)) >= 507)
    result = segment(rng.normal(levels, 0.2), positions=2 * 10**8 - places if mirrored else places)
    [(start, end, _)] = calls(result)
    assert end - start == (10**8 + (6 + beyond) * 1000 if crosses else 6000)
    assert len(result.outliers) == (not crosses)


def test_a_trisomy_stays_one_call_across_its_centromere(rng):
    chromosomes = np.repeat(["1", "21"], [5000, 1000])
    positions = np.append(np.arange(1, 5002) * 30_000 % (5001 * 30_000), 5 * 10**6 + np.arange(999) * 30_000)
    values = rng.normal(0.4 * (chromosomes == "21"), 0.2)
    assert [one.n_probes for one in segment(values, chromosomes, positions).segments] == [5000, 1000]
