"""No accepted job is lost or finished twice, whatever happens to the processes."""

import os
import select
import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import httpx
import numpy as np
import psycopg
import pytest

from tests.support.examples import (
    GAIN_START,
    RIGGED,
    accepted,
    gains,
    processes_that,
    refreshed,
    refused,
    release,
    submit,
)
from tests.support.postgres import fresh_database
from tests.support.processes import Lab, children_of, eventually, is_running


def assert_finished_once(http, job):
    assert gains(http, job) == [("chr8", GAIN_START)]
    query = {"region": "chr8", "genome": "unknown", "call": "gain", "limit": 1000}
    assert [each["job_id"] for each in http.get("/v1/segments", params=query).json()["segments"]].count(job["id"]) == 1


def test_a_worker_is_killed_and_never_returns(lab):
    api, first = lab.serve("--no-worker"), lab.worker()
    job = submit(api.http, "held", wait=0)
    processes_that(lab, "started", "held")
    second = lab.worker()
    first.kill()
    assert processes_that(lab, "started", "held", 2) == [first.popen.pid, *children_of(second.popen.pid)]
    assert_finished_once(api.http, submit(api.http))
    assert eventually(lambda: refreshed(api.http, job)["progress"]) == 0.5
    release(lab, "held")
    assert_finished_once(api.http, job)
    assert refreshed(api.http, job)["attempts"] == 2


def test_the_server_is_killed_while_jobs_arrive(lab):
    server, jobs = lab.serve(), []
    jobs += [submit(server.http), submit(server.http, "held", wait=0)]
    processes_that(lab, "started", "held")

    def keep_submitting():
        with suppress(httpx.TransportError):
            while True:
                jobs.append(submit(server.http, wait=0))

    senders = [threading.Thread(target=keep_submitting) for _ in range(3)]
    for sender in senders:
        sender.start()
    eventually(lambda: len(jobs) > 30)
    server.kill()
    for sender in senders:
        sender.join()
    release(lab, "held")
    http = lab.serve().http
    assert refreshed(http, jobs[0]) == jobs[0]
    for job in jobs:
        assert_finished_once(http, job)


def test_a_paused_worker_cannot_finish_a_job_that_was_taken_from_it(lab):
    api, first = lab.serve("--no-worker"), lab.worker()
    job = submit(api.http, "deaf", wait=0)
    processes_that(lab, "started", "deaf")
    second = lab.worker()
    with no_write_under_way(lab):
        first.popen.send_signal(signal.SIGSTOP)
        os.waitpid(first.popen.pid, os.WUNTRACED)
    processes_that(lab, "started", "deaf", 2)
    release(lab, "deaf")
    finished = refreshed(api.http, job, wait=60)
    first.popen.send_signal(signal.SIGCONT)
    eventually(lambda: first.logged("Result discarded") or first.logged("Job stopped"))
    assert refreshed(api.http, job) == finished
    assert_finished_once(api.http, job)

    second.terminate()
    assert_finished_once(api.http, submit(api.http))


@contextmanager
def no_write_under_way(lab):
    """SQLite has one write lock, and a process that is paused while it has it stops every other."""
    if lab.database_url.startswith("sqlite"):
        with closing(sqlite3.connect(lab.folder / "segfold.db", timeout=30)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield
    else:
        yield


def test_sigterm_lets_short_jobs_end_and_hands_back_the_rest(lab):
    server = lab.serve(shutdown_seconds=3, lease_seconds=600)
    short, long = submit(server.http, "held-short", wait=0), submit(server.http, "held-long", wait=0)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(refreshed, server.http, long, wait=100)
        for name in "held-short", "held-long":
            processes_that(lab, "started", name)
        eventually(lambda: refreshed(server.http, long)["progress"] > 0)
        server.popen.terminate()
        assert waiting.result(30)["status"] == "running"
    release(lab, "held-short")
    assert server.popen.wait(60) == 0

    http = lab.serve("--no-worker").http
    assert_finished_once(http, short)
    assert (refreshed(http, long)["status"], refreshed(http, long)["attempts"]) == ("queued", 0)
    release(lab, "held-long")
    worker = lab.worker()
    assert_finished_once(http, long)
    assert worker.terminate() == 0


def test_a_job_that_kills_its_worker_fails_and_its_neighbours_finish(lab):
    http = lab.serve("--no-worker").http
    poison = submit(http, "poison", wait=0)
    neighbours = [submit(http, f"held-{number}", wait=0) for number in range(2)]
    assert lab.start("worker").popen.wait(120) == -signal.SIGKILL
    for number in range(2):
        release(lab, f"held-{number}")
    worker = lab.start("worker")
    assert "3 tries" in refreshed(http, poison, wait=100)["error"]
    assert worker.popen.poll() is None
    assert len(processes_that(lab, "started", "poison")) == 3
    for job in neighbours:
        assert_finished_once(http, job)
    assert max(refreshed(http, job)["attempts"] for job in neighbours) == 2


def test_a_retried_job_is_handed_back_and_can_be_cancelled(lab):
    http, first = lab.serve("--no-worker").http, lab.worker()
    job = submit(http, "held", wait=0)
    processes_that(lab, "started", "held")
    first.kill()
    second = lab.worker(shutdown_seconds=0.1)
    apart = processes_that(lab, "started", "held", 2)[-1]
    assert second.terminate() == 0
    assert (refreshed(http, job)["status"], refreshed(http, job)["attempts"]) == ("queued", 1)
    eventually(lambda: not is_running(apart))
    lab.worker()
    apart = processes_that(lab, "started", "held", 3)[-1]
    assert http.post(job["links"]["cancel"]).json()["attempts"] == 2
    eventually(lambda: not is_running(apart))


def test_a_server_outlives_a_job_that_kills_its_own_worker(lab):
    http = lab.serve().http
    poison = submit(http, "poison", wait=100)
    assert (poison["status"], poison["attempts"]) == ("failed", 3)
    assert_finished_once(http, submit(http))


def test_a_servers_worker_dies_with_it(lab):
    server = lab.serve()
    submit(server.http, "deaf", wait=0)
    [worker] = processes_that(lab, "started", "deaf")
    assert children_of(server.popen.pid) == [worker]
    ended = os.pidfd_open(worker)
    server.kill()
    assert select.select([ended], [], [], 30)[0]
    os.close(ended)


def test_a_job_has_a_time_limit_and_old_jobs_are_deleted(lab):
    http = lab.serve(job_seconds=1, retention_days=3 / 86400).http
    job = submit(http, "held")
    assert (job["status"], job["error"]) == ("failed", "The job was stopped at the time limit of 1 seconds.")
    processes_that(lab, "stopped", "held")
    eventually(lambda: http.get(job["links"]["self"]).status_code == 404)


def test_postgresql_restarts(cluster, tmp_path):
    with Lab(tmp_path, cluster.url, RIGGED, lease_seconds=3) as lab:
        api, worker = lab.serve("--no-worker"), lab.worker()
        jobs = [submit(api.http, f"held-{number}", wait=0) for number in range(6)]
        for number in range(4):
            processes_that(lab, "started", f"held-{number}")
        cluster.crash()
        refused(api.http.get("/readyz"), 503)
        refused(api.http.post("/v1/pi0", json={"p_values": [0.5]}), 503)
        assert api.http.get("/healthz").status_code == 200
        for number in range(6):
            release(lab, f"held-{number}")
        eventually(lambda: len(worker.logged("Waiting for the database")) > 16)
        cluster.start()
        for job in [*jobs, submit(api.http)]:
            assert_finished_once(api.http, job)
            assert refreshed(api.http, job)["attempts"] == 1


@contextmanager
def small_disk(folder):
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def check_a_full_disk(lab, disk):
    http = lab.serve().http
    done, running = submit(http), submit(http, "held", wait=0)
    processes_that(lab, "started", "held")
    ballast = disk / "ballast"
    with suppress(OSError):
        ballast.write_bytes(bytes(64 << 20))
    large = {"values": np.random.default_rng(0).normal(size=1_000_000).tolist()}
    assert refused(http.post("/v1/densities", json=large), 507)["detail"].startswith("The server's disk is full")
    assert_finished_once(http, done)
    release(lab, "held")
    processes_that(lab, "stopped", "held")
    assert refreshed(http, running, wait=2)["status"] in ("running", "succeeded")

    ballast.unlink()
    assert_finished_once(http, running)
    assert refreshed(http, accepted(http.post("/v1/densities", json=large)), wait=60)["status"] == "succeeded"
    assert len(http.get("/v1/jobs").json()["jobs"]) == 3


def test_a_full_disk_under_sqlite(tmp_path):
    with small_disk(tmp_path / "disk") as disk, Lab(tmp_path, f"sqlite:///{disk}/segfold.db", RIGGED) as lab:
        check_a_full_disk(lab, disk)


def test_a_full_disk_under_postgresql(cluster, tmp_path):
    with small_disk(cluster.folder / "disk") as disk:
        cluster.give(disk)
        with psycopg.connect(cluster.url, autocommit=True) as connection:
            connection.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
            connection.execute("ALTER ROLE segfold SET default_tablespace = small")
        with fresh_database(cluster.url) as url, Lab(tmp_path, url, RIGGED) as lab:
            check_a_full_disk(lab, disk)
