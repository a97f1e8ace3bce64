"""`segfold` with one more kind of job, which adds up a column."""

import sys

from pydantic import Field

from segfold.app.analyses.analysis import JSON_EXPORT, Analysis, Export
from segfold.app.analyses.registry import ANALYSES
from segfold.app.cli import main
from segfold.app.formats.readers.json_arrays import table_from_values
from segfold.app.formats.readers.values import read_values
from segfold.app.jobs.worker import child_process
from segfold.app.models.inputs import ValueArrays
from segfold.app.models.options import ValueReadOptions
from segfold.app.models.results import UNKNOWN_GENOME, Result

COMMAND = [sys.executable, "-m", __spec__.name]


class TotalOptions(ValueReadOptions):
    times: int = Field(1, description="What the total is multiplied by.")


class TotalResult(Result):
    total: float
    options: TotalOptions


def run(table, options, _monitor):
    total = options.times * table.values.sum()
    return TotalResult(genome=UNKNOWN_GENOME, input=table.report, total=total, options=options)


def write_number(result, out):
    out.write(b"%g\n" % result.total)


TOTAL = Analysis(
    kind="grand_total",
    label="Grand total",
    summary="Add up a column.",
    command="add",
    example_arguments="lengths.txt",
    path="/v1/totals",
    example_request={"values": [1, 2, 4]},
    reads_as="density",
    options=TotalOptions,
    arrays=ValueArrays,
    result=TotalResult,
    read=lambda source, options, _probe_map: read_values(source, options),
    from_arrays=lambda arrays, _options: table_from_values(arrays.values, p_values=False),
    check=lambda _table, _options: None,
    run=run,
    exports={"json": JSON_EXPORT, "number": Export("The number", ".number", "text/plain", f"{__name__}:write_number")},
    default_format="number",
)

if __name__ == "__main__":
    ANALYSES[TOTAL.kind] = TOTAL
    child_process.PROGRAM = COMMAND
    main()
