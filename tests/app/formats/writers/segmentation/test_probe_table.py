"""The table of probes: its `change`, and its cost."""

from dataclasses import replace

import numpy as np

from segfold.app.formats.writers import text
from tests.app.formats.writers.examples import NO_CALLS, example, rows, segment


def test_each_row_has_its_segments_change_and_its_samples_status():
    normal_x = replace(segment("chrX", 0, 29, 0.75, "neutral"), change=0.0)
    result, profile = example({"s": [replace(NO_CALLS[0], change=0.01), replace(NO_CALLS[1], change=None), normal_x]})
    result.samples[0].qc.status = "fail"
    header, *table = rows("probes", result, profile)
    assert header[-5:] == ["log2", "fitted", "call", "change", "qc_status"]
    assert [row[-2] for row in table[::30]] == ["0.01", "NA", "0.0"]
    assert table[-1][-5:] == ["0.75", "0.75", "neutral", "0.0", "fail"]


def test_a_contigs_name_is_not_gone_through_for_each_sample(monkeypatch):
    n = 50
    result, profile = example({f"s{at}": NO_CALLS for at in range(n)})
    names = [f"=contig{at}" for at in range(n)]
    sparse = {"values": np.full((1, n), 0.25), "sample_bounds": [*range(n + 1)], "probe_indexes": np.arange(n)}
    profile = replace(profile, chromosome_names=names, chromosomes=np.arange(n), starts=np.ones(n, int), **sparse)
    for sample, name in zip(result.samples, names, strict=True):
        sample.segments, sample.qc.status = [segment(name, 0, 0, 0.0, "neutral")], None
    seen, safe_text = [], text.safe_text
    monkeypatch.setattr(text, "safe_text", lambda name: seen.append(name) or safe_text(name))
    expected = [[f"s{at}", f"'=contig{at}", "1", "1", "0.0", "0.0", "neutral"] for at in range(n)]
    assert rows("probes", result, profile)[1:] == expected
    assert len(seen) < 10 * n
