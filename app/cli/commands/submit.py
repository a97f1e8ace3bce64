"""`segfold submit`."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from segfold.app.analyses.registry import ANALYSES, AnyAnalysis
from segfold.app.cli.files import (
    STANDARD_STREAM,
    InputFile,
    OutputFile,
    ProbeMap,
    Sample,
    check_output,
    read_source,
    write_output,
)
from segfold.app.cli.flags import parse_flags, with_flags
from segfold.app.cli.messages import UsageError, comment_on, say, warn
from segfold.app.cli.output_format import choose_format, format_option
from segfold.app.cli.progress import watch
from segfold.app.client import DEFAULT_URL, Client, ClientError, ServerError
from segfold.app.formats.writers.segmentation.samples import choose_sample
from segfold.app.models.jobs import Job
from segfold.core.errors import InputError

Url = Annotated[str, typer.Option("--url", envvar="SEGFOLD_URL", metavar="URL", help="The server.")]
Key = Annotated[
    str | None,
    typer.Option("--key", envvar="SEGFOLD_API_KEY", help="The API key. Prefer the variable: others can see flags."),
]
Timeout = Annotated[float | None, typer.Option(min=0, metavar="SECONDS", help="Stop waiting; the job goes on.")]

submit = typer.Typer()


def _add_command(analysis: AnyAnalysis) -> None:
    @submit.command(analysis.command, help=f"Do `segfold {analysis.command}` on a server.")
    @with_flags(analysis.options)
    def command(
        file: InputFile,
        output: OutputFile = STANDARD_STREAM,
        format_name: Annotated[str | None, format_option(analysis)] = None,
        url: Url = DEFAULT_URL,
        key: Key = None,
        wait: Annotated[bool, typer.Option(help="With --no-wait, print the job's id and return.")] = True,
        timeout: Timeout = None,
        reference: Annotated[str | None, typer.Option(help="Your name for the job, such as an order number.")] = None,
        metadata: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Repeat for several.")] = None,
        callback_url: Annotated[str | None, typer.Option(metavar="URL", help="Told when the job ends.")] = None,
        idempotency_key: Annotated[str | None, typer.Option(help="A second run with this key reuses the job.")] = None,
        sample: Sample = None,
        probe_map: ProbeMap = None,
        **flags: Any,
    ) -> None:
        options = parse_flags(analysis.options, flags)
        labels = dict(map(_label, metadata or []))
        if not wait and (output != STANDARD_STREAM or format_name or sample):
            raise UsageError("--no-wait downloads nothing. Give -o, --format and --sample to `segfold submit fetch`.")
        chosen_format = choose_format(analysis, format_name, output)
        check_output(output, file, probe_map)
        source, map_source = read_source(file), read_source(probe_map) if probe_map else None
        with _connected(url, key) as client:
            job = watch(
                "Uploading",
                lambda: client.submit(
                    analysis.kind,
                    source,
                    options,
                    probe_map=map_source,
                    reference=reference,
                    metadata=labels,
                    callback_url=callback_url,
                    idempotency_key=idempotency_key,
                ),
            )
            if wait:
                say(f"submitted job {job.id}")
                _collect(client, job, output, chosen_format, sample, timeout)
            else:
                print(job.id)


for _analysis in ANALYSES.values():
    _add_command(_analysis)


@submit.command()
def fetch(
    job_id: Annotated[str, typer.Argument(metavar="JOB", help="The job's id.")],
    output: OutputFile = STANDARD_STREAM,
    format_name: Annotated[str | None, typer.Option("--format", "-f", help="As for the job's own command.")] = None,
    url: Url = DEFAULT_URL,
    key: Key = None,
    timeout: Timeout = None,
    sample: Sample = None,
) -> None:
    """Wait for a job that was submitted earlier, and download its result."""
    check_output(output)
    with _connected(url, key) as client:
        job = client.job(job_id)
        _collect(client, job, output, choose_format(ANALYSES[job.kind], format_name, output), sample, timeout)


def _label(pair: str) -> tuple[str, str]:
    name, equals, value = pair.partition("=")
    if not (name and equals):
        raise UsageError(f"--metadata takes KEY=VALUE, not {pair!r}.")
    return name, value


@contextmanager
def _connected(url: str, key: str | None) -> Iterator[Client]:
    """A client whose failures read like those of a local run."""
    try:
        with Client(url, key, on_retry=warn) as client:
            yield client
    except ClientError as error:
        if isinstance(error, ServerError) and error.status == 401:
            raise InputError(f"{error} The key is taken from SEGFOLD_API_KEY.") from error
        if isinstance(error, ServerError) and error.problem:
            raise InputError(str(error), line=error.problem.line, column=error.problem.column) from error
        raise InputError(str(error)) from error


def _collect(
    client: Client, job: Job, output: Path, format_name: str, sample: str | None, timeout: float | None
) -> None:
    seen = deque([job], maxlen=1)
    listener = seen.append if sys.stderr.isatty() else None
    watch("Waiting", lambda: client.wait(job.id, timeout=timeout, on_progress=listener), lambda: seen[0].progress)
    analysis = ANALYSES[job.kind]
    result = choose_sample(client.result(job.id, analysis.result), sample)
    write_output(output, "Downloading", lambda out: client.download(job.id, out, format_name, sample=sample))
    comment_on(analysis, result, format_name)
