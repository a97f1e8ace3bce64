"""X and Y: what is inferred, what is called, and what is left unknown."""

import numpy as np
import pytest

from segfold.core import segment
from segfold.core.errors import InputError

ABSENT = -3.0


def genome(x, y=None, events=(), names=("X", "Y"), **options):
    """22 autosomes of 100 probes, and X and Y at the levels given. An event is (chromosome, from Mb, to Mb, change)."""
    labels = [*map(str, range(1, 23)), names[0], *([names[1]] if y is not None else [])]
    chromosomes, megabases = np.repeat(labels, 100), np.tile(np.arange(5, 105), len(labels))
    levels = np.repeat([0.0] * 22 + [x] + ([y] if y is not None else []), 100)
    for chromosome, first, last, change in events:
        levels[(chromosomes == chromosome) & (megabases >= first) & (megabases <= last)] += change
    return segment(np.random.default_rng(0).normal(levels, 0.1), chromosomes, megabases * 10**6, **options)


def calls(result):
    return [(one.chromosome, one.call) for one in result.segments if one.call not in ("neutral", "not_called")]


def calls_on(result, chromosome):
    return [one.call for one in result.segments if one.chromosome == chromosome]


@pytest.mark.parametrize("compression", [0.55, 0.8, 1.0])
@pytest.mark.parametrize(
    ("reference", "x", "y", "inferred", "expected"),
    [
        ("male", 0, 0, "XY", []),
        ("male", 1, ABSENT, "XX", []),
        ("male", 0, ABSENT, "X", [("X", "loss")]),
        ("male", 1, 0, "XXY", [("X", "gain")]),
        ("male", 0, 1, "XYY", [("Y", "gain")]),
        ("female", 0, 0, "XX", []),
        ("female", -1, 3, "XY", []),
        ("female", -1, 0, "X", [("X", "loss")]),
        ("female", 0.585, 0, "XXX", [("X", "gain")]),
        ("female", 0, 3, "XXY", [("X", "gain")]),
        ("pooled", 0.415, ABSENT, "XX", []),
        ("pooled", -0.585, 1, "XY", []),
        ("pooled", -0.585, ABSENT, "X", [("X", "loss")]),
        ("pooled", 0.415, 1, "XXY", [("X", "gain")]),
    ],
)
def test_the_karyotype_is_inferred_against_a_known_reference(compression, reference, x, y, inferred, expected):
    result = genome(compression * x, compression * y, reference_sex=reference)
    status = "warn" if (reference, inferred) == ("female", "X") else "pass"
    assert (result.sex_chromosomes.inferred, calls(result), result.qc.status) == (inferred, expected, status)


@pytest.mark.parametrize(
    ("x", "y", "inferred", "on_x"),
    [
        (0.8, ABSENT, "XX", "neutral"),
        (-0.8, 2, "XY", "neutral"),
        (0.9, 0, "XXY", "gain"),
        (0.3, ABSENT, "XX", "not_called"),
        (0, 0, None, "not_called"),
        (0, ABSENT, None, "not_called"),
        (0, None, None, "not_called"),
        (0.3, None, None, "not_called"),
    ],
)
def test_without_a_reference_only_what_the_levels_tell_is_said(x, y, inferred, on_x):
    result = genome(x, y)
    assert (result.sex_chromosomes.inferred, calls_on(result, "X")) == (inferred, [on_x])
    assert ("X" in [one.chromosome for one in result.not_assessed]) == (on_x == "not_called")


@pytest.mark.parametrize(
    "names",
    [("X", "Y"), ("23", "24"), ("NC_000023.11", "NC_000024.10"), ("chrXp", "chrY"), ("chromosomeX", "chrY_random")],
)
def test_events_within_x_and_y_need_no_sex(names):
    result = genome(0, 0, [(names[0], 31, 40, -1), (names[1], 20, 30, 0.6)], names)
    assert calls_on(result, names[0]) == ["not_called", "loss", "not_called"]
    assert calls_on(result, names[1]) == ["not_called", "gain", "not_called"]
    assert result.sex_chromosomes.basis == "own_level"


def test_23_is_an_autosome_of_another_species():
    assert calls(genome(0.8, names=("23", "24"), genome="danRer11")) == [("23", "gain")]
    for name in ("hg19", "37", "unknown", "our-array"):
        assert genome(0.8, names=("23", "24"), genome=name).sex_chromosomes.inferred == "XX"


@pytest.mark.parametrize(("x", "expected"), [(0.28, "loss"), (0.55, "neutral"), (1.0, "neutral"), (1.19, "gain")])
def test_an_x_outside_the_range_of_real_arrays_is_called(x, expected):
    assert calls_on(genome(x, sex="female", reference_sex="male"), "X") == [expected]


def test_a_samples_own_events_narrow_that_range():
    compressed = [("3", 20, 50, 0.65 * 0.585), ("7", 20, 50, -0.65)]
    result = genome(0.65 * 1.585, events=compressed, sex="female", reference_sex="male")
    assert (result.sex_chromosomes.inferred, calls_on(result, "X")) == ("XXX", ["gain"])


def test_the_arm_that_is_normal_sets_the_baseline_even_if_it_is_the_shorter():
    result = genome(0.7, events=[("X", 40, 200, -0.7)], sex="female", reference_sex="male")
    normal, lost = (one for one in result.segments if one.chromosome == "X")
    assert (normal.call, lost.call, lost.copy_number, result.qc.status) == ("neutral", "loss", 1, "warn")
    assert (normal.mean, normal.change, lost.change) == pytest.approx((0.7, 0, -0.7), abs=0.05)
    assert (result.sex_chromosomes.x_baseline, result.sex_chromosomes.basis) == (normal.mean, "observed")


@pytest.mark.parametrize(
    ("x", "y", "sex", "status"),
    [(0, 0, "female", "fail"), (0.3, 0, "female", "fail"), (0.8, ABSENT, "male", "fail"), (0, ABSENT, "male", "warn")],
)
def test_a_declared_sex_that_disagrees_is_pointed_out(x, y, sex, status):
    quality = genome(x, y, sex=sex, reference_sex="male").qc
    assert quality.status == status
    assert f"declared {sex}" in quality.reasons[0]


def test_a_pseudoautosomal_region_is_called_against_two_copies():
    positions = np.append(np.arange(1, 2001), np.arange(1, 3001)) * 50_000
    chromosomes, levels = np.repeat(["1", "X"], [2000, 3000]), np.repeat([0, 0, -1, 0, -0.8], [2000, 10, 15, 28, 2947])
    values = np.random.default_rng(0).normal(levels, 0.1)
    result = segment(values, chromosomes, positions, genome="hg19", sex="male", reference_sex="female")
    assert calls_on(result, "X") == ["neutral", "loss", "neutral", "neutral"]
    assert [one.copy_number for one in result.segments[1:]] == [2, 1, 2, 1]


def test_an_x_without_positions_is_not_pseudoautosomal():
    values = np.random.default_rng(0).normal(np.repeat([0, -0.8], 200), 0.1)
    result = segment(values, np.repeat(["1", "X"], 200), reference_sex="female")
    assert (result.sex_chromosomes.inferred, calls(result)) == ("XY", [])


def test_a_few_noisy_probes_infer_no_sex():
    values = np.random.default_rng(0).normal(np.repeat([0, -0.7], [500, 4]), 0.4)
    result = segment(values, np.repeat(["1", "X"], [500, 4]), np.arange(1, 505) * 10**5, reference_sex="female")
    assert result.sex_chromosomes.inferred is None


def test_of_two_levels_in_the_range_of_xx_the_higher_is_a_gain():
    result = genome(0.6, ABSENT, [("X", 40, 200, 0.35)], sex="female", reference_sex="male")
    assert calls_on(result, "X") == ["neutral", "gain"]


def test_an_x_that_may_be_triple_on_a_known_platform_is_not_normal():
    result = genome(0.36, ABSENT, sex="female", reference_sex="pooled", compression=0.55)
    assert (result.sex_chromosomes.inferred, calls_on(result, "X"), result.qc.status) == (None, ["not_called"], "warn")


def test_a_declared_sex_does_not_vouch_for_itself():
    assert calls_on(genome(0, 0, sex="female"), "X") == ["not_called"]


def test_one_mosaic_event_does_not_make_a_normal_x_abnormal():
    assert calls(genome(1.0, ABSENT, [("21", 0, 200, 0.38)])) == [("21", "gain")]


@pytest.mark.parametrize("options", [{}, {"reference_sex": "male"}])
def test_a_male_who_lacks_most_of_y_keeps_his_normal_x(options):
    assert calls(genome(0, 0, [("Y", 25, 200, -3)], **options)) == [("Y", "deep_loss")]


def test_a_fragment_of_y_in_a_female_is_pointed_out():
    levels, chromosomes = (
        np.repeat([0, 0.8, -3, 0, -3], [2000, 500, 100, 30, 370]),
        np.repeat(["1", "X", "Y"], [2000, 500, 500]),
    )
    result = segment(
        np.random.default_rng(0).normal(levels, 0.1),
        chromosomes,
        np.tile(np.arange(50, 550), 6) * 10**5 + np.arange(3000),
    )
    assert (result.sex_chromosomes.inferred, result.qc.reasons) == (
        "XX",
        ["Part of Y gives a signal, though most of it does not."],
    )


def test_x_alone_is_not_judged_by_its_level():
    values = np.random.default_rng(0).normal(0, 0.1, 300)
    result = segment(values, ["X"] * 300, np.arange(50, 350) * 10**5, sex="female", reference_sex="male")
    assert calls_on(result, "X") == ["not_called"]


def test_small_variants_do_not_narrow_the_range_of_x():
    chromosomes, levels = np.repeat(["1", "2", "X"], 1000), np.repeat([0, 0, 1.0], 1000)
    levels[500:520] = levels[1500:1520] = 0.4
    result = segment(np.random.default_rng(0).normal(levels, 0.1), chromosomes, np.tile(np.arange(50, 1050) * 10**5, 3))
    assert (result.sex_chromosomes.inferred, calls_on(result, "X")) == ("XX", ["neutral"])


@pytest.mark.parametrize(("x", "reference"), [(0.7, None), (0.7, "male"), (0, "female")])
def test_a_y_with_much_background_makes_no_female_xxy(x, reference):
    assert calls(genome(x, -0.65, reference_sex=reference)) == []


def test_a_y_of_placeholders_is_no_y():
    values = np.append(np.random.default_rng(0).normal(np.repeat([0, 0.8], 100), 0.1), np.zeros(100))
    result = segment(values, np.repeat(["1", "X", "Y"], 100), np.tile(np.arange(5, 105) * 10**6, 3), sex="female")
    assert (result.sex_chromosomes.inferred, calls(result), result.qc.status) == ("XX", [], "pass")


def test_a_plain_y_fails_a_declared_female_whatever_the_reference():
    assert genome(-1.2, 3, sex="female").qc.status == "fail"


def test_the_sexes_have_their_usual_other_names():
    assert genome(0.8, sex="F", reference_sex="xy") == genome(0.8, sex="female", reference_sex="male")
    assert genome(0.8, sex="Unknown") == genome(0.8)
    with pytest.raises(InputError, match="sex"):
        genome(0.8, sex="pooled")
