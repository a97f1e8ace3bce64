"""PostgreSQL for tests and benchmarks: a fresh database on a given server, or a whole server of one's own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import sqlalchemy as sa

from tests.support.processes import free_port

SERVER_URL = os.environ.get("SEGFOLD_TEST_POSTGRES_URL")


def find_program(name):
    # Debian keeps the server's programs off the PATH.
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(found[-1]) if found else shutil.which(name)


@contextmanager
def fresh_database(server_url):
    url, name = sa.make_url(server_url).set(drivername="postgresql"), f"segfold_{uuid4().hex}"
    with psycopg.connect(url.render_as_string(hide_password=False), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Cluster:
    """A server on a free port, which the caller may stop, start and fill."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="segfold-postgres-"))
        self._port = free_port()
        self.url = f"postgresql://segfold@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        self.give(self.folder)
        self._run("initdb", "--pgdata=data", "--username=segfold", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait", "--options", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate", "--wait")

    def give(self, folder):
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")

    def _run(self, program, *arguments):
        # PostgreSQL refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        subprocess.run([find_program(program), *arguments], cwd=self.folder, user=user, check=True, capture_output=True)
