"""Tables with a row for every segment, neutral ones included."""

from collections.abc import Iterator
from functools import cache
from typing import BinaryIO

from segfold.app.formats.writers.segmentation.samples import half_open, labelled_samples, only_sample
from segfold.app.formats.writers.text import decimal, safe_text, significant, token, write_rows
from segfold.app.models.results import SegmentedSamples
from segfold.core.genome.chromosomes import bare_name
from segfold.core.segmentation.results import Segment

# Nothing may follow seg.mean: IGV takes the last column for the value.
_SEG_HEADER = ("ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean")
_CNS_HEADER = ("chromosome", "start", "end", "gene", "log2", "probes")
_TSV_HEADER = ("sample", "chromosome", "start", "end", "n_probes", "mean", "median", "sd", "call", "q_value", "genome")


def write_seg(result: SegmentedSamples, out: BinaryIO) -> None:
    rows = (
        (sample, chromosome, segment.start, segment.end, segment.n_probes, decimal(segment.mean))
        for sample, chromosome, segment in _labelled_segments(result)
    )
    write_rows([_SEG_HEADER, *rows], out)


def write_cbioportal(result: SegmentedSamples, out: BinaryIO) -> None:
    """The 0-based start also keeps one-probe segments: cBioPortal drops a row whose start equals its end."""
    rows = (
        (sample, safe_text(bare_name(chromosome)), *half_open(segment), segment.n_probes, decimal(segment.mean))
        for sample, chromosome, segment in _labelled_segments(result)
    )
    write_rows([_SEG_HEADER, *rows], out)


def write_cns(result: SegmentedSamples, out: BinaryIO) -> None:
    rows = (
        (token(segment.chromosome), *half_open(segment), "-", decimal(segment.mean), segment.n_probes)
        for segment in only_sample(result, "CNVkit .cns").segments
    )
    write_rows([_CNS_HEADER, *rows], out)


def write_segment_table(result: SegmentedSamples, out: BinaryIO) -> None:
    genome = safe_text(result.genome)
    rows = (
        (
            *(sample, chromosome, segment.start, segment.end, segment.n_probes),
            *map(decimal, (segment.mean, segment.median, segment.sd)),
            *(segment.call, significant(segment.q_value), genome),
        )
        for sample, chromosome, segment in _labelled_segments(result)
    )
    write_rows([_TSV_HEADER, *rows], out)


def _labelled_segments(result: SegmentedSamples) -> Iterator[tuple[str, str, Segment]]:
    chromosome_label = cache(safe_text)
    for label, sample in labelled_samples(result):
        for segment in sample.segments:
            yield label, chromosome_label(segment.chromosome), segment
