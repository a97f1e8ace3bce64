"""Alembic runs this on the connection that `segfold.app.storage.database` hands it."""

from alembic import context
from sqlalchemy.schema import SchemaItem

from segfold.app.storage.tables import schema


def _is_ours(name: str | None, kind: str, _parents: object) -> bool:
    # On SQLite the queue's tables share our namespace.
    return kind != "table" or name in schema.tables


def _is_for_this_database(item: SchemaItem, *_details: object) -> bool:
    return item.info.get("only") in (None, context.get_bind().dialect.name)


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=schema,
    include_name=_is_ours,
    include_object=_is_for_this_database,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
