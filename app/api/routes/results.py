"""Results, in each of their formats."""

import io
import re
from collections.abc import AsyncIterator
from functools import cache
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from segfold.app.analyses.registry import ANALYSES
from segfold.app.api import openapi
from segfold.app.api.dependencies import ContextDep, OwnJob, Parameters
from segfold.app.formats.writers.segmentation.samples import choose_sample
from segfold.app.jobs.service import Service
from segfold.app.models.results import Result
from segfold.app.storage import inputs, results
from segfold.app.storage.jobs import JobRow
from segfold.core.errors import InputError

router = APIRouter(tags=["Results"])

_FORMATS = list(dict.fromkeys(name for analysis in ANALYSES.values() for name in analysis.exports))
_PIECE_BYTES = 1 << 20


class ResultQuery(Parameters):
    format: str = Field(
        default="json",
        description="`/v1/formats` has those of each kind of job.",
        json_schema_extra={"enum": [*_FORMATS]},
    )
    sample: str | None = Field(default=None, description="Only this sample of a segmentation.")


class Format(BaseModel):
    name: str
    label: str
    suffix: str
    media_type: str
    one_sample: bool = Field(description="Whether a result with several samples needs `sample`.")


def load_result(service: Service, job: JobRow) -> Result:
    result: Result = ANALYSES[job.kind].result.model_validate_json(_stored_json(service, job))
    return result


@router.get(
    "/v1/jobs/{job_id}/result",
    summary="Download a result",
    response_class=Response,
    responses={200: openapi.result_response(), **openapi.problems(404, 409, 413)},
)
async def get_result(job: OwnJob, context: ContextDep, query: Annotated[ResultQuery, Query()]) -> Response:
    exports = ANALYSES[job.kind].exports
    if query.format not in exports:
        raise InputError(f"The `format` of a {job.kind} result is one of {', '.join(exports)}.", field="format")
    export, service = exports[query.format], context.service
    as_stored = query.format == "json" and query.sample is None

    def write() -> memoryview:
        if as_stored:
            return memoryview(_stored_json(service, job) + b"\n")
        out = io.BytesIO()
        load_input = cache(lambda: inputs.load(service.engine, job.input_id))
        export.write(choose_sample(load_result(service, job), query.sample), load_input, out)
        return out.getbuffer()

    content = await context.work(0 if as_stored else 8 * job.input["n_values"], write)
    headers = {
        "Content-Disposition": _attachment(job, query.sample, export.suffix),
        "Content-Length": str(len(content)),
    }
    if len(content) <= _PIECE_BYTES:
        return Response(content, headers=headers, media_type=export.media_type)
    return StreamingResponse(_in_pieces(content), headers=headers, media_type=export.media_type)


@router.get("/v1/formats", summary="List the formats of each kind of result")
async def list_formats() -> dict[str, list[Format]]:
    return {
        kind: [Format.model_validate(vars(export) | {"name": name}) for name, export in analysis.exports.items()]
        for kind, analysis in ANALYSES.items()
    }


def _stored_json(service: Service, job: JobRow) -> bytes:
    if job.status != "succeeded":
        raise HTTPException(409, f"There is no result: the job's status is {job.status}. {job.error or ''}".strip())
    return results.load_json(service.engine, job.number)


def _attachment(job: JobRow, sample: str | None, suffix: str) -> str:
    """The kind is part of the name, so that a download never takes the input file's own."""
    stem = sample or re.sub(r"\.\w{1,7}(\.gz)?$", "", job.input["filename"] or "") or job.id
    name = re.sub(r"[^\w.+-]", "_", stem)[:100].lstrip(".") + f".{job.kind}{suffix}"
    plain = re.sub(r"[^ -~]", "_", name)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"


async def _in_pieces(content: memoryview) -> AsyncIterator[memoryview]:
    for start in range(0, len(content), _PIECE_BYTES):
        yield content[start : start + _PIECE_BYTES]
