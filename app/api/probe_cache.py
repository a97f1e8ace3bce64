"""One sample's probes along the genome, kept in memory so that zooming does not read the database."""

import threading
from dataclasses import dataclass
from typing import cast

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from pydantic import BaseModel

from segfold.app.jobs.service import Service
from segfold.app.models.inputs import Profile
from segfold.app.storage import inputs, results
from segfold.app.storage.jobs import JobRow
from segfold.core.arrays import Floats
from segfold.core.errors import InputError
from segfold.core.genome.chromosomes import bare_name
from segfold.core.genome.regions import Region, parse_region

# Enough for one sample of 27 million probes, or ten of the densest arrays.
_CACHE_BYTES = 320 << 20
_CACHED_CHROMOSOMES = 100_000


@dataclass(frozen=True)
class GenomeOffsets:
    """The chromosomes lie end to end, each from its first probe to its last. A place is a position plus an offset."""

    chromosomes: dict[str, Region]
    offsets: dict[str, float]
    n_probes: list[int]

    def ends(self, region: str | None) -> tuple[Region, Region]:
        """The parts of `region` on its first chromosome and on its last."""
        if not region:
            return next(iter(self.chromosomes.values())), next(reversed(self.chromosomes.values()))
        head, _, tail = region.partition(" to ")
        first, last = self._find(head), self._find(tail or head)
        order = list(self.chromosomes)
        if (order.index(last.chromosome), last.end) < (order.index(first.chromosome), first.start):
            raise InputError("`region` ends before it starts.", field="region")
        return first, last

    def span(self, region: str | None) -> tuple[float, float]:
        """The first and last place of `region`. An end beyond its chromosome does not reach into the next."""
        first, last = self.ends(region)
        opening, closing = self.chromosomes[first.chromosome], self.chromosomes[last.chromosome]
        low = self.offsets[first.chromosome] + min(max(first.start, opening.start), opening.end + 1)
        high = self.offsets[last.chromosome] + max(min(last.end, closing.end), closing.start - 1)
        return low, high

    def _find(self, text: str) -> Region:
        """The region that `text` names, under the input's own name for its chromosome and not past its last probe."""
        text = text.strip()
        # Some contigs have colons in their names.
        name = text if text in self.chromosomes else text.rpartition(":")[0] or text
        _, start, end = parse_region("chr" + text.removeprefix(name))
        wanted = bare_name(name.strip()).upper()
        spelt_otherwise = (each for each in self.chromosomes.values() if bare_name(each.chromosome).upper() == wanted)
        whole = self.chromosomes.get(name) or next(spelt_otherwise, None)
        if whole is None:
            example = next(iter(self.chromosomes))
            message = f"There is no chromosome {name!r}. Write `region` like {example} or {example}:120M-130M."
            raise InputError(message, field="region")
        return Region(whole.chromosome, max(start, min(whole.start, end)), min(end, max(whole.end, start)))


@dataclass(frozen=True)
class ProbeTrack:
    """The probes that have a value, centred."""

    genome: GenomeOffsets
    places: Floats
    values: NDArray[np.float32]

    @property
    def n_bytes(self) -> int:
        return self.places.nbytes + self.values.nbytes + 400 * len(self.genome.chromosomes)

    def within(self, region: str | None) -> slice:
        low, high = self.genome.span(region)
        return slice(int(self.places.searchsorted(low)), int(self.places.searchsorted(high, "right")))


@cached(
    LRUCache(_CACHED_CHROMOSOMES, getsizeof=lambda genome: len(genome.chromosomes)),
    key=lambda service, job, profile=None: job.id,
    lock=threading.Lock(),
)
def load_offsets(service: Service, job: JobRow, profile: Profile | None = None) -> GenomeOffsets:
    """A caller that has the job's `profile` saves reading it again."""
    profile = profile or _load_coordinates(service, job)
    firsts = np.append(0, np.flatnonzero(profile.chromosomes[1:] != profile.chromosomes[:-1]) + 1)
    names = [profile.chromosome_names[at] for at in profile.chromosomes[firsts]]
    starts = profile.starts[firsts]
    ends = np.maximum.reduceat(profile.starts if profile.ends is None else profile.ends, firsts)
    offsets = np.cumsum(ends - starts + 1.0) - ends
    return GenomeOffsets(
        chromosomes={name: Region(name, int(starts[at]), int(ends[at])) for at, name in enumerate(names)},
        offsets=dict(zip(names, offsets.tolist(), strict=True)),
        n_probes=np.diff(firsts, append=len(profile.starts)).tolist(),
    )


@cached(
    LRUCache(_CACHE_BYTES, getsizeof=lambda track: track.n_bytes),
    key=lambda service, job, row: (job.id, row),
    condition=threading.Condition(),
)
def load_track(service: Service, job: JobRow, row: int) -> ProbeTrack:
    profile = _load_coordinates(service, job)
    genome = load_offsets(service, job, profile)
    places = np.repeat(list(genome.offsets.values()), genome.n_probes)
    places += profile.starts
    shift = _centring(service, job).samples[row].shift
    values = (inputs.load_sample(service.engine, job.input_id, row) - shift).astype(np.float32)
    present = np.isfinite(values)
    if not present.all():
        places, values = places[present], values[present]
    return ProbeTrack(genome, places, values)


def _load_coordinates(service: Service, job: JobRow) -> Profile:
    return cast(
        Profile, inputs.load(service.engine, job.input_id, without=("values", "probe_names", "weights", "signals"))
    )


class _Shift(BaseModel):
    shift: float


class _Centring(BaseModel):
    """All that a track needs of a result. Building the segments of hundreds of samples would take far longer."""

    samples: list[_Shift]


@cached(LRUCache(16), key=lambda service, job: job.id, lock=threading.Lock())
def _centring(service: Service, job: JobRow) -> _Centring:
    return _Centring.model_validate_json(results.load_json(service.engine, job.number))
