"""Results written out in full, so that the writers are tested apart from the engine."""

import io
from itertools import pairwise

import numpy as np

from segfold.app.analyses.segmentation import EXPORTS
from segfold.app.models.input_report import InputReport
from segfold.app.models.inputs import Profile
from segfold.app.models.results import SegmentedSamples
from segfold.core.segmentation.results import Breakpoint, Quality, Segment, Segmentation

SPACING = 1000
PROBES_EACH = 30
_COPIES = {"deep_loss": 0, "loss": 1, "neutral": 2, "gain": 3, "amplification": 20}


def segment(chromosome, first, last, mean, call, normal=0.0):
    """From the probe numbered `first` to the one numbered `last`. Probe 0 is at position 1."""
    q_value = None if call == "not_called" else 0.5 if call == "neutral" else 1.234567e-12
    place = chromosome, 1 + first * SPACING, 1 + last * SPACING, last - first + 1
    return Segment(*place, mean, mean, 0.1, call, q_value, mean - normal, _COPIES.get(call))


REST = [segment("chr2", 0, 29, -0.00001, "neutral"), segment("chrX", 0, 29, -1.0, "not_called")]
NO_CALLS = [segment("chr1", 0, 29, 0.01, "neutral"), *REST]
ONE_CALL = [segment("chr1", 0, 9, 0.01, "neutral"), segment("chr1", 10, 29, -0.58, "loss"), *REST]
MANY_CALLS = [
    segment("chr1", 0, 9, 0.5, "gain"),
    segment("chr1", 10, 10, 3.25, "amplification"),
    segment("chr1", 11, 29, 0.0, "neutral"),
    segment("chr2", 0, 19, -0.4, "loss"),
    segment("chr2", 20, 29, -24.0, "deep_loss"),
    REST[1],
]
CASES = {"no calls": NO_CALLS, "one call": ONE_CALL, "many calls": MANY_CALLS}


def example(samples, genome="hg38", shift=0.25):
    """A result and its input, from each sample's name and segments."""
    report = InputReport(filename="in.tsv", sha256="0" * 64, format="table", n_rows=90, columns={}, samples=[*samples])
    fits = [
        Segmentation(name, 90, shift, Quality(0.1, 0.0, 0, 0, 0.0, "pass"), segments, _breakpoints(segments), [], [])
        for name, segments in samples.items()
    ]
    names = list(dict.fromkeys(each.chromosome for each in fits[0].segments))
    values = np.array([[each.mean + shift for each in fit.segments for _ in range(each.n_probes)] for fit in fits])
    chromosomes = np.repeat(np.arange(3, dtype=np.int32), PROBES_EACH)
    starts = np.tile(1 + SPACING * np.arange(PROBES_EACH), 3)
    profile = Profile(names, chromosomes, starts, None, values, None, None, report)
    return SegmentedSamples(genome=genome, input=report, samples=fits), profile


def fail(sample):
    sample.qc.status, sample.qc.reasons = "fail", ["Noise: the DLRS is 1.20, over the limit of 0.50."]


def _breakpoints(segments):
    return [
        Breakpoint(left.chromosome, left.end, right.start, left.end, right.start, right.mean - left.mean, 9.0)
        for left, right in pairwise(segments)
        if left.chromosome == right.chromosome
    ]


def export(format_name, result, profile=None):
    out = io.BytesIO()
    EXPORTS[format_name].write(result, lambda: profile, out)
    return out.getvalue()


def rows(format_name, result, profile=None):
    """Split as the simplest reader would, at line ends and tabs."""
    return [line.split("\t") for line in export(format_name, result, profile).decode().splitlines()]
