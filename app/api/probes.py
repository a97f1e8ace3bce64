"""Probe values for plots."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from segfold.app.api import openapi
from segfold.app.api.dependencies import ContextDep, OwnJob, Parameters
from segfold.app.api.probe_tracks import ProbeTrack, load_track
from segfold.app.formats.thinning import thin
from segfold.app.formats.writers.samples import sample_index
from segfold.app.storage.segments import Region
from segfold.core.arrays import Integers
from segfold.core.errors import InputError

router = APIRouter(tags=["Results"])

_UNTHINNED_PER_COLUMN = 20


class ProbeQuery(Parameters):
    sample: str | None = Field(default=None, description="By default, the first.")
    region: str | None = Field(
        default=None,
        max_length=1000,
        description="`chr8`, `chr8:120M-130M`, or `chr7:100M to chr9` across chromosomes. By default, the genome.",
    )
    columns: int = Field(default=1000, ge=1, le=2000, description="The plot's width, which sets how far to thin.")


class Locus(BaseModel):
    chromosome: str = Field(examples=["8"])
    position: int = Field(examples=[120_000_000])


class ChromosomeProbes(BaseModel):
    name: str = Field(examples=["8"])
    positions: list[int] = Field(description="Each probe's start, in order.", examples=[[127_735_434, 127_741_434]])
    values: list[float] = Field(description="Log2 ratios, centred as the segments' means are.", examples=[[0.02, 1.91]])
    counts: list[int] = Field(description="How many probes each stands for, itself included.", examples=[[14, 1]])


class Probes(BaseModel):
    sample: str
    start: Locus
    end: Locus
    n_probes: int = Field(description="The probes with a value in the region, before thinning.")
    chromosomes: list[ChromosomeProbes]


@router.get(
    "/v1/jobs/{job_id}/probes",
    summary="Get a segmentation's probes, thinned for a plot",
    response_model=Probes,
    responses=openapi.problems(404, 409),
)
async def get_probes(job: OwnJob, context: ContextDep, query: Annotated[ProbeQuery, Query()]) -> Response:
    """Where probes crowd, one stands for those that a plot would draw on the same spot. Outlying ones are all kept."""
    if job.kind != "segmentation":
        raise InputError(f"Only a segmentation has probes, and this is a {job.kind} job.")
    samples = job.input["samples"]
    row = 0 if query.sample is None else sample_index(samples, query.sample)

    def write() -> str:
        track = load_track(context.service, job, row)
        return _probes(track, samples[row], query).model_dump_json()

    # Only the first request for a sample is large work. A zoom must not wait behind other people's uploads.
    is_loaded = (job.id, row) in (load_track.cache or ())
    content = await context.work(0 if is_loaded else 8 * job.input["n_values"], write)
    return Response(content, media_type="application/json")


def _probes(track: ProbeTrack, sample: str, query: ProbeQuery) -> Probes:
    first, last = _ends(track, query.region)
    inside = track.between(first, last)
    n_probes = inside.stop - inside.start
    if n_probes <= _UNTHINNED_PER_COLUMN * query.columns:
        kept, counts = np.arange(n_probes), np.ones(n_probes, np.int64)
    else:
        kept, counts = thin(track.places[inside], track.values[inside], query.columns)
    return Probes(
        sample=sample,
        start=Locus(chromosome=first.chromosome, position=first.start),
        end=Locus(chromosome=last.chromosome, position=last.end),
        n_probes=n_probes,
        chromosomes=_by_chromosome(track, inside.start + kept, counts),
    )


def _ends(track: ProbeTrack, region: str | None) -> tuple[Region, Region]:
    if not region:
        return next(iter(track.chromosomes.values())), next(reversed(track.chromosomes.values()))
    head, _, tail = region.partition(" to ")
    first, last = track.find(head), track.find(tail or head)
    order = list(track.chromosomes)
    if (order.index(last.chromosome), last.end) < (order.index(first.chromosome), first.start):
        raise InputError("`region` ends before it starts.", field="region")
    return first, last


def _by_chromosome(track: ProbeTrack, kept: Integers, counts: Integers) -> list[ChromosomeProbes]:
    places, values = track.places[kept], track.values[kept].astype(np.float64).round(4)
    stops = places.searchsorted([track.offsets[name] + whole.end for name, whole in track.chromosomes.items()], "right")
    return [
        ChromosomeProbes(
            name=name,
            positions=(places[start:stop] - offset).astype(np.int64).tolist(),
            values=values[start:stop].tolist(),
            counts=counts[start:stop].tolist(),
        )
        for (name, offset), start, stop in zip(track.offsets.items(), [0, *stops], stops, strict=False)
        if stop > start
    ]
