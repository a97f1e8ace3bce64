"""`segfold density`."""

from typing import Annotated, Any

from segfold.app.analyses.density import DENSITY
from segfold.app.cli.files import STANDARD_STREAM, InputFile, OutputFile
from segfold.app.cli.flags import with_flags
from segfold.app.cli.output_format import format_option
from segfold.app.cli.run_locally import analyse


@with_flags(DENSITY.options)
def density(
    file: InputFile,
    output: OutputFile = STANDARD_STREAM,
    format_name: Annotated[str | None, format_option(DENSITY)] = None,
    **flags: Any,
) -> None:
    """Example: segfold density lengths.txt -o density.png"""
    analyse(DENSITY, file, output, format_name, flags)
