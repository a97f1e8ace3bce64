"""Results. Format 1 is the result's JSON document, compressed with Zstandard."""

import sqlalchemy as sa
import zstandard

from segfold.app.models.results import Result
from segfold.app.storage.dialects import reading
from segfold.app.storage.input_format import compress, require_known_format
from segfold.app.storage.inputs import Gone
from segfold.app.storage.tables import results

FORMAT_VERSION = 1
_OF_JOB = results.select().where(results.c.job_number == sa.bindparam("number"))


def pack(result: Result) -> bytes:
    return compress(result.model_dump_json(by_alias=True).encode())


def insert(connection: sa.Connection, job_number: int, packed: bytes) -> None:
    row = {"job_number": job_number, "format_version": FORMAT_VERSION, "content": packed}
    connection.execute(results.insert(), row)


def load_json(engine: sa.Engine, job_number: int) -> bytes:
    with reading(engine) as connection:
        row = connection.execute(_OF_JOB, {"number": job_number}).first()
    if row is None:
        raise Gone
    require_known_format(row.format_version, FORMAT_VERSION)
    return zstandard.decompress(row.content)
