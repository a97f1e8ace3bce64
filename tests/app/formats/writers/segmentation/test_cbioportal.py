"""The rules of cBioPortal's validator."""

from dataclasses import replace

import pytest

from segfold.app.formats.writers.segmentation.cbioportal import omissions
from tests.app.formats.writers.examples import MANY_CALLS, NO_CALLS, example, fail, rows, segment


def on(*chromosomes, genome):
    return example({"s": [segment(name, 0, 29, 0.0, "neutral") for name in chromosomes]}, genome)[0]


def test_no_prefix_and_a_one_probe_segment_is_kept():
    result = example({"tumour": MANY_CALLS})[0]
    header, *body = rows("cbioportal", result)
    assert header == rows("seg", result)[0]
    assert body[1] == ["tumour", "1", "10000", "10001", "1", "3.2500"]
    assert [row[1] for row in body] == ["1", "1", "1", "2", "2", "X"]
    assert list(omissions(result)) == []


@pytest.mark.parametrize("genome", ["hg38", "unknown"])
def test_only_its_own_chromosomes_are_written(genome):
    result = on("Chr01", "NC_000008.11", "chrx", "chrX_random", "XY", "chrM", "0", genome=genome)
    assert [row[1] for row in rows("cbioportal", result)[1:]] == ["1", "8", "X"]
    (omission,) = omissions(result)
    assert omission.endswith("'chrX_random', 'XY', 'chrM', '0'.")


def test_23_and_24_of_a_whole_human_genome_are_x_and_y():
    result = on(*map(str, range(1, 26)), genome="unknown")
    assert [row[1] for row in rows("cbioportal", result)[-3:]] == ["22", "X", "Y"]


def test_nothing_lies_past_the_end_of_a_chromosome():
    last = replace(segment("chr21", 0, 29, 0.5, "gain"), end=47_000_000)
    result = example({"s": [last, replace(last, start=47_000_001, end=48_000_000)]})[0]
    assert [row[2:4] for row in rows("cbioportal", result)[1:]] == [["0", "46709983"]]
    assert "past the end of 'chr21' in hg38" in next(omissions(result))
    assert rows("cbioportal", result.model_copy(update={"genome": "hg19"}))[-1][3] == "48000000"


def test_names_are_identifiers_and_stay_distinct():
    result = example(dict.fromkeys(["a b", "a_b", "a/b", "-2+cmd()", "Å.1-x"], NO_CALLS[:1]))[0]
    assert [row[0] for row in rows("cbioportal", result)[1:]] == ["a_b_2", "a_b", "a_b_3", "_2_cmd__", "_.1-x"]


def test_a_failed_sample_has_no_data():
    result = example({"good": NO_CALLS, "bad": NO_CALLS})[0]
    fail(result.samples[1])
    assert {row[0] for row in rows("cbioportal", result)[1:]} == {"good"}
    assert list(omissions(result)) == ["The cBioPortal file leaves out the samples that failed QC: 'bad'."]
