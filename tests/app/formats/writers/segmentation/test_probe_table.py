"""The table of probes: its `change`, and its cost."""

from dataclasses import replace

import numpy as np

from segfold.app.formats.writers import text
from tests.app.formats.writers.examples import NO_CALLS, example, rows, segment


def test_a_normal_x_has_its_fit_and_no_change():
    normal_x = replace(segment("chrX", 0, 29, 0.75, "neutral"), change=0.0)
    result, profile = example({"s": [replace(NO_CALLS[0], change=0.01), NO_CALLS[1], normal_x]})
    result.samples[0].qc.status = "pass"
    header, *table = rows("probes", result, profile)
    assert header[-4:] == ["log2", "fitted", "call", "change"]
    assert [row[-1] for row in table[::30]] == ["0.01", "NA", "0.0"]
    assert table[-1][-4:] == ["0.75", "0.75", "neutral", "0.0"]


def test_a_contigs_name_is_not_gone_through_for_each_sample(monkeypatch):
    n = 50
    result, profile = example({f"s{at}": NO_CALLS for at in range(n)})
    names = [f"=contig{at}" for at in range(n)]
    values = np.where(np.eye(n), 0.25, np.nan)
    profile = replace(profile, chromosome_names=names, chromosomes=np.arange(n), starts=np.ones(n, int), values=values)
    for sample, name in zip(result.samples, names, strict=True):
        sample.segments = [segment(name, 0, 0, 0.0, "neutral")]
    seen, safe_text = [], text.safe_text
    monkeypatch.setattr(text, "safe_text", lambda name: seen.append(name) or safe_text(name))
    expected = [[f"s{at}", f"'=contig{at}", "1", "1", "0.0", "0.0", "neutral"] for at in range(n)]
    assert rows("probes", result, profile)[1:] == expected
    assert len(seen) < 10 * n
