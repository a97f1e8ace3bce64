"""Draft the next migration from the changes to the tables: `python -m segfold.migrations 0002 "Add a column"`."""

import sys
from tempfile import TemporaryDirectory

from alembic import command

from segfold.app.storage.database import alembic_config, open_database

if __name__ == "__main__":
    revision, message = sys.argv[1:]
    with TemporaryDirectory() as folder, open_database(f"sqlite:///{folder}/draft.db").connect() as connection:
        command.revision(alembic_config(connection), message, autogenerate=True, rev_id=revision)
