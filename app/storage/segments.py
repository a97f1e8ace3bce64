"""Every stored segment, indexed for queries by region."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from segfold.app.models.results import SegmentedSamples
from segfold.app.storage.dialects import insert_many, searching
from segfold.app.storage.jobs import JobRow
from segfold.app.storage.labels import digest
from segfold.app.storage.tables import jobs, segments
from segfold.core.genome.build_names import build_key
from segfold.core.genome.chromosomes import chromosome_key
from segfold.core.genome.regions import Region

_BATCH = 5000
_COPIED = ("chromosome", "start", "end", "n_probes", "mean", "call", "q_value")


def rows_of(job: JobRow, result: SegmentedSamples) -> list[dict[str, Any]]:
    return [
        {
            "job_number": job.number,
            "track": _track(job.project, result.genome, segment.chromosome, segment.call),
            "sample": sample.name,
            **{name: getattr(segment, name) for name in _COPIED},
        }
        # Queries read the rows backwards, which then puts each job's segments in the result's order.
        for sample in reversed(result.samples)
        for segment in reversed(sample.segments)
    ]


def insert(connection: sa.Connection, rows: list[dict[str, Any]]) -> None:
    # In batches, so that a cohort's transaction is never idle for long while its rows are prepared.
    for start in range(0, len(rows), _BATCH):
        insert_many(connection, segments, rows[start : start + _BATCH])


def overlapping(
    engine: sa.Engine, project: str, genome: str, region: Region, calls: Collection[str], limit: int, before: int | None
) -> list[sa.RowMapping]:
    """Newest first. `before` is the number of the last segment on the previous page."""
    # One scan of the index for each call, each in order and stopping at the limit, without touching the table.
    scan = sa.select(segments.c.number).where(segments.c.start <= region.end, segments.c.end >= region.start)
    if before is not None:
        scan = scan.where(segments.c.number < before)
    scan = scan.order_by(segments.c.number.desc()).limit(limit)
    numbers: list[int] = []
    with searching(engine) as connection:
        for call in set(calls):
            track = _track(project, genome, region.chromosome, call)
            numbers += connection.scalars(scan.where(segments.c.track == track))
        found = (
            sa.select(segments, jobs.c.id.label("job_id"), jobs.c.reference)
            .join_from(segments, jobs)
            .where(segments.c.number.in_(sorted(numbers)[-limit:]), jobs.c.project == project)
        )
        return list(connection.execute(found.order_by(segments.c.number.desc())).mappings())


@lru_cache(maxsize=4096)
def _track(project: str, genome: str, chromosome: str, call: str) -> int:
    return int.from_bytes(digest(project, build_key(genome), chromosome_key(chromosome, genome), call)[:8], signed=True)
