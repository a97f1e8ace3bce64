"""How often each place is gained or lost, among the samples that were called there."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Protocol

from segfold.core.genome.regions import Region
from segfold.core.segmentation.results import Quality, Segment

_GAINS = ("gain", "amplification")
_LOSSES = ("loss", "deep_loss")


class CalledSample(Protocol):
    qc: Quality
    segments: list[Segment]


@dataclass(slots=True)
class Frequency:
    """A stretch with constant counts of samples. `gain` and `loss` are shares of `n_called`, and null if that is 0."""

    chromosome: str
    start: int
    end: int
    n_called: int
    n_gained: int
    n_lost: int
    gain: float | None
    loss: float | None


def call_frequencies(samples: Iterable[CalledSample], chromosomes: Iterable[Region]) -> list[Frequency]:
    """Stretches that cover `chromosomes`, which must hold every segment. Each sample's segments are in order.

    A sample that was not called at a place, or has no values there, does not count as normal: it does not count.
    One that failed QC counts nowhere, since its calls alone would raise the shares.
    """
    # For each chromosome, by how much the counts of called, gained and lost samples change at each position.
    changes: dict[str, list[Counter[int]]] = defaultdict(lambda: [Counter(), Counter(), Counter()])
    for sample in samples:
        if sample.qc.status == "fail":
            continue
        for name, group in groupby(sample.segments, lambda segment: segment.chromosome):
            own = list(group)
            spans = _called_spans(own), _spans_of(own, _GAINS), _spans_of(own, _LOSSES)
            for change, covered in zip(changes[name], spans, strict=True):
                _count_once(change, covered)
    return [step for chromosome in chromosomes for step in _steps(chromosome, *changes[chromosome.chromosome])]


def _called_spans(segments: list[Segment]) -> Iterator[tuple[int, int]]:
    """The bases between two called segments count too.

    Otherwise the samples that share a breakpoint would all drop out there, and the rest would make a false peak.
    """
    for is_called, group in groupby(segments, lambda segment: segment.call != "not_called"):
        if is_called:
            run = list(group)
            yield run[0].start, max(segment.end for segment in run)


def _spans_of(segments: list[Segment], calls: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    return ((segment.start, segment.end) for segment in segments if segment.call in calls)


def _count_once(change: Counter[int], spans: Iterable[tuple[int, int]]) -> None:
    """One sample's segments overlap where its probes do."""
    reached = -1
    for start, end in spans:
        if end > reached:
            change[max(start, reached + 1)] += 1
            change[end + 1] -= 1
            reached = end


def _steps(chromosome: Region, called: Counter[int], gained: Counter[int], lost: Counter[int]) -> Iterator[Frequency]:
    borders = {position for change in (called, gained, lost) for position, by in change.items() if by}
    n_called = n_gained = n_lost = 0
    for start, stop in pairwise(sorted(borders | {chromosome.start, chromosome.end + 1})):
        n_called, n_gained, n_lost = n_called + called[start], n_gained + gained[start], n_lost + lost[start]
        gain, loss = (n_gained / n_called, n_lost / n_called) if n_called else (None, None)
        yield Frequency(chromosome.chromosome, start, stop - 1, n_called, n_gained, n_lost, gain, loss)
