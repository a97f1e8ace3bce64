"""Coordinates from a second file, joined by probe name."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from segfold.app.formats.datasets import Source
from segfold.app.formats.options import ProfileReadOptions, TableOptions
from segfold.app.formats.readers import vocabulary
from segfold.app.formats.readers.coordinates import Coordinates, read_coordinates
from segfold.app.formats.readers.dialects import TABLE, Dialect, recognise
from segfold.app.formats.readers.genomes import build_in
from segfold.app.formats.readers.messages import listed
from segfold.app.formats.readers.roles import find_coordinates
from segfold.app.formats.readers.table import Table
from segfold.core.arrays import Flags
from segfold.core.errors import InputError


@dataclass(frozen=True)
class Mapped:
    """`unusable` marks, for each reason, the rows that the map cannot place."""

    coordinates: Coordinates
    unusable: dict[str, Flags]
    columns: dict[str, str]
    genome: str | None
    notes: list[str]


def map_probes(names: pl.Series, source: Source, options: ProfileReadOptions, zero_is_unplaced: bool) -> Mapped:
    try:
        return _map_probes(names.str.strip_chars(), source, options, zero_is_unplaced)
    except InputError as error:
        raise type(error)(
            f"In the probe map: {error}", field=error.field or "probe_map", line=error.line, column=error.column
        ) from error


def _map_probes(names: pl.Series, source: Source, options: ProfileReadOptions, zero_is_unplaced: bool) -> Mapped:
    table = Table(source, TableOptions())
    dialect = _plink_map(table) or recognise(table)
    dialect = replace(dialect, zero_is_unplaced=dialect.zero_is_unplaced or zero_is_unplaced)
    columns = find_coordinates(table, dialect, options)
    if columns is None:
        raise InputError(
            f"There are no chromosome and position columns among {listed(table.names)}. "
            "Name them with `chromosome_column` and `position_column`."
        )
    roles = columns.by_role()
    keys = (
        [dialect.roles["probe"]]
        if "probe" in dialect.roles
        else [*vocabulary.all_for(["probe"], table.keys), table.names[0]]
    )
    frame = table.read([*roles.values(), *keys])
    some_names = names.gather_every(1 + len(names) // 1000).implode()
    matches = {key: frame[key].str.strip_chars().is_in(some_names).sum() for key in dict.fromkeys(keys)}
    key = max(matches, key=matches.__getitem__)
    places = read_coordinates(table, frame, columns, dialect, options, key)
    rows, conflicting = _join(names, frame[key].str.strip_chars(), places)
    if (rows < 0).all():
        raise InputError(
            f"No probe name matches the file's. The file has {listed(names.drop_nulls().head(3))}, "
            f"and the map has {listed(frame[key].drop_nulls().head(3))}."
        )
    unusable = {"not in the probe map": rows < 0, "several places in the probe map": conflicting}
    genome = dialect.genome or build_in(
        f"build {_as_build(table.top(name)[0])}" for name in table.with_key("genomebuild")
    )
    return Mapped(
        places.take(rows),
        unusable,
        {f"probe map {role}": name for role, name in {"probe": key, **roles}.items()},
        genome,
        table.notes,
    )


def _as_build(cell: str) -> str:
    """Illumina's manifests give a bare number, which other species use too, so only the newest human ones are taken."""
    return {"37": "GRCh37", "37.1": "GRCh37", "38": "GRCh38"}.get(cell, cell)


def _plink_map(table: Table) -> Dialect | None:
    """.map and .bim have no header: chromosome, name, centimorgans, position."""
    if table.has_header or len(table.names) not in (4, 6) or table.looks_numeric(table.names[1]):
        return None
    chromosome, probe, _, position = table.names[:4]
    if not (table.looks_numeric(table.names[2]) and table.looks_numeric(position)):
        return None
    return replace(TABLE, roles={"chromosome": chromosome, "probe": probe, "position": position}, zero_is_unplaced=True)


def _join(names: pl.Series, keys: pl.Series, places: Coordinates) -> tuple[np.ndarray, Flags]:
    """Each name's row in the map, or -1, and whether the map gives the name several places."""
    if names.equals(keys) and keys.n_unique() == len(keys):
        return np.arange(len(names)), np.zeros(len(names), dtype=np.bool_)
    ends = places.starts if places.ends is None else places.ends
    known = pl.DataFrame(
        {"name": keys, "chromosome": places.chromosomes, "start": places.starts, "end": ends}
    ).with_row_index("row")
    known = known.with_columns(conflicting=False)
    if keys.n_unique() < len(keys):
        known = (
            known.unique(["name", "chromosome", "start", "end"])
            .with_columns(conflicting=pl.col("name").is_duplicated())
            .unique("name")
        )
    joined = (
        names.alias("name")
        .to_frame()
        .join(known.select("name", "row", "conflicting"), on="name", how="left", maintain_order="left")
    )
    return joined["row"].cast(pl.Int64).fill_null(-1).to_numpy(), joined["conflicting"].fill_null(False).to_numpy()
