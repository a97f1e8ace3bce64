"""Copy-number profiles from files."""

from dataclasses import replace

import numpy as np
import polars as pl

from segfold.app.formats.datasets import Profile, Source
from segfold.app.formats.options import ProfileReadOptions
from segfold.app.formats.readers import limits, samples, vocabulary
from segfold.app.formats.readers.assembly import assemble, checked_weights
from segfold.app.formats.readers.categories import Codes, encode
from segfold.app.formats.readers.coordinates import read_coordinates
from segfold.app.formats.readers.dialects import TABLE, Dialect, recognise
from segfold.app.formats.readers.digests import start_digest
from segfold.app.formats.readers.messages import listed, tidy_name
from segfold.app.formats.readers.probe_maps import map_probes
from segfold.app.formats.readers.probes import Probes
from segfold.app.formats.readers.roles import column_for, find_coordinates, no_coordinates, refuse_other_kinds
from segfold.app.formats.readers.table import Table
from segfold.app.formats.report import InputReport
from segfold.core.arrays import Flags, Floats
from segfold.core.errors import InputError

_UNFLAGGED = ["0", "0.0", "false", "", "na"]


def read_profile(source: Source, options: ProfileReadOptions, probe_map: Source | None = None) -> Profile:
    return profile_from_table(Table(source, options), options, probe_map)


def profile_from_table(table: Table, options: ProfileReadOptions, probe_map: Source | None) -> Profile:
    dialect = recognise(table)
    if not options.value_columns:
        refuse_other_kinds(table)
    coordinates = None if probe_map else find_coordinates(table, dialect, options)
    if not (coordinates or probe_map):
        raise no_coordinates(table)
    roles = (coordinates.by_role() if coordinates else {}) | _other_roles(table, dialect, options, bool(probe_map))
    columns, by_elimination = samples.find_value_columns(table, dialect, options, set(roles.values()))
    marks = {"control probe": list(dialect.controls), **({} if options.keep_flagged else dialect.flags)}
    if "sample" not in roles:
        if options.samples:
            names = samples.name_samples(table, dialect, columns) if columns else []
            columns, by_elimination = [columns[at] for at in samples.chosen_samples(names, options.samples)], False
        limits.check_limit(len(columns), limits.MAX_SAMPLES, "samples")

    frame = table.read([*roles.values(), *columns, *(name for names in marks.values() for name in names)], len(columns))
    columns, values = _read_values(table, frame, columns, by_elimination)
    # What follows leaves a core free.
    digest = start_digest(table.content)
    unusable = {reason: _is_marked(frame, names) for reason, names in marks.items() if names}
    probe_names = frame[roles["probe"]] if "probe" in roles else None
    report = table.report(dialect.name, frame.height, roles)
    if probe_map:
        assert probe_names is not None
        mapped = map_probes(probe_names, probe_map, options, dialect.unplaced)
        places, unusable, dialect = (
            mapped.coordinates,
            unusable | mapped.unusable,
            replace(dialect, genome=mapped.genome or dialect.genome),
        )
        report.columns |= mapped.columns
        report.notes += [f"In the probe map: {note}" for note in mapped.notes]
        report.probe_map_sha256 = start_digest(probe_map.content)()
    else:
        assert coordinates
        places = read_coordinates(table, frame, coordinates, dialect, options, roles.get("probe"))

    owners = None
    if "sample" in roles:
        if len(columns) > 1:
            raise samples.ambiguous_values(columns)
        report.samples, owners, left_out = _read_owners(frame[roles["sample"]], options.samples)
        unusable = left_out | unusable
    else:
        report.samples = samples.name_samples(table, dialect, columns)
    _describe(table, dialect, report, columns, by_elimination)
    probes = Probes(places, values, probe_names, _read_weights(table, frame, report), owners)
    profile, n_repeats = assemble(probes, unusable, dialect, [table.keys[name] for name in columns], options, report)
    if 3 * n_repeats > len(profile.starts) and options.sample_column is None:
        _refuse_mixed_samples(table, report)
    report.sha256 = digest()
    return profile


def _other_roles(table: Table, dialect: Dialect, options: ProfileReadOptions, needs_probes: bool) -> dict[str, str]:
    given = {"probe": options.probe_column, "sample": options.sample_column, "weight": options.weight_column}
    roles = {role: name for role in given if (name := column_for(role, table, dialect, given[role]))}
    # In a table of one sample, `sample` may head its values.
    if "sample" in roles and not options.sample_column and not vocabulary.best_for("value", table.keys):
        cells = table.top(roles["sample"])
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


def _read_values(
    table: Table, frame: pl.DataFrame, columns: list[str], by_elimination: bool
) -> tuple[list[str], Floats]:
    if by_elimination:
        columns = samples.numeric_columns(table, frame, columns)
    if not columns:
        raise InputError(
            f"No column of values was found among {listed(table.names)}. Name it with `value_columns`.",
            field="value_columns",
        )
    values = table.numbers([frame[name] for name in columns])
    if by_elimination and len(rows := samples.measured_rows(values)) < len(columns):
        return [columns[row] for row in rows], values[rows]
    return columns, values


def _is_marked(frame: pl.DataFrame, names: list[str]) -> Flags:
    marked = np.zeros(frame.height, dtype=np.bool_)
    for name in names:
        rows = (frame[name] != "0").arg_true()
        marked[
            rows.filter(~frame[name].gather(rows).str.strip_chars().str.to_lowercase().is_in(_UNFLAGGED)).to_numpy()
        ] = True
    return marked


def _read_owners(cells: pl.Series, wanted: list[str] | None) -> tuple[list[str], Codes, dict[str, Flags]]:
    """A long table's samples in natural order, each row's sample, and the rows that belong to none of them."""
    distinct, codes = encode(cells, limits.MAX_SAMPLES + 1, "samples")
    tidy = [tidy_name(name) for name in distinct]
    names = samples.in_natural_order(set(tidy) - {""})
    if not names:
        raise InputError(
            f"Column {listed([cells.name])} names no sample. Set `sample_column` to none.", field="sample_column"
        )
    names = [names[at] for at in samples.chosen_samples(names, wanted)]
    places = {name: at for at, name in enumerate(names)} | {"": -1}
    owners = np.array([places.get(name, -2) for name in tidy], dtype=np.int32).take(codes)
    return names, owners, {"no sample name": owners == -1, "another sample": owners == -2}


def _read_weights(table: Table, frame: pl.DataFrame, report: InputReport) -> Floats | None:
    if "weight" not in report.columns:
        return None
    if "sample" in report.columns and len(report.samples) > 1:
        del report.columns["weight"]
        report.notes.append("Weights that differ by sample are not used. To use them, read one sample with `samples`.")
        return None
    column = report.columns["weight"]
    return checked_weights(table.numbers([frame[column]])[0], column, table.complaint, report.notes)


def _describe(table: Table, dialect: Dialect, report: InputReport, columns: list[str], by_elimination: bool) -> None:
    report.value_columns = columns
    if len(columns) == 1:
        report.columns["value"] = columns[0]
    if dialect.name == TABLE.name:
        report.format = "long table" if "sample" in report.columns else "wide table"
    elif not by_elimination:
        return
    used = {*report.columns.values(), *columns}
    if others := [name for name in table.names if name not in used]:
        report.notes.append(f"These columns were not taken as samples: {listed(others)}.")


def _refuse_mixed_samples(table: Table, report: InputReport) -> None:
    """Many repeated positions may be replicate spots, or a long table whose sample column has an unusual name."""
    if "sample" in report.columns:
        return
    used = {*report.value_columns, *(name for role, name in report.columns.items() if role != "probe")}
    others = [name for name in table.names if name not in used][:50]
    frame = table.read(others) if others else pl.DataFrame()
    if candidates := [name for name in others if 1 < frame[name].n_unique() <= max(2, report.n_rows // 5)]:
        raise InputError(
            "Many rows share a position, as if the table held several samples, "
            f"which may be named in {listed(candidates)}. "
            "Choose the column with `sample_column`, or set it to none if the rows are replicates.",
            field="sample_column",
        )
    report.notes.append("Many rows share a position. They were read as replicates of one sample.")
