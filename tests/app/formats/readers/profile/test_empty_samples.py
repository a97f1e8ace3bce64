"""A sample without values stays, and fails. A column that is merely blank is no sample."""

import numpy as np
import pytest

from segfold.app.analyses.segmentation import SEGMENTATION, SegmentationOptions, segment_profile
from segfold.core.monitor import Monitor
from tests.app.formats.readers.helpers import profile, refusal, tsv

N = 120
VALUES = np.random.default_rng(0).normal(0, 0.1, N).round(3)


def wide(heading, cell=""):
    rows = (f"{1 + at // 60}|{1000 * (at + 1)}|{VALUES[at]}|{cell}|{VALUES[-at]}" for at in range(N))
    return tsv(f"chr|pos|A|{heading}|C", *rows)


def long(*rows_of_b):
    rows = (
        f"{name}|{1 + at // 60}|{1000 * at + first}|{VALUES[at]}"
        for name, first in (("A", 1), ("C", 2))
        for at in range(N)
    )
    return tsv("sample|chr|pos|log2", *rows, *rows_of_b)


@pytest.mark.parametrize(
    ("content", "name", "n_missing"),
    [
        (wide("B"), "B", N),
        (wide("12", "NA"), "12", N),
        (wide("B", "-999"), "B", N),
        (long("B|1|5|NA", "B|2|5|NA"), "B", 2),
        (long("B|NA|NA|NA"), "B", 0),
        (long("Last|NA|NA|NA"), "Last", 0),
    ],
    ids=["blank", "NA", "coded", "long", "long, unplaced", "long, unplaced and last"],
)
def test_a_sample_without_values_fails(content, name, n_missing):
    read = profile(content)
    SEGMENTATION.check(read, SegmentationOptions())
    samples = segment_profile(read, SegmentationOptions(), Monitor()).samples
    assert [sample.name for sample in samples] == read.report.samples
    assert {sample.name: sample.n_probes for sample in samples} == {"A": N, "C": N, name: 0}
    [failed] = [sample for sample in samples if sample.qc.status == "fail"]
    assert (failed.name, failed.qc.n_missing) == (name, n_missing)
    assert [each.chromosome for each in failed.not_assessed] == ["1", "2"]


@pytest.mark.parametrize("heading", ["", "Notes", "Lab comment", "Gene", "GC", "Unnamed: 3", "X.1", "...4", "Column1"])
def test_a_blank_column_is_no_sample(heading):
    assert profile(wide(heading)).report.samples == ["A", "C"]


def test_a_blank_column_is_a_sample_when_chosen():
    assert profile(wide("Notes"), value_columns=["A", "Notes"]).report.samples == ["A", "Notes"]


def test_a_blank_column_does_not_rename_a_lone_sample():
    content = tsv("chr|pos|Signal|Notes|", *(f"1|{at + 1}|{value}||" for at, value in enumerate(VALUES)))
    assert profile(content, "patient.tsv").report.samples == ["patient"]


def test_a_file_of_empty_samples_is_refused():
    assert "no value" in str(refusal(profile, tsv("chr|pos|A|B", "1|5||", "1|6|NA|NA")))
