"""`segfold segment`."""

import sys
from contextlib import ExitStack
from functools import partial
from typing import Annotated, Any

from segfold.app.analyses.compile_notice import announcing_compilation
from segfold.app.analyses.segmentation import SEGMENTATION
from segfold.app.cli.files import STANDARD_STREAM, InputFile, OutputFile, ProbeMap, Sample
from segfold.app.cli.flags import with_flags
from segfold.app.cli.messages import say
from segfold.app.cli.output_format import format_option
from segfold.app.cli.run_locally import analyse

_BLAS = "scipy.linalg.cython_blas"


@with_flags(SEGMENTATION.options)
def segment(
    file: InputFile,
    output: OutputFile = STANDARD_STREAM,
    format_name: Annotated[str | None, format_option(SEGMENTATION)] = None,
    sample: Sample = None,
    probe_map: ProbeMap = None,
    **flags: Any,
) -> None:
    """Example: segfold segment tumour.cnr -o tumour.seg --genome hg38"""
    with ExitStack() as whole_run:
        load_engine = partial(_load_engine, whole_run)
        analyse(
            SEGMENTATION, file, output, format_name, flags, probe_map=probe_map, sample=sample, load_engine=load_engine
        )


def _load_engine(whole_run: ExitStack) -> None:
    _skip_search_for_blas()
    whole_run.enter_context(announcing_compilation(say))
    SEGMENTATION.warm_up()


def _skip_search_for_blas() -> None:
    """Given scipy, numba spends a seventh of a short run importing it, to see if `np.convolve` could use BLAS."""
    if _BLAS not in sys.modules:
        sys.modules[_BLAS] = None  # type: ignore[assignment]
        try:
            import numba.np.arraymath  # noqa: F401
        finally:
            del sys.modules[_BLAS]
