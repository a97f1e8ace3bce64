"""Routes about the server itself."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, Field

from segfold.app.api import openapi
from segfold.app.api.dependencies import ContextDep, Project, ServiceDep
from segfold.app.storage import keys, workers
from segfold.core import __version__

router = APIRouter(tags=["Server"])
open_router = APIRouter(tags=["Server"], responses=openapi.problems(403, 503))


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Readiness(Health):
    workers: int = Field(description="With none, jobs are accepted and wait.")


class ProjectDocument(BaseModel):
    name: str
    key_required: bool
    callback_secret: str = Field(description="Verifies the signatures of this project's callbacks.")


@open_router.get("/healthz", summary="Whether the process answers")
async def health() -> Health:
    return Health(status="ok", version=__version__)


@open_router.get("/readyz", summary="Whether jobs can be accepted")
def readiness(service: ServiceDep) -> Readiness:
    return Readiness(status="ok", version=__version__, workers=len(workers.alive(service.engine)))


@router.get("/metrics", summary="Figures for Prometheus", response_class=PlainTextResponse)
def metrics(context: ContextDep) -> Response:
    return Response(context.metrics.render(), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/project", summary="The project that the key belongs to")
async def get_project(project: Project, context: ContextDep) -> ProjectDocument:
    secret = await run_in_threadpool(keys.callback_secret, context.service.engine, project)
    return ProjectDocument(
        name=project, key_required=await context.authenticator.key_required(), callback_secret=secret
    )
