"""Stored segments by region, across jobs."""

from typing import Annotated, get_args

from fastapi import APIRouter, Query
from pydantic import Field

from segfold.app.api.dependencies import Paging, Project, ServiceDep
from segfold.app.jobs.service import Service
from segfold.app.models.jobs import SegmentPage, StoredSegment
from segfold.app.models.messages import quoted
from segfold.app.storage.segments import overlapping
from segfold.core.errors import InputError
from segfold.core.genome.chromosomes import is_usual_chromosome
from segfold.core.genome.regions import Region, parse_region
from segfold.core.segmentation.results import Call

router = APIRouter(tags=["Results"])


class SegmentQuery(Paging):
    region: str = Field(description="1-based and inclusive.", examples=["chr8:128000000-129000000"])
    genome: str = Field(min_length=1, description="The build, or `unknown` for jobs that have none.", examples=["hg38"])
    call: list[Call] = Field(default=[], description="Repeat it for any of several. By default, every call.")
    cursor: str | None = Field(default=None, pattern=r"^[0-9]{1,18}$", description="From the page before.")


@router.get("/v1/segments", summary="Find the segments that overlap a region, newest first")
def find_segments(query: Annotated[SegmentQuery, Query()], project: Project, service: ServiceDep) -> SegmentPage:
    region, calls = _known_region(service, project, query), query.call or get_args(Call)
    before = int(query.cursor) if query.cursor else None
    found = overlapping(service.engine, project, query.genome, region, calls, query.limit + 1, before)
    page = found[: query.limit]
    return SegmentPage(
        genome=query.genome,
        segments=[StoredSegment.model_validate(dict(row)) for row in page],
        next_cursor=str(page[-1]["number"]) if found[query.limit :] else None,
    )


def _known_region(service: Service, project: str, query: SegmentQuery) -> Region:
    """A gene or a band would be taken for a chromosome with no segments, and the empty answer for a negative one."""
    region = parse_region(query.region)
    if is_usual_chromosome(region.chromosome):
        return region
    if not overlapping(service.engine, project, query.genome, parse_region(region.chromosome), get_args(Call), 1, None):
        raise InputError(
            f"No stored segment is on a chromosome named {quoted(region.chromosome)}. "
            "`region` takes coordinates, such as chr8:128M-129M, and not genes or bands.",
            field="region",
        )
    return region
