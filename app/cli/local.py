"""An analysis from file to file in this process, with no server and no database."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from segfold.app.analyses.analysis import Analysis
from segfold.app.cli.files import STANDARD_STREAM, check_output, choose_format, open_output, read_source
from segfold.app.cli.flags import parse_flags
from segfold.app.cli.messages import warn
from segfold.app.cli.progress import in_background, watch
from segfold.app.formats.documents import Result
from segfold.app.formats.writers.samples import choose_sample

ResultT = TypeVar("ResultT", bound=Result)

# What goes to standard output, or to a file whose suffix names no format.
DEFAULT_FORMATS = {"segmentation": "seg", "pi0": "json", "density": "json"}


def analyse(
    analysis: Analysis[Any, Any, Any, ResultT],
    file: Path,
    output: Path,
    format_name: str | None,
    flags: dict[str, Any],
    *,
    probe_map: Path | None = None,
    sample: str | None = None,
    load_engine: Callable[[], None] | None = None,
) -> None:
    options = parse_flags(analysis.options, flags)
    export = analysis.exports[choose_format(analysis.exports, format_name, output, DEFAULT_FORMATS[analysis.kind])]
    check_output(output, file, probe_map)
    sources = [read_source(file), read_source(probe_map) if probe_map else None]

    from segfold.core.monitor import Monitor

    # polars reads without the GIL, so a large file leaves time for the engine to load.
    engine = in_background(load_engine or (lambda: None))
    # Popping lets the file's bytes go as soon as they are read.
    data = watch("Reading", lambda: analysis.read(sources.pop(0), options, sources.pop()))
    analysis.check(data, options)
    watch("Loading the engine", engine.result)
    monitor = Monitor()
    result = watch("Computing", lambda: analysis.run(data, options, monitor), lambda: monitor.progress)
    result = choose_sample(result, sample)
    with open_output(output) as out:
        if output == STANDARD_STREAM:
            export.write(result, lambda: data, out)
        else:
            watch("Writing", lambda: export.write(result, lambda: data, out))
    for warning in warnings_of(result):
        warn(warning)


def warnings_of(result: Result) -> Iterable[str]:
    yield from getattr(result, "warnings", [])
    for sample in getattr(result, "samples", []):
        yield from (f"{sample.name}: {warning}" for warning in sample.warnings)
