"""An analysis from file to file in this process, with no server and no database."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from segfold.app.analyses.analysis import Analysis
from segfold.app.cli.files import check_output, read_source, write_output
from segfold.app.cli.flags import parse_flags
from segfold.app.cli.messages import comment_on
from segfold.app.cli.output_format import choose_format
from segfold.app.cli.progress import in_background, watch
from segfold.app.formats.writers.segmentation.samples import choose_sample


def analyse(
    analysis: Analysis[Any, Any, Any, Any],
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
    chosen_format = choose_format(analysis, format_name, output)
    check_output(output, file, probe_map)

    from segfold.core.monitor import Monitor

    # polars reads without the GIL, so a large file leaves time for the engine to load.
    engine = in_background(load_engine or (lambda: None))
    data = watch(
        "Reading", lambda: analysis.read(read_source(file), options, read_source(probe_map) if probe_map else None)
    )
    analysis.check(data, options)
    watch("Loading the engine", engine.result)
    monitor = Monitor()
    result = watch("Computing", lambda: analysis.run(data, options, monitor), lambda: monitor.progress)
    result = choose_sample(result, sample)
    write_output(output, "Writing", lambda out: analysis.exports[chosen_format].write(result, lambda: data, out))
    comment_on(result, chosen_format)
