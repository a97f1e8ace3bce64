"""POST a file to see how it would be read."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from segfold.app.api import openapi
from segfold.app.api.dependencies import ContextDep, Parameters
from segfold.app.api.errors import problem
from segfold.app.api.request_bodies import FormBody, receive_body, validate
from segfold.app.formats.readers.inspection import inspect_file
from segfold.app.models.input_report import Inspection
from segfold.app.models.options import InspectOptions
from segfold.core.errors import InputError

router = APIRouter(tags=["Submit"])


@router.post(
    "/v1/inspect",
    summary="Show how a file would be read",
    response_model=Inspection,
    openapi_extra=openapi.inspection_body(),
    responses=openapi.problems(400, 413, 415, 507),
)
async def inspect(request: Request, context: ContextDep, _: Annotated[Parameters, Query()]) -> Inspection | Response:
    """Nothing is stored or run. If a table is found but cannot be read, the 422 has its columns and first rows."""
    async with receive_body(request, context.service.settings) as body:
        if not isinstance(body, FormBody):
            raise HTTPException(415, "Send the file as multipart/form-data.")
        inspection = await context.work(body.n_bytes, lambda: _inspect(body))
    if inspection.problem is None:
        return inspection
    table = inspection.model_dump(include={"kind", "column_names", "preview"})
    return problem(422, inspection.problem.message, **inspection.problem.model_dump(exclude={"message"}), **table)


def _inspect(body: FormBody) -> Inspection:
    options = validate(InspectOptions, body.fields(InspectOptions))
    file = body.source("file")
    if file is None:
        raise InputError("Upload the data as `file`.", field="file")
    return inspect_file(file, options, body.source("probe_map"))
