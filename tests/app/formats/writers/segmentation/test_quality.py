"""Neither a failed sample nor a chromosome that was not assessed reads as normal."""

import io

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from segfold.core.segmentation.results import NotAssessed, Resolution, SexChromosomes
from tests.app.formats.writers.examples import NO_CALLS, ONE_CALL, example, export, fail, rows


@pytest.fixture
def pair():
    result, profile = example({"good": NO_CALLS, "bad": ONE_CALL})
    good, bad = result.samples
    fail(bad)
    good.qc.resolution, good.sex_chromosomes = Resolution(4, 4000), SexChromosomes("XY", -1.0, 0.5, -1.0, "observed")
    good.not_assessed = [NotAssessed("chr13", "It has no values."), NotAssessed("chr21", "It is not in the file.")]
    return result, profile


def test_seg_and_bedgraph_mark_the_name_and_keep_every_segment(pair):
    result = pair[0]
    assert [row[0] for row in rows("seg", result)[1:]] == ["good"] * 3 + ["bad_QC_FAILED"] * 4
    del result.samples[0]
    assert 'name="bad_QC_FAILED"' in rows("bedgraph", result)[0][0]


def test_bed_covers_all_of_a_failed_sample(pair):
    names = [row[3] for row in rows("bed", pair[0]) if len(row) > 1]
    assert names == [f"bad_QC_FAILED:{call}" for call in ("not_called", "loss", "not_called", "not_called")]


def test_vcf_filters_a_failed_sample_and_names_what_was_not_assessed(pair):
    lines = rows("vcf", pair[0])
    assert [(row[4], row[6], row[10][:3]) for row in lines if row[0].startswith("chr1")] == [
        ("<CNV>", "QC_FAILED", "./."),
        ("<DEL>", "QC_FAILED", "./1"),
    ]
    assert ["##segfold_not_assessed=chr13,chr21"] in lines
    good, bad = (row[0] for row in lines if row[0].startswith("##SAMPLE"))
    assert good.startswith('##SAMPLE=<ID=good,QC=pass,NotAssessed="chr13,chr21",')
    assert bad.startswith('##SAMPLE=<ID=bad,QC=fail,NotAssessed="",Description="Noise: ')


def test_the_tables_give_the_status(pair):
    result = pair[0]
    book = CalamineWorkbook.from_filelike(io.BytesIO(export("xlsx", result)))
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
    for table in rows("tsv", result), sheets["Segments"]:
        assert [row[-1] for row in table] == ["qc_status"] + ["pass"] * 3 + ["fail"] * 4
    assert sheets["Not assessed"][1] == ["good", "chr13", "It has no values."]
    in_qc = pl.read_csv(export("qc", result), separator="\t", comment_prefix="#", null_values="NA")
    in_workbook = [dict(zip(sheets["Samples"][0], row, strict=True)) for row in sheets["Samples"][1:]]
    expected = {"not_assessed": "chr13, chr21", "resolution_bases": 4000, "sex_chromosomes": "XY", "x_level": -1.0}
    for good, bad in in_qc.to_dicts(), in_workbook:
        assert expected.items() <= good.items()
        assert (bad["status"], bad["reasons"]) == ("fail", result.samples[1].qc.reasons[0])


def test_the_plot_says_both(pair):
    svg = export("svg", *pair).decode()
    assert "Failed QC. Noise: the DLRS is 1.20" in svg
    assert "Not assessed: 13, 21." in svg
