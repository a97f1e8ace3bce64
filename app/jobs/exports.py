"""Writing a stored result in one of its formats, in this process or, as a program, in one of its own."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO

import sqlalchemy as sa

from segfold.app.analyses.registry import ANALYSES
from segfold.app.formats.writers.segmentation.samples import choose_sample
from segfold.app.logs import configure_logging, request_id
from segfold.app.storage import inputs, results
from segfold.app.storage.database import create_engine
from segfold.app.storage.jobs import JobRow
from segfold.core.errors import InputError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExportRequest:
    job: JobRow
    format: str
    sample: str | None

    @property
    def is_as_stored(self) -> bool:
        return self.format == "json" and self.sample is None

    def n_bytes(self, engine: sa.Engine) -> int:
        """About how much it has to hold in memory."""
        if self.is_as_stored:
            return 0
        needs_input = ANALYSES[self.job.kind].exports[self.format].needs_input
        of_input = inputs.n_bytes(engine, self.job.input_id) if needs_input else 0
        return results.n_parsed_bytes(engine, self.job.number) + of_input

    def write(self, engine: sa.Engine, out: BinaryIO) -> None:
        if self.is_as_stored:
            results.copy_json(engine, self.job.number, out)
            out.write(b"\n")
            return
        analysis = ANALYSES[self.job.kind]
        result = analysis.result.model_validate_json(results.load_json(engine, self.job.number))
        load_input = cache(lambda: inputs.load(engine, self.job.input_id))
        analysis.exports[self.format].write(choose_sample(result, self.sample), load_input, out)

    async def write_apart(self, engine: sa.Engine, out: BinaryIO) -> None:
        """Parsing a large result holds the GIL for seconds, and a thread cannot be stopped. Cancelling kills this."""
        order = self, engine.url.render_as_string(hide_password=False), out.fileno(), request_id.get()
        command = [sys.executable, "-P", "-m", __name__]
        # Not anyio's run_process, which waits for the process when a server that is stopping cancels the request.
        process = await asyncio.create_subprocess_exec(
            *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[out.fileno()], start_new_session=True
        )
        try:
            error, _ = await process.communicate(pickle.dumps(order))
        finally:
            if process.returncode is None:
                process.kill()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        if error:
            raise pickle.loads(error)


def _main() -> None:
    """Takes its order on standard input. Standard output is for the exception, if there is one."""
    export, url, descriptor, request = pickle.load(sys.stdin.buffer)
    configure_logging("warning")
    request_id.set(request)
    try:
        with os.fdopen(descriptor, "wb") as out:
            export.write(create_engine(url), out)
    except Exception as error:
        if not isinstance(error, InputError | inputs.Gone):
            log.exception("Export failed")
        pickle.dump(error, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
