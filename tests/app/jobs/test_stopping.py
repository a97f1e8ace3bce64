"""SIGTERM ends every process, whatever it is doing."""

import ctypes
import os
import signal
from pathlib import Path

from tests.support.examples import processes_that, refreshed, submit
from tests.support.processes import Lab, children_of


def test_a_worker_stops_whichever_thread_gets_the_signal_and_whatever_its_jobs_do(lab):
    api, worker = lab.serve("--no-worker"), lab.worker(shutdown_seconds=0.1)
    job = submit(api.http, "deaf", wait=0)
    [pid] = processes_that(lab, "started", "deaf")
    # The kernel may give a process's signal to any of its threads.
    tasks = Path(f"/proc/{pid}/task").iterdir()
    thread = next(int(task.name) for task in tasks if task.name != str(pid) and takes_signals(task))
    assert ctypes.CDLL(None).tgkill(pid, thread, signal.SIGTERM) == 0
    assert worker.popen.wait(30) == 0
    assert (refreshed(api.http, job)["status"], refreshed(api.http, job)["attempts"]) == ("queued", 0)


def takes_signals(task):
    return f"SigBlk:\t{0:016}" in (task / "status").read_text()


def test_a_server_kills_a_worker_that_does_not_stop(tmp_path):
    with Lab(tmp_path, shutdown_seconds=0.1) as lab:
        server = lab.serve()
        [worker] = children_of(server.popen.pid)
        os.kill(worker, signal.SIGSTOP)
        assert server.terminate() == 0
        assert not Path(f"/proc/{worker}").exists()
