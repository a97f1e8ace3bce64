"""Draft the next migration from the changes to the tables: `python -m segfold.migrations "Add a column"`."""

from argparse import ArgumentParser
from tempfile import TemporaryDirectory

from alembic import command
from alembic.script import ScriptDirectory

from segfold.app.storage.database import alembic_config, open_database

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m segfold.migrations", description="Draft the next migration.")
    parser.add_argument("message", help="what the migration does")
    message = parser.parse_args().message
    with TemporaryDirectory() as folder, open_database(f"sqlite:///{folder}/draft.db").connect() as connection:
        config = alembic_config(connection)
        newest = int(ScriptDirectory.from_config(config).get_current_head() or 0)
        command.revision(config, message, autogenerate=True, rev_id=f"{newest + 1:04}")
        print(ScriptDirectory.from_config(config).get_revision("head").path)
