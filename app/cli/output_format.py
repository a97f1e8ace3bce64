"""Which format a command writes."""

import sys
from pathlib import Path
from typing import Any

import typer

from segfold.app.analyses.analysis import Analysis
from segfold.app.cli.files import STANDARD_STREAM
from segfold.app.cli.messages import UsageError

_SUFFIXES_THAT_SAY_NOTHING = ("", ".txt", ".out")


def format_option(analysis: Analysis[Any, Any, Any, Any]) -> Any:
    exports, default = analysis.exports, analysis.default_format
    description = f"One of {', '.join(exports)}. By default it follows the output's suffix, or else is {default}."
    return typer.Option("--format", "-f", metavar="FORMAT", help=description)


def choose_formats(analysis: Analysis[Any, Any, Any, Any], asked: str | None, outputs: list[Path]) -> dict[Path, str]:
    if asked is not None and len(outputs) > 1:
        raise UsageError("--format is for one output. With several, each one's suffix gives its format.")
    return {output: _choose_format(analysis, asked, output) for output in outputs}


def _choose_format(analysis: Analysis[Any, Any, Any, Any], asked: str | None, output: Path) -> str:
    exports = analysis.exports
    # The longest suffix wins, so that x.probes.tsv is not taken for x.tsv.
    fitting = [name for name, export in exports.items() if output.name.lower().endswith(export.suffix)]
    if asked is not None:
        name = asked.lower()
    elif fitting:
        name = max(fitting, key=lambda each: len(exports[each].suffix))
    elif output.suffix.lower() in _SUFFIXES_THAT_SAY_NOTHING:
        name = analysis.default_format
    else:
        raise UsageError(f"No format ends in {output.suffix}. Give --format, one of {', '.join(exports)}.")
    if name not in exports:
        raise UsageError(f"There is no format {asked!r}. The formats are {', '.join(exports)}.")
    is_text = exports[name].media_type.startswith(("text/", "application/json"))
    if output == STANDARD_STREAM and not is_text and sys.stdout.isatty():
        raise UsageError(f"A terminal cannot show {name}. Name a file with -o.")
    return name
