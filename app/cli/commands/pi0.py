"""`segfold pi0`."""

from typing import Annotated, Any

from segfold.app.analyses.pi0 import PI0
from segfold.app.cli.files import STANDARD_STREAM, InputFile, OutputFile
from segfold.app.cli.flags import with_flags
from segfold.app.cli.output_format import format_option
from segfold.app.cli.run_locally import analyse


@with_flags(PI0.options)
def pi0(
    file: InputFile,
    output: OutputFile = STANDARD_STREAM,
    format_name: Annotated[str | None, format_option(PI0)] = None,
    **flags: Any,
) -> None:
    """Example: segfold pi0 deseq2.csv -o q-values.tsv"""
    analyse(PI0, file, output, format_name, flags)
