"""The parts of a result that every kind of job, or several writers, share."""

from segfold.app.models.input_report import Document, InputReport
from segfold.core import __version__
from segfold.core.segmentation.results import Segmentation

UNKNOWN_GENOME = "unknown"


class Result(Document):
    """Where a result came from. Each analysis adds its findings and its effective `options`."""

    version: str = __version__
    genome: str
    input: InputReport


class SegmentedSamples(Result):
    samples: list[Segmentation]
