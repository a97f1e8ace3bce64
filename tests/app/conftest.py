from contextlib import contextmanager, nullcontext
from uuid import uuid4

import pytest

from segfold.app.storage.database import open_database
from segfold.app.storage.keys import create_key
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
