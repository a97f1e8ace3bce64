"""Which column of a profile holds what."""

import re
from dataclasses import dataclass

from segfold.app.formats.readers.profile.vendors import Dialect
from segfold.app.formats.readers.table import column_names
from segfold.app.formats.readers.table.table import Table
from segfold.app.models.messages import listed
from segfold.app.models.options import ProfileReadOptions
from segfold.core.errors import InputError

_LOCUS = re.compile(r"[\w.]+:\d[\d,]*(?:-\d[\d,]*)?")
_PROBE_COUNTS = ("nummark", "numprobes", "nprobes", "probes", "nummarkers", "numpointscopyratio", "markers")
_SEGMENT_MEANS = ("segmean", "segmentmean", "meanlog2copyratio", "segmedian", "segmentmedian")
COORDINATE_ROLES = ("chromosome", "start", "end", "position", "locus")


@dataclass(frozen=True)
class CoordinateColumns:
    """Without a `position`, `chromosome` holds loci such as `chr1:5-60`."""

    chromosome: str
    position: str | None = None
    end: str | None = None

    def by_role(self) -> dict[str, str]:
        if self.position is None:
            return {"locus": self.chromosome}
        return {"chromosome": self.chromosome, "position": self.position} | ({"end": self.end} if self.end else {})


def column_for(role: str, table: Table, dialect: Dialect, given: str | None, option: str | None = None) -> str | None:
    field = f"{option or role}_column"
    if given is not None:
        return None if given.lower() == "none" and given not in table.names else table.find(given, field)
    if role in dialect.roles:
        return dialect.roles[role]
    found = column_names.best_for(role, table.keys)
    if (
        role != "probe"
        and len(found) > 1
        and any(table.first_cells(name) != table.first_cells(found[0]) for name in found)
    ):
        raise InputError(
            f"Several columns could be the {role}: {listed(found)}. Choose one with `{field}`.", field=field
        )
    return found[0] if found else None


def find_coordinates(table: Table, dialect: Dialect, options: ProfileReadOptions) -> CoordinateColumns | None:
    chromosome = column_for("chromosome", table, dialect, options.chromosome_column)
    if chromosome and holds_loci(table, chromosome) and not options.position_column:
        return CoordinateColumns(chromosome)
    end = column_for("end", table, dialect, options.end_column)
    position = _position_column(
        table, dialect, options.position_column, ("start", "position") if end else ("position", "start")
    )
    if chromosome and position and not holds_loci(table, position):
        return CoordinateColumns(chromosome, position, end)
    # An array's first rows may all be controls, so a telling name is enough.
    loci = table.with_key("chromosomallocation", "systematicname") or [
        name for name in (*column_names.all_for(["locus"], table.keys), *table.names[:20]) if holds_loci(table, name)
    ]
    return CoordinateColumns(loci[0]) if loci else None


def _position_column(table: Table, dialect: Dialect, given: str | None, roles: tuple[str, str]) -> str | None:
    if given is not None or "position" in dialect.roles:
        return column_for("position", table, dialect, given)
    first = column_for(roles[0], table, dialect, None, "position")
    # `Location` may hold a cytoband.
    if first and table.looks_numeric(first) is not False:
        return first
    return column_for(roles[1], table, dialect, None, "position") or first


def holds_loci(table: Table, name: str) -> bool:
    cells = table.first_cells(name)[:20]
    return 2 * sum(bool(_LOCUS.fullmatch(cell)) for cell in cells) > len(cells)


def no_coordinates(table: Table) -> InputError:
    columns = f"Its columns are {listed(table.names)}."
    for has, lacks in (("chromosome", "position"), ("position", "chromosome"), ("start", "chromosome")):
        if column_names.best_for(has, table.keys):
            return InputError(
                f"The table has no {lacks} column. Name it with `{lacks}_column`, "
                f"or give a probe map with `probe_map`. {columns}",
                field=f"{lacks}_column",
            )
    return InputError(
        "The table has no chromosome and position columns. Give a probe map, which has them for each probe name, "
        f"with `probe_map`, or name them with `chromosome_column` and `position_column`. {columns}",
        field="probe_map",
    )


def refuse_other_kinds(table: Table) -> None:
    """Segments and association results have coordinates and numbers too."""
    counts, means = table.with_key(*_PROBE_COUNTS), table.with_key(*_SEGMENT_MEANS)
    has_ratios = bool(column_names.best_for("value", table.keys))
    has_ends = bool(column_names.best_for("end", table.keys))
    if (counts and (has_ends or means)) or (means and not has_ratios):
        raise InputError(
            f"The file is already segmented: it has {listed(counts + means)}. "
            "Give the probe-level or bin-level values that the segments were made from."
        )
    if (
        not has_ratios
        and (p_values := column_names.p_value_columns(table.keys))
        and not any(map(column_names.sample_in, table.labels))
    ):
        raise InputError(
            f"The file holds p-values ({listed(p_values)}) and no log-ratios: it suits pi0. "
            "If it is a profile, name its samples with `value_columns`.",
            field="value_columns",
        )
