"""Chromosomes and positions, from text or numbers to the one convention: 1-based and inclusive."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from segfold.app.formats.options import ProfileReadOptions
from segfold.app.formats.readers import limits
from segfold.app.formats.readers.categories import Codes, encode
from segfold.app.formats.readers.dialects import Dialect
from segfold.app.formats.readers.genomes import tidy_label
from segfold.app.formats.readers.messages import quoted
from segfold.app.formats.readers.numbers import Complaint
from segfold.app.formats.readers.roles import CoordinateColumns
from segfold.app.formats.readers.table import Table
from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.chromosomes import bare_name
from segfold.core.errors import InputError

_BASES = {"bp": 1, "kb": 10**3, "mb": 10**6}
_LONGEST_CHROMOSOME = 10**9
_AFFYMETRIX_UNPLACED = "255"


@dataclass(frozen=True)
class Coordinates:
    """`chromosomes` indexes `labels`, which may repeat. A start of 0 marks a probe that has no place."""

    labels: list[str]
    chromosomes: Codes
    starts: Integers
    ends: Integers | None
    zero_based: bool

    def take(self, rows: Flags | Integers | slice) -> "Coordinates":
        ends = None if self.ends is None else self.ends[rows]
        return replace(self, chromosomes=self.chromosomes[rows], starts=self.starts[rows], ends=ends)


def read_coordinates(
    table: Table,
    frame: pl.DataFrame,
    columns: CoordinateColumns,
    dialect: Dialect,
    options: ProfileReadOptions,
    probe: str | None,
) -> Coordinates:
    unit = options.position_unit
    if columns.position is None:
        chromosomes, bounds = _split_loci(frame[columns.chromosome])
    else:
        chromosomes = frame[columns.chromosome]
        named = re.search(r"(kb|mb)p?(?:pos|position|start)?$", table.keys[columns.position])
        names = [name for name in (columns.position, columns.end) if name]
        bounds = table.numbers([frame[name] for name in names], whole=(unit or (named and named[1]) or "bp") == "bp")
        if unit is None and named:
            unit = _unit_that_fits(table, columns.position, named[1], bounds[0])  # type: ignore[assignment]
    zero_based = options.zero_based
    if zero_based is None and probe and columns.end:
        zero_based = _counts_from_zero(frame[probe].head(20), bounds[:, :20])
    return place(
        chromosomes,
        bounds,
        (columns.position or columns.chromosome, columns.end or columns.chromosome),
        replace(dialect, zero_based=dialect.zero_based if zero_based is None else zero_based),
        unit or "bp",
        table.complaint,
        table.notes,
    )


def place(
    chromosomes: pl.Series,
    bounds: Floats,
    columns: tuple[str, str],
    dialect: Dialect,
    unit: str,
    complain: Complaint,
    notes: list[str],
) -> Coordinates:
    """`bounds` has a row of starts and perhaps a row of ends, which came from `columns`."""
    labels, codes = _read_labels(chromosomes, complain)
    if unit != "bp":
        bounds = np.rint(bounds * _BASES[unit])
        notes.append(f"Positions were converted from {unit} to bases.")
    starts, *rest = (_whole_numbers(row, column, complain) for row, column in zip(bounds, columns, strict=False))
    ends = rest[0] if rest else None
    nowhere = {
        "",
        *(["0"] if dialect.zero_is_unplaced else []),
        *([_AFFYMETRIX_UNPLACED] if dialect.affymetrix_numbers else []),
    }
    if (is_nowhere := np.array([bare_name(label) in nowhere for label in labels])).any():
        starts[is_nowhere[codes]] = -1
    if ends is not None and (backwards := (ends < starts) & (ends > 0)).any():
        starts[backwards], ends[backwards] = ends[backwards], starts[backwards]
        notes.append(f"{np.count_nonzero(backwards):,} probes ended before they started, and were turned around.")
    zero_based = _settle_zeros(labels, codes, starts, ends, dialect, notes)
    if zero_based:
        starts += 1
    np.maximum(starts, 0, out=starts)
    return Coordinates(labels, codes, starts, None if ends is None else np.maximum(ends, starts), zero_based)


def _read_labels(cells: pl.Series, complain: Complaint) -> tuple[list[str], Codes]:
    distinct, codes = encode(cells, limits.MAX_CHROMOSOMES, "chromosomes")
    labels = [tidy_label(cell) or "" for cell in distinct]
    for code, label in enumerate(labels):
        if label.startswith("track"):
            raise complain(
                int(np.argmax(codes == code)),
                cells.name,
                "a second track starts here. Give one track in each file",
                None,
            )
        if (
            len(label) > limits.MAX_NAME_LENGTH
            or " " in label
            or not label.isprintable()
            or label.lower() in ("inf", "infinity")
        ):
            raise complain(
                int(np.argmax(codes == code)), cells.name, f"{quoted(label)} is not the name of a chromosome", None
            )
    return labels, codes


def _whole_numbers(positions: Floats, column: str, complain: Complaint) -> Integers:
    """With -1, which some arrays write themselves, for a missing position."""
    if np.isnan(positions.min()):
        positions = np.where(np.isnan(positions), -1, positions)
    if positions.min() < -1 or positions.max() > limits.MAX_POSITION:
        row = int(np.argmax((positions < -1) | (positions > limits.MAX_POSITION)))
        raise complain(row, column, f"{positions[row]:g} is not a position on a chromosome", None)
    whole = positions.astype(np.int64)
    if (fractional := whole != positions).any():
        row = int(np.argmax(fractional))
        problem = f"{positions[row]} is not a whole number of bases. Give the unit with `position_unit`, or the decimal mark with `decimal`"
        raise complain(row, column, problem, "position_unit")
    return whole


def _settle_zeros(
    labels: list[str], codes: Codes, starts: Integers, ends: Integers | None, dialect: Dialect, notes: list[str]
) -> bool:
    """Whether starts count from 0. A start of 0 is a first base, or an array's way to say that a probe has no place."""
    zeros = np.flatnonzero(starts == 0)
    unplaced = np.array([bare_name(label) == "0" for label in labels])[codes[zeros]]
    if dialect.zero_is_unplaced and not dialect.zero_based:
        unplaced[:] = True
    elif ends is not None:
        unplaced |= ends[zeros] == 0
    starts[zeros[unplaced]] = -1
    zeros = zeros[~unplaced]
    if dialect.zero_based or not len(zeros):
        return bool(dialect.zero_based)
    if dialect.zero_based is None and ends is not None:
        notes.append(
            "Some intervals start at 0, so all starts were taken to count from 0. `zero_based` overrides this."
        )
        return True
    starts[zeros] = 1
    notes.append(f"{len(zeros):,} positions of 0 were read as 1. If all positions count from 0, set `zero_based`.")
    return False


def _split_loci(loci: pl.Series) -> tuple[pl.Series, Floats]:
    """What is no locus, such as a control's name, has no chromosome."""
    parts = pl.first().str.strip_chars().str.split_exact(":", 1).struct.rename_fields(["chromosome", "span"])
    span = (
        pl.col("span")
        .str.replace_all(",", "", literal=True)
        .str.split_exact("-", 1)
        .struct.rename_fields(["start", "end"])
    )
    frame = (
        loci.to_frame()
        .lazy()
        .select(parts.struct.unnest())
        .select("chromosome", span.struct.unnest())
        .with_columns(pl.col("start", "end").cast(pl.Float64, strict=False))
        .with_columns(pl.when(pl.col("start").is_not_null()).then("chromosome"))
        .collect()
    )
    bounds = ["start"] if frame["end"].null_count() == frame.height else ["start", "end"]
    return frame["chromosome"].alias(loci.name), np.stack([frame[name].to_numpy() for name in bounds])


def _counts_from_zero(probe_names: pl.Series, bounds: Floats) -> bool | None:
    """QDNAseq names each bin by its 1-based locus, which settles the matter whatever else the file says."""
    if not (
        probe_names.str.contains(":", literal=True).all()
        and (named := _split_loci(probe_names)[1]).shape == bounds.shape
    ):
        return None
    if (named == bounds + np.array([[1], [0]])).all():
        return True
    # A name that repeats BED's own start proves nothing, but bins that do not share their edges count from 1.
    return False if (named == bounds).all() and (bounds[0] % 10 == 1).all() else None


def _unit_that_fits(table: Table, column: str, named: str, positions: Floats) -> str:
    largest = np.fmax.reduce(positions)
    if not largest * _BASES[named] > _LONGEST_CHROMOSOME:
        return named
    if largest * _BASES["kb"] <= _LONGEST_CHROMOSOME:
        raise InputError(
            f"Column {quoted(column)} is too large to be in Mb. Give its unit with `position_unit`.",
            field="position_unit",
        )
    table.notes.append(f"Column {quoted(column)} is too large to be in {named}, so it was read as bases.")
    return "bp"
