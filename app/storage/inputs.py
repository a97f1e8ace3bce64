"""Parsed inputs. Jobs may share one, and it goes with the last of them."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from segfold.app.storage.dialects import reading
from segfold.app.storage.packing import Chunk, Dataset, Packed, unpack
from segfold.app.storage.tables import input_chunks, inputs, jobs


class Gone(LookupError):
    """The job, and what was stored for it, has been deleted."""


def insert(connection: sa.Connection, input_id: str, packed: Packed, read_options: dict[str, Any]) -> None:
    connection.execute(inputs.insert(), {"id": input_id, "header": packed.header, "read_options": read_options})
    rows = [{"input_id": input_id, **chunk._asdict()} for chunk in packed.chunks]
    # The database copies all of a statement's values, so each gets only a few chunks.
    connection.execute(input_chunks.insert().execution_options(insertmanyvalues_page_size=8), rows)


def load(engine: sa.Engine, input_id: str, without: Collection[str] = ()) -> Dataset:
    """Leaving out a field, such as `probe_names`, saves the time to read it."""
    wanted = sa.select(input_chunks.c.part, input_chunks.c.position, input_chunks.c.content).where(
        input_chunks.c.input_id == input_id, *(input_chunks.c.part != part for part in without)
    )
    with reading(engine) as connection:
        chunks = [Chunk(*row) for row in connection.execute(wanted)]
        # Read last: if the header is still there, so was every chunk.
        header = _field(connection, input_id, inputs.c.header)
    return unpack(Packed(header, chunks), without)


def read_options(engine: sa.Engine, input_id: str) -> dict[str, Any]:
    with reading(engine) as connection:
        return _field(connection, input_id, inputs.c.read_options)


def delete_if_unused(connection: sa.Connection, input_id: str) -> None:
    # Without the lock, the last two jobs deleted at once would each leave the input to the other.
    connection.execute(sa.select(inputs.c.id).where(inputs.c.id == input_id).with_for_update())
    connection.execute(inputs.delete().where(inputs.c.id == input_id, ~sa.exists().where(jobs.c.input_id == input_id)))


def _field(connection: sa.Connection, input_id: str, column: sa.ColumnElement[Any]) -> dict[str, Any]:
    value: dict[str, Any] | None = connection.scalar(sa.select(column).where(inputs.c.id == input_id))
    if value is None:
        raise Gone
    return value
