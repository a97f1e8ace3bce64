"""What the commands say and return for samples that fail QC, here and on a server."""

import json
from pathlib import Path

import numpy as np
import pytest
import typer

from segfold.app.cli.quality import report_quality
from tests.app.formats.writers.examples import NO_CALLS, example


@pytest.fixture
def batch(tmp_path):
    """`gappy` has nothing on chromosome 21, and `noisy` fails."""
    generator, lines = np.random.default_rng(0), ["chromosome\tposition\tgappy\tnoisy"]
    for chromosome in range(1, 23):
        for at in range(1, 101):
            gappy = "NA" if chromosome == 21 else generator.normal(0, 0.1)
            lines.append(f"chr{chromosome}\t{at * 100_000}\t{gappy}\t{generator.normal(0, 0.8)}")
    (tmp_path / "batch.tsv").write_text("\n".join(lines))
    return "batch.tsv", "--scale", "log2"


@pytest.fixture(params=["here", "on a server"])
def segment(request, segfold, batch):
    server = ["--url", request.getfixturevalue("url")] if request.param == "on a server" else []
    return lambda *flags: segfold(*["submit"] if server else [], "segment", *batch, *server, *flags)


def test_failures_and_gaps_are_told(segment):
    outcome = segment("--format", "cbioportal")
    assert outcome.status == 0
    assert "segfold: not assessed: gappy: chr21: It has no values.\n" in outcome.stderr
    assert "segfold: warning: gappy: Nothing was measured" in outcome.stderr
    assert "leaves out the samples that failed QC: 'noisy'" in outcome.stderr
    assert outcome.stderr.splitlines()[-1].startswith("segfold: failed QC: noisy: Noise")


def test_fail_on_qc_sets_the_status_once_every_output_is_written(segment):
    assert segment("--fail-on-qc", "-o", "a.seg", "-o", "a.vcf").status == 3
    assert "noisy_QC_FAILED\t" in Path("a.seg").read_text()
    assert Path("a.vcf").read_text().startswith("##fileformat")
    assert segment("--fail-on-qc", "--sample", "gappy").status == 0


def test_fail_on_qc_goes_with_the_download(segfold, batch, url, inputs):
    submit = "submit", "segment", *batch, "--url", url, "--no-wait"
    assert "submit fetch" in segfold(*submit, "--fail-on-qc").error()
    job = segfold(*submit).stdout.decode().strip()
    assert segfold("submit", "fetch", job, "--url", url, "--fail-on-qc").status == 3
    job = segfold("submit", "pi0", inputs / "p-values.tsv", "--url", url, "--no-wait").stdout.decode().strip()
    assert "has none" in segfold("submit", "fetch", job, "--url", url, "--fail-on-qc").error()


def test_a_result_that_was_never_judged_does_not_pass(capsys):
    result = example({"old": NO_CALLS})[0]
    result.samples[0].qc.status = None
    with pytest.raises(typer.Exit):
        report_quality(result, ["seg"], fail_on_qc=True)
    assert "Run the job again" in capsys.readouterr().err


@pytest.mark.parametrize(("given", "meant"), [("F", "female"), ("m", "male"), ("xx", "female"), ("Unknown", None)])
def test_sex_has_its_usual_spellings(segment, given, meant):
    options = json.loads(segment("--sex", given, "--reference-sex", given, "--format", "json").stdout)["options"]
    assert (options["sex"], options["reference_sex"]) == (meant, meant)
