"""Real servers and workers, in processes of their own, for tests and benchmarks."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

PROJECT = Path(__file__).parents[2]
SEGFOLD = [str(Path(sys.executable).with_name("segfold"))]
# Long enough for a first compilation on a busy machine.
START_SECONDS = 180


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"not true after {seconds} s: {condition}")
        time.sleep(0.05)
    return value


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    return False


def children_of(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in _children_of_thread(task)]


def _children_of_thread(task):
    with suppress(FileNotFoundError, ProcessLookupError):
        return (task / "children").read_text().split()
    return []


class Process:
    def __init__(self, argv, environment, log_path):
        self.log_path = log_path
        with log_path.open("wb") as log:
            self.popen = subprocess.Popen(argv, env=environment, cwd=log_path.parent, stdout=log, stderr=log)

    def log(self):
        return [json.loads(line) for line in self.log_path.read_text().split("\n")[:-1] if line.startswith("{")]

    def logged(self, start):
        return [entry for entry in self.log() if entry["message"].startswith(start)]

    def wait_for_log(self, start):
        eventually(lambda: self.logged(start) or self.popen.poll() is not None, START_SECONDS)
        if not self.logged(start):
            raise RuntimeError(f"the process ended early:\n{self.log_path.read_text()}")
        return self.logged(start)[0]

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def terminate(self):
        self.popen.terminate()
        return self.popen.wait(60)


class Lab:
    """One database and the processes that use it. Keyword arguments are settings, such as `max_upload_mb=1`."""

    def __init__(self, folder, database_url=None, command=SEGFOLD, **settings):
        self.folder = Path(folder)
        self.database_url = database_url or f"sqlite:///{self.folder}/segfold.db"
        self._command = command
        self._settings = {"database_url": self.database_url, **settings}
        self._processes = []
        self._clients = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        for process in self._processes:
            process.kill()

    def environment(self, **settings):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("SEGFOLD_")}
        ours = {f"SEGFOLD_{name.upper()}": str(value) for name, value in (self._settings | settings).items()}
        return inherited | ours | {"PYTHONPATH": str(PROJECT)}

    def start(self, *arguments, **settings):
        log_path = self.folder / f"{len(self._processes)}-{arguments[0]}.log"
        self._processes.append(Process([*self._command, *arguments], self.environment(**settings), log_path))
        return self._processes[-1]

    def serve(self, *arguments, **settings):
        """A ready server, with its `url` and a client, `http`."""
        return self.connect(self.start("serve", "--port", "0", *arguments, **settings))

    def connect(self, server):
        server.url = server.wait_for_log("Ready at ")["message"].split()[-1]
        server.http = self.client(server)
        return server

    def client(self, server, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._clients.append(httpx.Client(base_url=server.url, headers=headers, timeout=120, trust_env=False))
        return self._clients[-1]

    def worker(self, **settings):
        worker = self.start("worker", **settings)
        worker.wait_for_log("Worker ready")
        return worker

    def run(self, *arguments, **settings):
        """A command that ends by itself."""
        argv, environment = [*SEGFOLD, *arguments], self.environment(**settings)
        return subprocess.run(argv, env=environment, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def create_key(self, project="default"):
        done = self.run("keys", "create", "--project", project)
        done.check_returncode()
        return done.stdout.strip()
