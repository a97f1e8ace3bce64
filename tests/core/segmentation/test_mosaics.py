"""Broad changes under the thresholds, copy numbers and shares of the cells."""

import numpy as np
import pytest

from segfold.core import segment
from segfold.core.segmentation.simulation import simulate_genome


def altered(result):
    return {one.chromosome: one for one in result.segments if one.call != "neutral"}


def with_changes(changes, seed=1, n=60_000, bias=0.0, **options):
    normal, rng = simulate_genome(n, seed, n_events=0), np.random.default_rng(seed)
    levels = np.array([changes.get(str(number), rng.normal(0, bias)) for number in range(23)])
    values = normal.values + levels[normal.chromosomes.astype(int)]
    return segment(values, normal.chromosomes, normal.positions, **options)


def test_nine_in_ten_trisomies_are_found_in_15_percent_of_the_cells():
    names = ["21", "18", "13", "8", "22"] * 2
    found = [
        altered(with_changes({name: np.log2(2.15 / 2)}, seed, 180_000, bias=0.015)).get(name)
        for seed, name in enumerate(names)
    ]
    assert [(one.call, one.copy_number) for one in found if one][:9] == [("gain", 3)] * 9
    assert np.mean([one.cell_fraction for one in found if one]) == pytest.approx(0.15, abs=0.02)


def test_the_changes_of_an_impure_tumour_are_called_although_they_are_many():
    changes = dict.fromkeys(["3", "9", "13", "17", "18"], -0.13) | dict.fromkeys(["1", "7", "8", "20"], 0.11)
    assert altered(with_changes(changes)).keys() == changes.keys()


def test_a_lost_arm_of_an_impure_tumour_is_called():
    normal = simulate_genome(180_000, 2, "plain", n_events=0)
    lost = (normal.chromosomes == "5") & (normal.positions > 49e6)
    [loss] = altered(segment(normal.values - 0.13 * lost, normal.chromosomes, normal.positions)).values()
    assert (loss.call, loss.n_probes) == ("loss", pytest.approx(lost.sum(), rel=0.02))


def test_focal_events_do_not_hide_a_mosaic_trisomy():
    normal = simulate_genome(180_000, 3, "plain", n_events=0)
    levels = 0.14 * (normal.chromosomes == "21") * (1 - 7 * (normal.positions % 9e6 < 5e5))
    segments = segment(normal.values + levels, normal.chromosomes, normal.positions).segments
    assert {one.call for one in segments if one.chromosome == "21"} == {"gain", "loss"}


def test_a_change_within_the_scatter_of_the_chromosomes_is_not_called():
    assert "21" not in altered(with_changes({"21": 0.1}, bias=0.04))


def test_a_threshold_that_the_user_sets_is_obeyed():
    changes = {"4": -0.12, "21": 0.12}
    assert altered(with_changes(changes, gain_threshold=0.15)).keys() == {"4"}
    assert altered(with_changes(changes, loss_threshold=-0.15)).keys() == {"21"}


@pytest.mark.parametrize("compression", [0.65, 1.0])
def test_copy_numbers_allow_for_the_compression_that_the_sample_shows(compression):
    copies = {"2": 1, "5": 3, "9": 1, "12": 5, "15": 2.3}
    calls = altered(with_changes({name: compression * np.log2(count / 2) for name, count in copies.items()}))
    assert {name: one.copy_number for name, one in calls.items()} == copies | {"15": 3}
    assert [calls[name].cell_fraction for name in copies] == [1, 1, 1, None, pytest.approx(0.3, abs=0.04)]


def test_one_event_cannot_tell_compression_from_a_mosaic():
    [unknown] = altered(with_changes({"21": 0.42})).values()
    [known] = altered(with_changes({"21": 0.42}, compression=1.0)).values()
    assert (unknown.copy_number, unknown.cell_fraction) == (3, None)
    assert known.cell_fraction == pytest.approx(0.68, abs=0.04)
