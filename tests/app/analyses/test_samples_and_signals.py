"""Each sample keeps its own signals, weights and settings, from the reader to the result."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from segfold.app.analyses.segmentation import SEGMENTATION, SegmentationOptions, segment_profile
from segfold.app.formats.readers.profile.assembly import assemble
from segfold.app.formats.readers.profile.coordinates import place
from segfold.app.formats.readers.profile.probes import Probes
from segfold.app.formats.readers.profile.vendors import VendorFormat
from segfold.app.models.input_report import InputReport
from segfold.app.storage import inputs
from segfold.app.storage.input_format import pack
from segfold.core import segment, segment_samples
from segfold.core.errors import InputError
from segfold.core.monitor import Monitor
from segfold.core.segmentation.settings import SampleSettings
from tests.app.formats.readers.helpers import profile, refusal, tsv

N = 200
CHROMOSOMES, STARTS = np.repeat(["2", "X"], N // 2), np.arange(1, N + 1) * 100_000
VALUES = np.random.default_rng(0).normal(0, 0.1, (3, N)).round(4) - (CHROMOSOMES == "X")
WEIGHTS = np.random.default_rng(1).uniform(0.1, 1, (3, N)).round(4)
SIGNALS = {"baf": np.random.default_rng(2).random((3, N)), "depth": np.random.default_rng(3).random((3, N))}
SHUFFLED = np.random.default_rng(4).permutation(N)


def assembled(probes, values, signals, weights, owners=None, unusable=None):
    vendor, bounds = VendorFormat("arrays", scale="log2"), [STARTS[probes].astype(float)]
    places = place(pl.Series(CHROMOSOMES[probes]), bounds, ("start", "end"), vendor, "bp", None, [])
    report = InputReport(filename=None, sha256="0", format="arrays", n_rows=N, columns={}, samples=["A", "B", "C"])
    rows = Probes(places, values, None, weights, owners, signals)
    return assemble(rows, unusable or {}, vendor, [], SegmentationOptions(), report)[0]


def long_table(weights=WEIGHTS):
    rows = [
        f"{name}|{CHROMOSOMES[at]}|{STARTS[at]}|{VALUES[row, at]}|{weights[row, at]}"
        for at in SHUFFLED
        for row, name in enumerate("ABC")
    ]
    return tsv("sample|chr|pos|log2|weight", *rows)


def run(read, own=None, **options):
    SEGMENTATION.check(read, SegmentationOptions(**options))
    return segment_profile(read, SegmentationOptions(**options), Monitor(), own).samples


def test_signals_survive_sorting_the_choice_of_samples_and_storage(shared_lab):
    values = VALUES[:, SHUFFLED]
    values[1] = np.nan
    signals = {name: matrix[:, SHUFFLED] for name, matrix in SIGNALS.items()}
    read = assembled(SHUFFLED, values, signals, WEIGHTS[:, SHUFFLED], unusable={"flagged": SHUFFLED == 0})
    with shared_lab.engine.begin() as connection:
        inputs.insert(connection, "signals", pack(read), {})
    stored = inputs.load(shared_lab.engine, "signals")

    assert stored.report.samples == ["A", "C"]
    np.testing.assert_array_equal(stored.weights, WEIGHTS[::2, 1:])
    np.testing.assert_array_equal(inputs.load_sample(shared_lab.engine, "signals", 1), VALUES[2, 1:])
    for name, matrix in SIGNALS.items():
        np.testing.assert_array_equal(stored.signals[name], matrix[::2, 1:])
        np.testing.assert_array_equal(inputs.load_sample(shared_lab.engine, "signals", 1, name), matrix[2, 1:])
    with pytest.raises(KeyError):
        inputs.load_sample(shared_lab.engine, "signals", 1, "other")


@pytest.mark.parametrize(
    "cells", [np.add.outer(N * np.arange(3), SHUFFLED).ravel(), np.random.default_rng(5).permutation(3 * N)[:-20]]
)
def test_signals_and_weights_follow_their_rows_out_of_a_long_table(cells):
    owners, at = np.divmod(cells, N)
    signals = {"baf": SIGNALS["baf"][owners, at][None]}
    read = assembled(at, VALUES[owners, at][None], signals, WEIGHTS[owners, at], owners.astype(np.int32))
    is_given = np.isin(np.arange(3 * N), cells).reshape(3, N)
    for got, given in ((read.values, VALUES), (read.weights, WEIGHTS), (read.signals["baf"], SIGNALS["baf"])):
        np.testing.assert_array_equal(got, np.where(is_given, given, np.nan))


def test_a_sample_of_a_long_table_is_weighted_as_if_it_were_alone():
    weights = WEIGHTS * [[1], [100], [0]]
    weights[:2, :9] = np.nan
    text = long_table(weights)
    read = profile(text)
    assert (read.weights[:2, 0] == np.nanmedian(weights[:2], axis=1)).all()
    assert run(read) == [run(profile(text, samples=[name]))[0] for name in "ABC"]
    assert run(read)[0] != run(read, use_weights=False)[0]
    assert refusal(profile, long_table(WEIGHTS * 1e300)).line == 2


def test_the_library_takes_weights_by_sample_in_any_order_and_agrees_with_a_job():
    given = VALUES[:, SHUFFLED], CHROMOSOMES[SHUFFLED], STARTS[SHUFFLED], None
    together = segment_samples(*given, WEIGHTS[:, SHUFFLED], names=list("ABC"))
    assert together == run(profile(long_table()))
    assert replace(together[2], name="sample") == segment(VALUES[2], CHROMOSOMES, STARTS, weights=WEIGHTS[2])
    with pytest.raises(InputError, match="3 rows"):
        segment_samples(*given, WEIGHTS[:2])


def test_a_sample_s_own_settings_override_the_job_s():
    read, job = profile(long_table()), {"sex": "female", "reference_sex": "female", "center": -0.01}
    own = {"B": SampleSettings(sex="male"), "C": SampleSettings(center=0.0)}
    samples = run(read, own, **job)
    assert [(one.segments[-1].call, one.shift) for one in samples] == [("loss", -0.01), ("neutral", -0.01), ("loss", 0)]
    assert samples == segment_samples(
        VALUES, CHROMOSOMES, STARTS, None, WEIGHTS, names=list("ABC"), sample_settings=own, **job
    )
    for wrong in ({"D": SampleSettings()}, {"A": SampleSettings(sex="m")}, {"A": SampleSettings(purity=30)}):
        with pytest.raises(InputError):
            run(read, wrong)
