"""Chromosomes and positions, from columns or loci such as `chr1:5-60`, to the one convention: 1-based and inclusive."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.profile.columns import CoordinateColumns
from segfold.app.formats.readers.profile.vendors import VendorFormat
from segfold.app.formats.readers.table.cells import (
    FEWEST_TO_JUDGE,
    Codes,
    Complaint,
    encode,
    is_missing,
    plain_integers,
)
from segfold.app.formats.readers.table.table import Table
from segfold.app.models.messages import quoted
from segfold.app.models.options import ProfileReadOptions
from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.errors import InputError
from segfold.core.genome.chromosomes import bare_name

# A row of starts and perhaps a row of ends.
Bounds = Sequence[Floats | Integers]

_BASES = {"bp": 1, "kb": 10**3, "mb": 10**6}
_LONGEST_CHROMOSOME = 10**9
_WHOLE_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,20})?(?:[eE]\+?0?\d)?")
_UNPLACED = {"unmapped", "unknown", "unplaced"}
_NO_LABEL = re.compile(r"(?i) |^inf(inity)?$|^-")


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
    vendor: VendorFormat,
    options: ProfileReadOptions,
    probe: str | None,
) -> Coordinates:
    unit: str | None = options.position_unit
    bounds: Bounds
    if columns.position is None:
        chromosomes, bounds = _split_loci(frame[columns.chromosome])
    else:
        chromosomes = frame[columns.chromosome]
        named = re.search(r"(kb|mb)p?(?:pos|position|start)?$", table.keys[columns.position])
        bounds = _read_bounds(table, frame, columns, whole=(unit or (named and named[1]) or "bp") == "bp")
        unit = unit or (named and _unit_that_fits(table, columns.position, named[1], bounds[0]))
    zero_based = options.zero_based
    if zero_based is None and probe and columns.end:
        zero_based = _counts_from_zero(frame[probe].head(20), np.stack([row[:20] for row in bounds]))
    return place(
        chromosomes,
        bounds,
        (columns.position or columns.chromosome, columns.end or columns.chromosome),
        replace(vendor, zero_based=vendor.zero_based if zero_based is None else zero_based),
        unit or "bp",
        table.complaint,
        table.notes,
    )


def place(
    chromosomes: pl.Series,
    bounds: Bounds,
    columns: tuple[str, str],
    vendor: VendorFormat,
    unit: str,
    complain: Complaint,
    notes: list[str],
) -> Coordinates:
    """`columns` are where the bounds came from. Rows of integers are changed in place."""
    labels, codes = _read_labels(chromosomes, complain)
    if unit != "bp":
        bounds = [np.rint(row * float(_BASES[unit])) for row in bounds]
        notes.append(f"Positions were converted from {unit} to bases.")
    starts, *rest = (_whole_numbers(row, column, complain) for row, column in zip(bounds, columns, strict=False))
    ends = rest[0] if rest else None
    nowhere = ("", *vendor.unplaced)
    if (is_nowhere := np.array([bare_name(label) in nowhere for label in labels])).any():
        starts[is_nowhere[codes]] = -1
    if ends is not None and (backwards := (ends < starts) & (ends > 0)).any():
        if np.count_nonzero(backwards & (2 * ends < starts)) > max(len(ends) // 2, FEWEST_TO_JUDGE):
            problem = "most ends lie far before their starts. If the column holds lengths, set `end_column=none`"
            raise complain(int(np.argmax(backwards)), columns[1], problem, "end_column")
        starts[backwards], ends[backwards] = ends[backwards], starts[backwards]
        notes.append(f"{np.count_nonzero(backwards):,} probes ended before they started, and were turned around.")
    zero_based = _settle_zeros(labels, codes, starts, ends, vendor, notes)
    if zero_based:
        starts += 1
    np.maximum(starts, 0, out=starts)
    return Coordinates(labels, codes, starts, None if ends is None else np.maximum(ends, starts, out=ends), zero_based)


def _read_bounds(table: Table, frame: pl.DataFrame, columns: CoordinateColumns, whole: bool) -> Bounds:
    cells = [frame[name] for name in (columns.position, columns.end) if name]
    integers = [row for row in map(plain_integers, cells) if row is not None]
    return integers if len(integers) == len(cells) else list(table.numbers(cells, whole))


def _split_loci(loci: pl.Series) -> tuple[pl.Series, list[Floats]]:
    """Chromosomes and bounds from cells such as `chr1:5-60`. What is no locus, such as a control, has neither."""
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
    return frame["chromosome"].alias(loci.name), [frame[name].to_numpy() for name in bounds]


def _counts_from_zero(probe_names: pl.Series, bounds: Floats) -> bool | None:
    """QDNAseq names each bin by its 1-based locus, which settles the matter whatever else the file says."""
    if not probe_names.str.contains(":", literal=True).all():
        return None
    if (named := np.stack(_split_loci(probe_names)[1])).shape != bounds.shape:
        return None
    if (named == bounds + np.array([[1], [0]])).all():
        return True
    # A name that repeats BED's own start proves nothing, but bins that do not share their edges count from 1.
    return False if (named == bounds).all() and (bounds[0] % 10 == 1).all() else None


def _unit_that_fits(table: Table, column: str, named: str, positions: Floats | Integers) -> str:
    largest = float(np.fmax.reduce(positions))
    if not largest * _BASES[named] > _LONGEST_CHROMOSOME:
        return named
    if largest * _BASES["kb"] <= _LONGEST_CHROMOSOME:
        raise InputError(
            f"Column {quoted(column)} is too large to be in Mb. Give its unit with `position_unit`.",
            field="position_unit",
        )
    table.notes.append(f"Column {quoted(column)} is too large to be in {named}, so it was read as bases.")
    return "bp"


def _read_labels(cells: pl.Series, complain: Complaint) -> tuple[list[str], Codes]:
    distinct, codes = encode(cells, limits.MAX_CHROMOSOMES, "chromosomes")
    labels = [_tidy_label(cell) or "" for cell in distinct]
    for code, label in enumerate(labels):
        if label.startswith("track"):
            problem = "a second track starts here. Give one track in each file"
        elif len(label) > limits.MAX_NAME_LENGTH or not label.isprintable() or _NO_LABEL.search(label):
            problem = f"{quoted(label)} is not the name of a chromosome"
        else:
            continue
        raise complain(int(np.argmax(codes == code)), cells.name, problem, None)
    return labels, codes


def _whole_numbers(positions: Floats | Integers, column: str, complain: Complaint) -> Integers:
    """With -1, which some arrays write themselves, for a missing position."""
    if np.isnan(lowest := positions.min()):
        positions = np.where(np.isnan(positions), -1, positions)
        lowest = positions.min()
    if lowest < -1 or positions.max() > limits.MAX_POSITION:
        row = int(np.argmax((positions < -1) | (positions > limits.MAX_POSITION)))
        raise complain(row, column, f"{positions[row]:g} is not a position on a chromosome", None)
    whole = positions.astype(np.int64, copy=False)
    if whole is not positions and (fractional := whole != positions).any():
        row = int(np.argmax(fractional))
        advice = "Give the unit with `position_unit`, or the decimal mark with `decimal`"
        raise complain(row, column, f"{positions[row]} is not a whole number of bases. {advice}", "position_unit")
    return whole


def _settle_zeros(
    labels: list[str], codes: Codes, starts: Integers, ends: Integers | None, vendor: VendorFormat, notes: list[str]
) -> bool:
    """Whether starts count from 0. A start of 0 is a first base, or an array's way to say that a probe has no place."""
    zeros = np.flatnonzero(starts == 0)
    unplaced = np.array([bare_name(label) == "0" for label in labels])[codes[zeros]]
    if vendor.unplaced and not vendor.zero_based:
        unplaced[:] = True
    elif ends is not None:
        unplaced |= ends[zeros] == 0
    starts[zeros[unplaced]] = -1
    zeros = zeros[~unplaced]
    if vendor.zero_based or not len(zeros):
        return bool(vendor.zero_based)
    if vendor.zero_based is None and ends is not None:
        notes.append(
            "Some intervals start at 0, so all starts were taken to count from 0. `zero_based` overrides this."
        )
        return True
    starts[zeros] = 1
    notes.append(f"{len(zeros):,} positions of 0 were read as 1. If all positions count from 0, set `zero_based`.")
    return False


def _tidy_label(label: str | None) -> str | None:
    """One spelling for `x` and `X`, or for `1`, `01` and `1.0`. None if the label places a probe nowhere."""
    label = unicodedata.normalize("NFKC", label or "").strip().strip('"\0')
    if is_missing(label) or label.lower() in _UNPLACED:
        return None
    if _WHOLE_NUMBER.fullmatch(label) and (number := float(label.replace(",", "."))).is_integer():
        return str(int(number))
    label = re.sub(r"(?i)^chr(?:om|omosome)? +", "chr", label)
    bare = bare_name(label)
    return label.removesuffix(bare) + bare.upper() if bare in ("x", "y", "xy", "m", "mt") else label
