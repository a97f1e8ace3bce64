"""What a command says on standard error. Each message is one line."""

import re
import sys

import typer

from segfold.core.errors import InputError

FAILED = 1
BAD_USAGE = 2

# Backticks hold values as well as options. Each command adds the names of its own options here.
OPTION_NAMES = {"format", "probe_map", "sample"}


class UsageError(typer.TyperException):
    exit_code = BAD_USAGE


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def printable(text: str) -> str:
    """Text from a file must not break the line or steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def say(message: str) -> None:
    print(f"segfold: {printable(message)}", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"warning: {_with_flags(message)}")


def comment_on(result: object, format_name: str) -> None:
    """Say what the output has no place for: the warnings, and beside a table of q-values, π₀ itself."""
    from segfold.app.formats.pi0_documents import Pi0Findings

    if isinstance(result, Pi0Findings) and (format_name != "json" or sys.stderr.isatty()):
        say(f"π₀ = {result.pi0:.4f}; {result.n_rejected:,} of {result.m:,} rejected at FDR {result.fdr_level:g}")
    for warning in getattr(result, "warnings", []):
        warn(warning)
    for sample in getattr(result, "samples", []):
        for warning in sample.warnings:
            warn(f"{sample.name}: {warning}")


def report_failure(error: Exception) -> int:
    """Say what went wrong and return the exit status. A fault in segfold itself keeps its traceback."""
    status = FAILED
    match error:
        case typer.TyperException():
            message, status = error.format_message(), error.exit_code
        case InputError():
            message = _with_flags(str(error)) + _place(error)
        case OSError(filename=str(name), strerror=str(reason)):
            message = f"{name}: {reason}"
        case OSError():
            message = error.strerror or str(error)
        case MemoryError():
            message = "There is not enough memory for this input."
        case _:
            raise error
    say(f"error: {message}")
    return status


def _with_flags(message: str) -> str:
    """Messages are shared with the API, and name an option in backticks as `value_columns` or `exact=true`."""
    return re.sub(r"`(\w+)(?:=([^`]*))?`", _spelled_as_flag, message)


def _spelled_as_flag(mention: re.Match[str]) -> str:
    option, value = mention.groups()
    if option not in OPTION_NAMES:
        return mention[0]
    if value in (None, "true", "false"):
        return flag(f"no_{option}" if value == "false" else option)
    return f"{flag(option)} {value}"


def _place(error: InputError) -> str:
    """The line and column, unless the message has already given them."""
    said = str(error).lower().replace(",", "")
    parts = [f"line {error.line}"] if error.line is not None and f" {error.line}" not in said else []
    if error.column and error.column not in str(error):
        parts.append(f"column {error.column!r}")
    return f" ({', '.join(parts)})" if parts else ""
