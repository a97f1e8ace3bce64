"""Run the command in this process, or as users do."""

import os
import pty
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SEGFOLD = str(Path(sys.executable).with_name("segfold"))


@dataclass
class Outcome:
    status: int
    stdout: bytes
    stderr: str

    def error(self):
        """The one line of a failure."""
        assert self.status != 0
        assert self.stdout == b""
        (line,) = self.stderr.splitlines()
        assert line.startswith("segfold: error: ")
        return line.removeprefix("segfold: error: ")


def start(*arguments, **streams):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([SEGFOLD, *map(str, arguments)], **pipes | streams)


def finish(process, given=None):
    stdout, stderr = process.communicate(given, timeout=120)
    return Outcome(process.returncode, stdout or b"", (stderr or b"").decode())


def start_on_terminal(*arguments, stream="stderr"):
    """The process, and the screen on which one of its streams appears."""
    screen, terminal = pty.openpty()
    process = start(*arguments, env=os.environ | {"TERM": "xterm"}, **{stream: terminal})
    os.close(terminal)
    return process, os.fdopen(screen, "rb", buffering=0)
