"""How a file would be read, without running anything."""

from segfold.app.formats.datasets import Source
from segfold.app.formats.options import InspectOptions
from segfold.app.formats.readers.profiles import read_frame, read_profile
from segfold.app.formats.readers.values import read_p_values
from segfold.app.formats.report import Inspection


def inspect_file(source: Source, options: InspectOptions, probe_map: Source | None = None) -> Inspection:
    frame = read_frame(source)
    is_profile = "chromosome" in frame.columns
    data = read_profile(source, options, probe_map) if is_profile else read_p_values(source, options)
    return Inspection(
        kind="segmentation" if is_profile else "pi0",
        input=data.report,
        column_names=frame.columns,
        preview=[list(row) for row in frame.head(5).rows()],
    )
