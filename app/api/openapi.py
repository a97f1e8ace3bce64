"""The parts of the OpenAPI document that FastAPI cannot see, because the routes read their bodies themselves."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from segfold.app.analyses.registry import ANALYSES, AnyAnalysis
from segfold.app.api.errors import MEDIA_TYPE
from segfold.app.jobs.submission import Envelope
from segfold.app.models.jobs import JobEvent, Problem
from segfold.app.models.options import InspectOptions

Schema = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"
_FILE = {"type": "string", "format": "binary", "contentMediaType": "application/octet-stream"}
_FILES = {
    "file": _FILE | {"description": "A table, as text, xlsx or Parquet, gzipped or not."},
    "probe_map": _FILE | {"description": "The probes' coordinates, for a profile that has none."},
}
_PROBLEMS = {
    400: "The body is malformed.",
    401: "A key is required, and none was sent or it is not valid.",
    403: "The server has no keys, and the request has a foreign Host or Origin.",
    404: "The project has no such job.",
    409: "The job's status does not allow it.",
    413: "A limit of size or effort is passed.",
    415: "The body is neither a form nor JSON.",
    422: "The data, an option or a parameter cannot be used.",
    429: "Too many requests or queued jobs. See `Retry-After`.",
    503: "The database is unavailable. See `Retry-After`.",
    507: "The disk is full.",
}
_EXAMPLES: dict[str, Schema] = {
    "segmentation": {
        "values": [0.02, -0.05, 0.04, 0.01, -0.03, 0.61, 0.55, 0.58, 0.63, 0.57],
        "chromosomes": ["8"] * 10,
        "positions": list(range(127_000_000, 129_000_000, 200_000)),
        "genome": "hg38",
        "reference": "order-0412",
    },
    "pi0": {"p_values": [0.0001, 0.004, 0.03, 0.21, 0.38, 0.47, 0.62, 0.75, 0.84, 0.97]},
    "density": {"values": [1.2, 1.9, 2.1, 2.3, 2.4, 2.8, 3.1, 3.3, 4.6, 5.9]},
}

_CALLBACK: Schema = {
    "summary": "Sent to a job's `callback_url` when it ends, signed as in Standard Webhooks",
    "requestBody": {"content": {"application/json": {"schema": {"$ref": _REFERENCE.format(model="JobEvent")}}}},
    "responses": {"2XX": {"description": "Received. After any other answer it is sent again."}},
}

ACCEPTED: Schema = {
    "description": "The job is stored and will be run.",
    "headers": {
        "Location": {"description": "The job's path.", "required": True, "schema": {"type": "string"}},
        "Idempotent-Replayed": {"description": "Set if an earlier request made the job.", "schema": {"type": "string"}},
    },
}


def problems(*statuses: int) -> dict[int | str, Schema]:
    content = {MEDIA_TYPE: {"schema": _reference("Problem")}}
    return {status: {"description": _PROBLEMS[status], "content": content} for status in statuses}


def submission_body(analysis: AnyAnalysis) -> Schema:
    name = analysis.kind.capitalize()
    content = {
        "multipart/form-data": {"schema": _reference(f"{name}Upload")},
        "application/json": {"schema": _reference(f"{name}Request"), "example": _EXAMPLES[analysis.kind]},
    }
    return {"requestBody": {"required": True, "content": content}}


def inspection_body() -> Schema:
    content = {"multipart/form-data": {"schema": _reference("InspectionUpload")}}
    return {"requestBody": {"required": True, "content": content}}


def result_response() -> Schema:
    content = {
        export.media_type.partition(";")[0]: {"schema": {"type": "string", "format": "binary"}}
        for analysis in ANALYSES.values()
        for export in analysis.exports.values()
    }
    documents = {"anyOf": [_reference(analysis.result.__name__) for analysis in ANALYSES.values()]}
    return {"description": "The result.", "content": content | {"application/json": {"schema": documents}}}


def complete_document(app: FastAPI) -> None:
    """Add the schemas that the functions above refer to."""
    app.openapi()["webhooks"] = {"job-ended": {"post": _CALLBACK}}
    schemas = app.openapi()["components"]["schemas"]
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(Problem, "validation"), (JobEvent, "serialization")]
    models += [(analysis.result, "serialization") for analysis in ANALYSES.values()]
    schemas |= models_json_schema(models, ref_template=_REFERENCE)[1]["$defs"]
    schemas["InspectionUpload"] = _object(_FILES | _form_fields(InspectOptions), required=["file"])
    metadata = {"type": "string", "contentMediaType": "application/json", "description": "A JSON object, as text."}
    for kind, analysis in ANALYSES.items():
        form = _FILES | _form_fields(analysis.options) | _form_fields(Envelope) | {"metadata": metadata}
        flat = _fields(analysis.arrays) | _fields(analysis.options) | _fields(Envelope)
        data = analysis.arrays.model_json_schema()["required"]
        schemas[f"{kind.capitalize()}Upload"] = _object(form)
        schemas[f"{kind.capitalize()}Request"] = _object(flat, anyOf=[{"required": data}, {"required": ["from_job"]}])


def _reference(name: str) -> Schema:
    return {"$ref": _REFERENCE.format(model=name)}


def _object(properties: Schema, **rules: Any) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False, **rules}


def _fields(model: type[BaseModel]) -> Schema:
    properties: Schema = model.model_json_schema()["properties"]
    return properties


def _form_fields(model: type[BaseModel]) -> Schema:
    """A form has no null: the field is left out."""
    fields = _fields(model)
    for schema in fields.values():
        choices = [choice for choice in schema.pop("anyOf", []) if choice != {"type": "null"}]
        if choices:
            schema |= choices[0] if len(choices) == 1 else {"anyOf": choices}
        if schema.get("default") is None:
            schema.pop("default", None)
    return fields
