"""What is deleted leaves SQLite's files, and not only its tables."""

import sqlite3
import subprocess
from contextlib import closing

import sqlalchemy as sa

from segfold.app.storage.database import open_database
from tests.support.examples import submit
from tests.support.processes import Lab, eventually


def test_a_deleted_job_is_erased_even_if_a_reader_or_a_crash_comes_between(tmp_path):
    def on_disk(text):
        # Not by this process: closing the file would drop the locks of its connection.
        return subprocess.run(["grep", "-qi", text, *tmp_path.glob("segfold.db*")]).returncode == 0

    with Lab(tmp_path) as lab:
        server = lab.serve()
        first, second, _ = (
            submit(server.http, f"{name}-sample", reference=f"{name}-order", metadata={"note": f"{name}-" * 1000})
            for name in ("Abara", "Brandt", "Costa")
        )
        with closing(sqlite3.connect(tmp_path / "segfold.db")) as backup:
            backup.execute("BEGIN")
            backup.execute("SELECT * FROM jobs").fetchall()
            server.http.delete(first["links"]["self"]).raise_for_status()
            assert submit(server.http)["status"] == "succeeded"
            assert on_disk("Abara")
            backup.rollback()
            eventually(lambda: not on_disk("Abara"), 10)

            backup.execute("BEGIN")
            backup.execute("SELECT * FROM jobs").fetchall()
            server.http.delete(second["links"]["self"]).raise_for_status()
            server.kill()
            backup.rollback()
            assert on_disk("Brandt")
            lab.serve("--no-worker")
            eventually(lambda: not on_disk("Brandt"), 10)
        assert on_disk("Costa")


def test_deleted_rows_are_overwritten_whatever_the_default_of_the_build(tmp_path):
    def as_in_other_builds(dialect, record, arguments, options):
        connection = sqlite3.connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    engine = open_database(f"sqlite:///{tmp_path}/segfold.db")
    engine.dispose()
    sa.event.listen(engine, "do_connect", as_in_other_builds)
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA secure_delete").scalar() == 1
    engine.dispose()
