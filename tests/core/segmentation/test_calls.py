"""What a lab reads from a result, on genomes whose truth is known."""

import numpy as np
import pytest

from benchmarks.segmentation.scoring import count_found, cuts_of
from segfold.core import segment
from segfold.core.errors import LimitError
from segfold.core.segmentation.calling.calls import call_segments
from segfold.core.segmentation.calling.measured import MeasuredSegments
from segfold.core.segmentation.feasibility import check_feasible
from segfold.core.segmentation.settings import Settings
from segfold.core.segmentation.simulation import simulate_genome


@pytest.fixture
def normal():
    return simulate_genome(30_000, 1, n_events=0)


def noise(n, seed=0, sd=0.1):
    return np.random.default_rng(seed).normal(0, sd, n)


def calls(result):
    return [(one.chromosome, one.call) for one in result.segments if one.call != "neutral"]


def spans(result):
    return [(one.start, one.end, one.call) for one in result.segments if one.call != "neutral"]


def test_breakpoints_are_found_on_wavy_genomes_and_lie_in_their_intervals():
    true = found = reported = covered = 0
    for seed in range(4):
        genome = simulate_genome(60_000, seed, n_events=80)
        result = segment(genome.values, genome.chromosomes, genome.positions)
        truth = genome.breakpoints()
        true, found = true + len(truth), found + count_found(truth, cuts_of(result))
        reported += len(result.breakpoints)
        for cut in result.breakpoints:
            places = genome.positions[truth[genome.chromosomes[truth] == cut.chromosome]]
            covered += any((cut.interval_start < places) & (places <= cut.interval_end))
    assert found > 0.88 * true
    assert found > 0.95 * reported
    assert covered > 0.94 * reported


def test_normal_genomes_get_no_calls():
    genomes = (simulate_genome(50_000, seed, n_events=0) for seed in range(10))
    assert sum(bool(calls(segment(genome.values, genome.chromosomes))) for genome in genomes) <= 1


def test_each_level_gets_its_call_and_the_thresholds_can_be_set():
    values = np.repeat([0, -2, 0, -0.5, 0, 0.5, 0, 2, 0], 50) + noise(450)
    assert [call for _, call in calls(segment(values))] == ["deep_loss", "loss", "gain", "amplification"]
    strict = segment(values, loss_threshold=-0.8, deep_loss_threshold=-3, amplification_threshold=3)
    assert [call for _, call in calls(strict)] == ["loss", "gain", "gain"]


def test_segments_are_called_again_without_their_probes():
    counts, errors = np.full(3, 100), np.full(3, 0.02**2)
    measured = MeasuredSegments(
        ["1"] * 3, np.array([1, 101, 201]), np.array([100, 200, 300]), counts, counts, np.array([1, 2, 1]),
        *[np.array([0.0, 0.5, 0.0])] * 2, np.full(3, 0.2), errors, np.zeros(3), errors,
    )  # fmt: skip
    for center, expected in ((0.0, ["neutral", "gain", "neutral"]), (0.5, ["loss", "neutral", "loss"])):
        assert [one.call for one in call_segments(measured, Settings(center=center)).segments] == expected


def test_a_mosaic_trisomy_is_called(normal):
    values = normal.values + np.log2(2.3 / 2) * (normal.chromosomes == "21")
    assert calls(segment(values, normal.chromosomes)) == [("21", "gain")]


@pytest.mark.parametrize("lost", [[], ["9", "10", "11", "12"]])
def test_centring_holds_when_nearly_half_the_genome_is_gained(normal, lost):
    gained = ["1", "2", "3", "4", "5", "6", "21", "22"]
    levels = 0.5 * np.isin(normal.chromosomes, gained) - 0.6 * np.isin(normal.chromosomes, lost)
    assert 0.45 < np.mean(levels > 0) < 0.47
    result = segment(normal.values + levels - 0.2, normal.chromosomes)
    assert result.shift == pytest.approx(-0.2, abs=0.01)
    assert dict(calls(result)) == dict.fromkeys(gained, "gain") | dict.fromkeys(lost, "loss")
    assert result.qc.fraction_altered == pytest.approx(np.mean(levels != 0), abs=0.01)
    assert "about as common" in result.warnings[0]


def test_one_chromosome_is_centred_only_on_request():
    values = np.repeat([0.0, 0.5], [100, 300]) + noise(400)
    assert (segment(values).shift, len(segment(values).warnings)) == (0, 1)
    for center, shift in (("mode", 0.5), ("median", 0.5), ("none", 0), (0.25, 0.25)):
        assert segment(values, center=center).shift == pytest.approx(shift, abs=0.02)


@pytest.mark.parametrize("rate", [0.002, 0.02, 0.1])
def test_zero_coverage_bins_neither_make_nor_hide_an_event(rate):
    values = noise(6000, sd=0.2)
    values[1000:1060] += 0.6
    values[np.random.default_rng(1).random(6000) < rate] = -25
    values[4000:4012] = -22 + noise(12, sd=0.2)
    gain, loss = (one for one in segment(values).segments if one.call != "neutral")
    assert (gain.call, gain.start, gain.end) == ("gain", pytest.approx(1001, abs=3), pytest.approx(1060, abs=3))
    assert gain.mean == pytest.approx(0.6, abs=0.08)
    assert (loss.call, loss.start) == ("deep_loss", pytest.approx(4001, abs=2))


def test_a_lone_outlier_is_no_event_but_two_extreme_probes_are():
    values = noise(2000)
    values[300], values[900:902], values[1500:1503] = 3, 3, 3
    result = segment(values)
    assert spans(result) == [(901, 902, "amplification"), (1501, 1503, "amplification")]
    assert result.qc.n_outliers == 1
    assert spans(segment(values, min_probes=1))[0] == (301, 301, "amplification")
    assert min(one.n_probes for one in segment(values, min_probes=10).segments) >= 10


def test_light_probes_count_for_little():
    values, weights = noise(1000), np.ones(1000)
    values[500:506] += 0.5
    weights[500:506] = 0.01
    assert spans(segment(values)) == [(501, 506, "gain")]
    assert spans(segment(values, weights=weights)) == []


def test_sensitivity_trades_missed_breakpoints_for_false_ones():
    genome = simulate_genome(30_000, 2, n_events=300)
    counts = [len(segment(genome.values, genome.chromosomes, sensitivity=level).breakpoints) for level in (0.5, 1, 2)]
    assert counts[0] < counts[1] < counts[2]


def test_max_gap_splits_without_a_breakpoint():
    positions = np.arange(1, 201) + np.repeat([0, 5000], 100)
    result = segment(noise(200), positions=positions, max_gap=1000)
    assert [(one.start, one.end) for one in result.segments] == [(1, 100), (5101, 5200)]
    assert result.breakpoints == []


def test_quality_figures_tell_noise_from_waves():
    plain, wavy = (simulate_genome(50_000, 3, kind) for kind in ("plain", "wavy"))
    quality = segment(plain.values, plain.chromosomes).qc
    assert quality.dlrs == pytest.approx(0.2, rel=0.05)
    assert quality.wave_level < 0.02 < 0.03 < segment(wavy.values, wavy.chromosomes).qc.wave_level < 0.05


def test_an_exact_search_that_would_take_hours_is_refused():
    def check(n):
        check_feasible(np.zeros((1, n)), np.arange(n, dtype=np.int32) % 22, None, Settings(exact=True))

    check(180_000)
    with pytest.raises(LimitError, match="exact"):
        check(1_000_000)


def test_an_exact_search_that_would_take_gigabytes_is_refused():
    def check(max_segments):
        settings = Settings(exact=True, max_segments=max_segments, selection="bm")
        check_feasible(np.zeros((1, 10_000)), np.zeros(10_000, dtype=np.int32), None, settings)

    check(1000)
    with pytest.raises(LimitError, match="memory"):
        check(10**6)
