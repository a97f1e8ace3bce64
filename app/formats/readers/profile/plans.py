"""Which columns of a table a profile is read from, as far as their names and first cells tell."""

from dataclasses import dataclass

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.profile import columns as samples
from segfold.app.formats.readers.profile.roles import (
    CoordinateColumns,
    column_for,
    find_coordinates,
    no_coordinates,
    refuse_other_kinds,
)
from segfold.app.formats.readers.profile.vendors import Dialect
from segfold.app.formats.readers.table import column_names
from segfold.app.formats.readers.table.table import Table
from segfold.app.models.options import ProfileReadOptions
from segfold.core.errors import InputError


@dataclass(frozen=True)
class Plan:
    """`coordinates` is None if a probe map gives them. `marks` are, for each reason, the columns that drop a row.

    `by_elimination` says that the value columns are only what was left over, so their cells must bear them out.
    """

    coordinates: CoordinateColumns | None
    roles: dict[str, str]
    value_columns: list[str]
    by_elimination: bool
    marks: dict[str, list[str]]

    @property
    def columns(self) -> list[str]:
        return [*self.roles.values(), *self.value_columns, *(name for names in self.marks.values() for name in names)]

    def with_roles(self, *roles: str) -> list[str]:
        return [name for role, name in self.roles.items() if role in roles]


def make_plan(table: Table, dialect: Dialect, options: ProfileReadOptions, has_map: bool) -> Plan:
    if not options.value_columns:
        refuse_other_kinds(table)
    coordinates = None if has_map else find_coordinates(table, dialect, options)
    if not (coordinates or has_map):
        raise no_coordinates(table)
    roles = (coordinates.by_role() if coordinates else {}) | _other_roles(table, dialect, options, has_map)
    columns, by_elimination = samples.find_value_columns(table, dialect, options, set(roles.values()))
    if options.samples and "sample" not in roles:
        names = samples.name_samples(table, dialect, columns) if columns else []
        columns, by_elimination = [columns[at] for at in samples.chosen_samples(names, options.samples)], False
    limits.check_limit(len(columns), limits.MAX_SAMPLES, "samples")
    marks = {"control probe": list(dialect.controls), **({} if options.keep_flagged else dialect.flags)}
    return Plan(
        coordinates, roles, columns, by_elimination, {reason: names for reason, names in marks.items() if names}
    )


def _other_roles(table: Table, dialect: Dialect, options: ProfileReadOptions, needs_probes: bool) -> dict[str, str]:
    given = {"probe": options.probe_column, "sample": options.sample_column, "weight": options.weight_column}
    roles = {role: name for role in given if (name := column_for(role, table, dialect, given[role]))}
    # In a table of one sample, `sample` may head its values.
    if "sample" in roles and not options.sample_column and not column_names.best_for("value", table.keys):
        cells = table.first_cells(roles["sample"])
        if table.looks_numeric(roles["sample"]) and not all(map(str.isdigit, cells)):
            del roles["sample"]
    first = table.names[0]
    if (
        "probe" not in roles
        and first not in roles.values()
        and (needs_probes or (table.has_header and not table.keys[first] and not table.looks_numeric(first)))
    ):
        roles["probe"] = first
    if needs_probes and "probe" not in roles:
        raise InputError(
            "A probe map needs a column of probe names. Name it with `probe_column`.", field="probe_column"
        )
    if not needs_probes and "probe" in roles and roles["probe"] == roles.get("sample"):
        del roles["probe"]
    return roles
