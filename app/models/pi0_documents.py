"""The result of a π₀ job. Its size does not grow with the number of p-values."""

from dataclasses import dataclass, field

from pydantic import ConfigDict, Field, PrivateAttr

from segfold.app.models.input_report import Document
from segfold.app.models.results import Result
from segfold.core.pi0.results import Discoveries, ErrorRates, Histogram, Method, Shape


class TopRow(Document):
    row: int = Field(description="The place among the input's rows, from 1.")
    id: str | None
    p_value: float
    q_value: float
    bh_value: float
    local_fdr: float


@dataclass
class KeptRates:
    """Each row's rates, which a result has until it is stored. They spare the command line a second sort."""

    rates: ErrorRates | None = field(default=None, compare=False)


class Pi0Findings(Result):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    pi0: float = Field(description="The proportion of true null hypotheses.")
    interval: tuple[float, float] = Field(description="A 95% confidence interval for π₀.")
    method: Method
    shape: Shape | None = Field(description="Whether the wide bin was pinned to p = 1. Null if none was used.")
    m: int = Field(description="The number of tests. Missing p-values do not count.")
    n_missing: int
    lambda_: float | None = Field(alias="lambda", description="The start of the wide bin that π₀ was read from.")
    mu: float | None = Field(description="The end of the wide bin.")
    p: int | None = Field(description="The number of p-values left out in cross-validation.")
    n_bins: int | None = Field(description="The number of equal bins in the grid that the wide bin came from.")
    rounding_step: float = Field(description="What q-values add to each p-value, where rounding has made some 0.")
    fdr_level: float
    n_rejected: int = Field(description="The tests whose q-value is at most `fdr_level`.")
    threshold: float | None = Field(description="The largest p-value rejected.")
    warnings: list[str]
    histogram: Histogram
    discoveries: Discoveries
    id_column: str | None = Field(description="The input's column that names the top rows.")
    top_rows: list[TopRow] = Field(description="The smallest p-values, in order.")
    _kept: KeptRates = PrivateAttr(default_factory=KeptRates)

    @property
    def kept(self) -> KeptRates:
        return self._kept
