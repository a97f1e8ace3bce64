from contextlib import contextmanager, nullcontext
from uuid import uuid4

import pytest

from segfold.app.cli import run
from segfold.app.storage.database import open_database
from segfold.app.storage.keys import create_key
from tests.app.cli.running import Outcome
from tests.support.examples import RIGGED
from tests.support.postgres import SERVER_URL, Cluster, find_program, fresh_database
from tests.support.processes import Lab


@pytest.fixture(scope="session", params=["sqlite", "postgresql"] if SERVER_URL else ["sqlite"])
def backend(request):
    return request.param


@contextmanager
def _lab(backend, folder, **settings):
    database = fresh_database(SERVER_URL) if backend == "postgresql" else nullcontext()
    with database as url, Lab(folder, url, RIGGED, **settings) as lab:
        yield lab


@pytest.fixture
def lab(backend, tmp_path):
    """An empty database and no process yet. Leases are short, so that a dead worker is soon noticed."""
    with _lab(backend, tmp_path, lease_seconds=3) as lab:
        yield lab


@pytest.fixture(scope="session")
def shared_lab(backend, tmp_path_factory):
    """One server for all the tests that need no settings of their own."""
    with _lab(backend, tmp_path_factory.mktemp(backend), callback_hosts="127.0.0.1", callback_retry_seconds=0.1) as lab:
        lab.server = lab.serve()
        lab.engine = open_database(lab.database_url)
        yield lab
        lab.engine.dispose()


@pytest.fixture
def new_project(shared_lab):
    """Makes a client whose project has no jobs yet."""
    return lambda: shared_lab.client(shared_lab.server, create_key(shared_lab.engine, uuid4().hex, "test"))


@pytest.fixture
def http(new_project):
    return new_project()


@pytest.fixture
def cluster():
    if not SERVER_URL or not find_program("initdb"):
        pytest.skip("set SEGFOLD_TEST_POSTGRES_URL, and install PostgreSQL's server programs")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def segfold(capfdbinary, tmp_path, monkeypatch):
    """The command, run in this process in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEGFOLD_API_KEY", raising=False)

    def command(*arguments):
        capfdbinary.readouterr()
        status = run([str(argument) for argument in arguments])
        stdout, stderr = capfdbinary.readouterr()
        return Outcome(status, stdout, stderr.decode())

    return command


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A folder with profile.tsv, pair.tsv (two samples), p-values.tsv and values.tsv."""
    folder = tmp_path_factory.mktemp("inputs")
    for kind in ("profile", "p-values", "values"):
        assert run(["simulate", kind, "--size", "3000", "--events", "8", "-o", str(folder / f"{kind}.tsv")]) == 0
    rows = (folder / "profile.tsv").read_text().splitlines()[1:]
    mirrored = [f"{row}\t{-float(row.split()[-1])}" for row in rows]
    (folder / "pair.tsv").write_text("\n".join(["chromosome\tposition\tleft\tright", *mirrored, ""]))
    # Compile now, so that no test meets the notice unawares.
    assert run(["segment", str(folder / "profile.tsv"), "-o", str(folder / "profile.seg")]) == 0
    return folder


@pytest.fixture(scope="session")
def url(tmp_path_factory, inputs):
    with Lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab.serve().url
