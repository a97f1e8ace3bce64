"""Results at the edges of what is possible go into every format."""

import io
import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread

from segfold.app.analyses.segmentation import EXPORTS
from segfold.app.formats.writers.plots.genome import MOST_PANELS
from tests.app.formats.writers.examples import MANY_CALLS, NO_CALLS, example, export, rows

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def with_an_empty_sample(n_others, values=np.nan):
    result, profile = example({f"s{at}": NO_CALLS for at in range(1 + n_others)})
    result.samples[0] = replace(result.samples[0], n_probes=0, segments=[], breakpoints=[])
    profile.values[0] = values
    return result, profile


# The readers refuse a log-ratio long before 1e30, which is where the engine stops. Nothing bounds `z`.
@pytest.mark.parametrize("size", [5e-324, 1e-301, 1e-160, 1e30])
def test_every_format_takes_extreme_numbers(size):
    scaled = [
        replace(each, mean=each.mean * size, change=each.mean * size, median=size, sd=size, q_value=5e-324)
        for each in MANY_CALLS
    ]
    result, profile = example({"s": scaled}, shift=size)
    result.samples[0].breakpoints[0].z = sys.float_info.max
    files = {name: export(name, result, profile) for name in EXPORTS}
    assert all(files.values())
    assert json.loads(files["json"])["samples"][0]["segments"][1]["mean"] == scaled[1].mean
    for name in ("seg", "probes"):
        levels = [float(row[-1 if name == "seg" else -2]) for row in rows(name, result, profile)[1:]]
        assert max(levels) == pytest.approx(scaled[1].mean, abs=1e-4, rel=1e-9)


@pytest.mark.parametrize("values", [np.nan, 0.1], ids=["no values", "values without weight"])
def test_every_format_takes_a_sample_with_no_segments(values):
    pair = with_an_empty_sample(0, values)
    files = {name: export(name, *pair) for name in EXPORTS}
    assert all(files.values())
    assert b"Not assessed" in files["svg"]
    assert len(files["seg"].splitlines()) == 1


def test_only_the_empty_sample_of_several_is_marked():
    assert export("svg", *with_an_empty_sample(2)).count(b"Not assessed") == 1


def test_the_map_does_not_pass_an_empty_sample_off_as_neutral():
    def greys_on_chromosome_1(pair):
        pixels = imread(io.BytesIO(export("png", *pair)))
        return (np.abs(pixels[:, pixels.shape[1] // 5, :3] - 0xD9 / 255) < 0.002).all(axis=1).sum()

    full = example({f"s{at}": NO_CALLS for at in range(MOST_PANELS + 1)})
    assert greys_on_chromosome_1(with_an_empty_sample(MOST_PANELS)) > greys_on_chromosome_1(full) + 20
