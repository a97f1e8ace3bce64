"""One sample's probes along the genome, kept in memory so that zooming does not read the database."""

import threading
from dataclasses import dataclass
from typing import cast

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from segfold.app.api.regions import parse_region
from segfold.app.api.results import load_result
from segfold.app.formats.datasets import Profile
from segfold.app.formats.documents import SegmentedSamples
from segfold.app.jobs.service import Service
from segfold.app.storage import inputs
from segfold.app.storage.jobs import JobRow
from segfold.app.storage.segments import Region
from segfold.core.arrays import Floats
from segfold.core.chromosomes import bare_name
from segfold.core.errors import InputError

# Enough for one sample of 27 million probes, or ten of the densest arrays.
_CACHE_BYTES = 320 << 20


@dataclass(frozen=True)
class ProbeTrack:
    """The chromosomes lie end to end, each from its first probe to its last. A place is a position plus an offset."""

    chromosomes: dict[str, Region]
    offsets: dict[str, float]
    places: Floats
    values: NDArray[np.float32]

    @property
    def n_bytes(self) -> int:
        return self.places.nbytes + self.values.nbytes + 400 * len(self.chromosomes)

    def find(self, text: str) -> Region:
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

    def between(self, first: Region, last: Region) -> slice:
        """The probes from the start of one region to the end of another."""
        low = self.offsets[first.chromosome] + np.clip(first.start, *self._limits(first, 0, 1))
        high = self.offsets[last.chromosome] + np.clip(last.end, *self._limits(last, -1, 0))
        return slice(int(self.places.searchsorted(low)), int(self.places.searchsorted(high, "right")))

    def _limits(self, region: Region, before: int, after: int) -> tuple[int, int]:
        whole = self.chromosomes[region.chromosome]
        return whole.start + before, whole.end + after


@cached(
    LRUCache(_CACHE_BYTES, getsizeof=lambda track: track.n_bytes),
    key=lambda service, job, row: (job.id, row),
    condition=threading.Condition(),
)
def load_track(service: Service, job: JobRow, row: int) -> ProbeTrack:
    shift = _shifts(service, job)[row]
    profile = cast(Profile, inputs.load(service.engine, job.input_id, without=("probe_names", "weights")))
    return lay_out(profile, row, shift)


def lay_out(profile: Profile, row: int, shift: float) -> ProbeTrack:
    firsts = np.append(0, np.flatnonzero(profile.chromosomes[1:] != profile.chromosomes[:-1]) + 1)
    names = [profile.chromosome_names[at] for at in profile.chromosomes[firsts]]
    starts = profile.starts[firsts]
    ends = np.maximum.reduceat(profile.starts if profile.ends is None else profile.ends, firsts)
    offsets = np.cumsum(ends - starts + 1.0) - ends
    places = np.repeat(offsets, np.diff(firsts, append=len(profile.starts)))
    places += profile.starts
    values = (profile.values[row] - shift).astype(np.float32)
    present = np.isfinite(values)
    if not present.all():
        places, values = places[present], values[present]
    chromosomes = {name: Region(name, int(starts[at]), int(ends[at])) for at, name in enumerate(names)}
    return ProbeTrack(chromosomes, dict(zip(names, offsets.tolist(), strict=True)), places, values)


@cached(LRUCache(16), key=lambda service, job: job.id, lock=threading.Lock())
def _shifts(service: Service, job: JobRow) -> list[float]:
    """Kept, since a result of hundreds of samples takes longer to open than one sample's probes."""
    return [sample.shift for sample in cast(SegmentedSamples, load_result(service, job)).samples]
