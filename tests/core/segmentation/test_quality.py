"""A sample's status, its resolution, and the chromosomes that it did not assess."""

import numpy as np
import pytest

from segfold.core import segment, segment_samples
from segfold.core.segmentation.simulation import simulate_genome

NORMAL = simulate_genome(20_000, 1, "plain", n_events=0)
RNG = np.random.default_rng(0)


def run(values, kept=slice(None), **options):
    return segment(values[kept], NORMAL.chromosomes[kept], NORMAL.positions[kept], **options)


def test_a_sound_array_passes():
    quality = run(NORMAL.values).qc
    assert (quality.status, quality.reasons) == ("pass", [])


@pytest.mark.parametrize(
    ("values", "options", "status", "reason"),
    [
        (6 * NORMAL.values, {}, "fail", "Noise"),
        (2 * NORMAL.values, {}, "warn", "Noise"),
        (NORMAL.values, {"max_dlrs": 0.15}, "fail", "Noise"),
        (NORMAL.values + np.convolve(RNG.normal(0, 0.09, 20_000), np.ones(20), "same"), {}, "fail", "Waves"),
        (np.where(RNG.random(20_000) < 0.6, np.nan, NORMAL.values), {}, "fail", "Missing"),
        (NORMAL.values - 2 * (np.arange(20_000) % 500 < 10), {"max_calls": 30}, "fail", "Too many calls"),
        (NORMAL.values + 0.5 * (np.arange(20_000) < 10_000), {}, "warn", "Centred on"),
    ],
)
def test_each_fault_gives_its_reason(values, options, status, reason):
    quality = run(values, **options).qc
    assert quality.status == status
    assert quality.reasons[0].startswith(reason)


def test_a_sample_without_values_fails_and_assesses_nothing():
    empty, _ = segment_samples([np.full(20_000, np.nan), NORMAL.values], NORMAL.chromosomes, NORMAL.positions)
    assert (empty.qc.status, len(empty.not_assessed)) == ("fail", 22)


@pytest.mark.parametrize("as_missing", [True, False])
def test_chromosomes_that_were_not_measured_are_named(as_missing):
    gone = np.isin(NORMAL.chromosomes, ["13", "21", "22"])
    result = run(np.where(gone, np.nan, NORMAL.values)) if as_missing else run(NORMAL.values, ~gone)
    assert [one.chromosome for one in result.not_assessed] == ["13", "21", "22", "X", "Y"]
    assert (result.qc.status, result.qc.reasons[0][-12:]) == ("warn", " 13, 21, 22.")


@pytest.mark.parametrize("genome", [None, "mm10"])
def test_a_mouse_lacks_no_human_chromosome(genome):
    chromosomes = np.repeat([*map(str, range(1, 20)), "X"], 50)
    result = segment(NORMAL.values[:1000], chromosomes, np.tile(np.arange(5, 55) * 10**6, 20), genome=genome)
    assert [one.chromosome for one in result.not_assessed] == ["X", "Y"]


def test_part_of_a_genome_is_warned_of_only_if_it_is_off_centre():
    part = np.isin(NORMAL.chromosomes, ["3", "11"])
    centred, shifted = run(NORMAL.values, part), run(NORMAL.values + 0.4, part)
    assert (centred.warnings, centred.not_assessed, centred.qc.status) == ([], [], "pass")
    assert (shifted.warnings[0][:11], shifted.qc.status) == ("Not centred", "warn")


def test_placeholder_values_are_not_called_normal():
    assert run(np.zeros(20_000)).qc.status == "fail"
    assert run(NORMAL.values * (NORMAL.chromosomes != "21")).not_assessed[0].chromosome == "21"


def test_splitting_at_gaps_does_not_improve_the_resolution():
    kept = np.arange(20_000) % 200 < 100
    whole, split = (run(NORMAL.values, kept, max_gap=gap).qc.resolution for gap in (None, 10**6))
    assert split.bases / split.probes == pytest.approx(whole.bases / whole.probes)


def test_a_lone_probe_is_not_called_normal():
    result = segment(np.append(NORMAL.values[:200], 0.0), ["1"] * 200 + ["²"])
    assert (result.segments[-1].call, result.not_assessed[0].chromosome) == ("not_called", "²")


@pytest.mark.parametrize("scale", [0.6, 1.0, 1.5])
def test_losses_of_the_stated_resolution_are_found_and_much_smaller_ones_are_not(scale):
    values = scale * NORMAL.values
    resolution = run(values).qc.resolution
    assert resolution.bases == pytest.approx(resolution.probes * np.median(np.diff(NORMAL.positions)), rel=0.1)

    def found(start, size):
        lost = (np.arange(20_000) >= start) & (np.arange(20_000) < start + size)
        return any(one.call == "loss" for one in run(np.where(lost, 1.4 * values - 0.55, values)).segments)

    starts = range(250, 20_000, 400)
    assert np.mean([found(start, resolution.probes) for start in starts]) >= 0.85
    assert np.mean([found(start, resolution.probes // 2) for start in starts]) < 0.8
