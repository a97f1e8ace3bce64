"""The programs that read our files next."""

import os
import shutil
import subprocess
from dataclasses import replace

import polars as pl
import pytest

from tests.app.formats.writers.examples import CASES, MANY_CALLS, ONE_CALL, example, export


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
