"""The result of a density job."""

from pydantic import Field

from segfold.app.models.results import Result
from segfold.core.density.results import Method, RiskCurve


class DensityFindings(Result):
    method: Method
    n: int = Field(description="The number of values used.")
    n_missing: int
    n_bins: int | None = Field(description="A histogram's number of bins.")
    bandwidth: float | None = Field(description="The standard deviation of the Gaussian kernel.")
    p: int | None = Field(description="The number of values left out. Null for V-fold cross-validation.")
    risk: float = Field(description="The cross-validation risk of the estimate: its L² loss less a constant.")
    warnings: list[str]
    x: list[float] = Field(description="The bins' midpoints, or the points at which the kernel estimate is given.")
    density: list[float] = Field(description="The estimate at each `x`.")
    edges: list[float] | None = Field(description="A histogram's bin edges.")
    risk_curve: RiskCurve
