"""The `segfold` command."""

import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from segfold.app.cli.messages import report_failure
from segfold.core import __version__

# Each command's module and summary. Only the one asked for is imported, which keeps `--help` quick.
COMMANDS = {
    "segment": ("segment", "Find and call the segments of a copy-number profile."),
    "pi0": ("pi0", "Estimate π₀ and q-values from a table of p-values."),
    "density": ("density", "Estimate the density of a column of numbers."),
    "inspect": ("inspect", "Show how a file would be read, without running anything."),
    "simulate": ("simulate", "Write an example input and its truth."),
    "serve": ("service", "Serve the page and the API, with a worker inside."),
    "worker": ("service", "Run queued jobs."),
    "keys": ("service", "Create, list and revoke API keys."),
    "submit": ("submit", "Run an analysis on a server, and download its result."),
}


def main() -> NoReturn:
    status = run(sys.argv[1:])
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Carry out one command line and return its exit status."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_segfold)
    asked_for = next((word for word in arguments if not word.startswith("-")), None)
    for name, (module, summary) in COMMANDS.items():
        command = getattr(import_module(f"{__name__}.{module}"), name) if name == asked_for else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, help=summary, epilog=command.__doc__)(command)
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 120}
    try:
        return app(arguments or ["--help"], prog_name="segfold", standalone_mode=False, **settings) or 0
    except Exception as error:
        return report_failure(error)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"segfold {__version__}")
        raise typer.Exit


def _segfold(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Copy-number segmentation and false discovery rates by cross-validation."""
