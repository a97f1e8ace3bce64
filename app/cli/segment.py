"""`segfold segment`."""

from functools import cache
from typing import Annotated, Any

from segfold.app.analyses.segmentation import SEGMENTATION
from segfold.app.cli.files import STANDARD_STREAM, InputFile, OutputFile, ProbeMap, Sample, format_option
from segfold.app.cli.flags import with_flags
from segfold.app.cli.local import analyse
from segfold.app.cli.messages import say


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
    analyse(
        SEGMENTATION, file, output, format_name, flags, probe_map=probe_map, sample=sample, load_engine=_load_engine
    )


def _load_engine() -> None:
    _announce_compilation()
    SEGMENTATION.warm_up()


@cache
def _announce_compilation() -> None:
    """numba raises this event only for a kernel that is not in its cache on disk."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _event: object) -> None:
            if not self.announced:
                self.announced = True
                say("compiling the engine for this machine. This happens once and takes up to half a minute.")

        def on_end(self, _event: object) -> None:
            pass

    event.register("numba:compile", Announcer())
