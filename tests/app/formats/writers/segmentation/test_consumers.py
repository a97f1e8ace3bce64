"""The programs that read our files next."""

import os
import shutil
import subprocess
from dataclasses import replace

import polars as pl
import pytest

from segfold.app.analyses.segmentation import EXPORTS
from segfold.core.segmentation.results import NotAssessed
from tests.app.formats.writers.examples import CASES, MANY_CALLS, NO_CALLS, ONE_CALL, example, export, fail


def program(name):
    if not shutil.which(name) and not os.environ.get("CI"):
        pytest.skip(f"{name} is not on PATH")
    return lambda *arguments: subprocess.run([name, *arguments], capture_output=True, text=True, check=True)


@pytest.mark.parametrize("case", CASES)
def test_bcftools_views_converts_and_indexes_without_complaint(case, tmp_path):
    bcftools = program("bcftools")
    vcf, bcf = tmp_path / "calls.vcf", tmp_path / "calls.bcf"
    vcf.write_bytes(export("vcf", example({"s": CASES[case]})[0]))
    steps = [bcftools("view", vcf), bcftools("view", "-Ob", "-o", bcf, vcf), bcftools("index", bcf)]
    assert [step.stderr for step in steps] == ["", "", ""]
    found = bcftools("query", "-r", "chr1,chr2", "-f", "%CHROM %POS %INFO/END %SVLEN [%CALL %LOG2 %PROBES]\n", bcf)
    assert found.stdout.splitlines() == [
        f"{s.chromosome} {before} {s.end} {s.end - before} {s.call} {s.mean:g} {s.n_probes}"
        for s in CASES[case]
        if s.call not in ("neutral", "not_called")
        for before in [max(s.start - 1, 1)]
    ]


def test_bcftools_reads_copy_numbers_intervals_and_failures(tmp_path):
    bcftools = program("bcftools")
    result = example({"mosaic": [ONE_CALL[0], replace(ONE_CALL[1], cell_fraction=0.25)], "bad one": NO_CALLS[:1]})[0]
    fail(result.samples[1])
    result.samples[1].not_assessed = [NotAssessed('odd,"name">\\', "It has no values.")]
    vcf, bcf = tmp_path / "calls.vcf", tmp_path / "calls.bcf"
    vcf.write_bytes(export("vcf", result))
    assert bcftools("view", "-Ob", "-o", bcf, vcf).stderr == ""
    assert bcftools("query", "-f", "%ALT %FILTER %CIPOS %CILEN[ %CN/%CELL_FRACTION]\n", bcf).stdout.splitlines() == [
        "<CNV> QC_FAILED 0,0 0,248927421 ./. ./.",
        "<DEL> PASS -999,0 0,248928420 1/0.25 ./.",
    ]
    assert '##SAMPLE=<ID=bad%20one,QC=fail,NotAssessed="odd' in bcftools("view", "-h", bcf).stdout


def test_multiqc_joins_the_qc_tables_of_several_runs(tmp_path):
    multiqc = program("multiqc")
    first, second = example({"007": ONE_CALL, "#<img src=x>": MANY_CALLS})[0], example({"noisy": NO_CALLS})[0]
    fail(second.samples[0])
    second.samples[0].not_assessed = [NotAssessed("<img src=y>", "It has no values.")]
    for name, result in ("first", first), ("second", second):
        (tmp_path / f"{name}{EXPORTS['qc'].suffix}").write_bytes(export("qc", result))
    multiqc(tmp_path, "--outdir", tmp_path, "--strict", "--no-version-check", "--no-ai")
    table = pl.read_csv(tmp_path / "multiqc_data/multiqc_segfold_qc.txt", separator="\t")
    assert set(table.select("Sample", "status", "n_calls", "dlrs").rows()) == {
        ("007", "pass", 1, 0.1),
        ("%23%3Cimg src=x%3E", "pass", 4, 0.1),
        ("noisy", "fail", 0, 0.1),
    }
    page = (tmp_path / "multiqc_report.html").read_text()
    assert "the DLRS is 1.20" in page
    assert "<img src=x" not in page and "<img src=y" not in page


def test_bcftools_tells_awkwardly_named_samples_and_contigs_apart(tmp_path):
    bcftools = program("bcftools")
    odd = [replace(each, chromosome="odd contig,<1>") if each.chromosome == "chr2" else each for each in MANY_CALLS]
    vcf = tmp_path / "calls.vcf"
    vcf.write_bytes(export("vcf", example({"=cmd()": ONE_CALL, "a\tb": odd, "a b": ONE_CALL})[0]))
    assert bcftools("view", "-Ob", "-o", tmp_path / "calls.bcf", vcf).stderr == ""
    assert bcftools("query", "-l", vcf).stdout.splitlines() == ["'=cmd()", "a b_2", "a b"]
    assert len(bcftools("view", "-H", "-s", "a b_2", "--min-ac", "1", vcf).stdout.splitlines()) == 4


@pytest.mark.parametrize(
    ("case", "copies"), [("no calls", [2, 2]), ("one call", [2, 1, 2]), ("many calls", [3, 20, 2, 1, 0])]
)
def test_cnvkit_calls_copy_numbers(case, copies, tmp_path):
    cnvkit = program("cnvkit.py")
    ours, called = tmp_path / "s.cns", tmp_path / "s.call.cns"
    ours.write_bytes(export("cns", example({"s": CASES[case]})[0]))
    cnvkit("call", ours, "-o", called)
    table = pl.read_csv(called, separator="\t")
    assert table.select("start", "end").rows() == [(each.start - 1, each.end) for each in CASES[case]]
    assert table.filter(pl.col("chromosome") != "chrX")["cn"].to_list() == copies


def test_cnvkit_keeps_the_mark_of_a_failed_sample(tmp_path):
    cnvkit, result = program("cnvkit.py"), example({"s": NO_CALLS})[0]
    fail(result.samples[0])
    (tmp_path / "s.cns").write_bytes(export("cns", result))
    cnvkit("call", tmp_path / "s.cns", "-o", tmp_path / "s.call.cns")
    assert set(pl.read_csv(tmp_path / "s.call.cns", separator="\t")["gene"]) == {"QC_FAILED"}
