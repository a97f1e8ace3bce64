"""What the readers produce, the database stores and the analyses consume."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    import polars as pl
    from numpy.typing import NDArray

    from segfold.app.models.input_report import InputReport
    from segfold.core.arrays import Floats, Integers


@dataclass(frozen=True)
class Source:
    """A file as it was given."""

    content: bytes
    name: str | None = None


@dataclass(frozen=True)
class Profile:
    """Log2 ratios on one set of probes, sorted by chromosome and start. Coordinates are 1-based and inclusive.

    `chromosomes` indexes `chromosome_names`, which is in natural order. `values` has one C-contiguous row for each
    of `report.samples`, with NaN where a value is missing. `ends` is None for probes that are points.
    """

    chromosome_names: list[str]
    chromosomes: NDArray[np.int32]
    starts: Integers
    ends: Integers | None
    values: Floats
    weights: Floats | None
    probe_names: pl.Series | None
    report: InputReport

    @property
    def n_values(self) -> int:
        return self.values.size


@dataclass(frozen=True)
class ValueTable:
    """One column of numbers, with NaN where one is missing, and the input's rows as text, in their order."""

    values: Floats
    rows: pl.DataFrame
    report: InputReport

    @property
    def n_values(self) -> int:
        return self.values.size
