"""Every kind of job, by name."""

from typing import Any

from segfold.app.analyses.analysis import Analysis
from segfold.app.analyses.density import DENSITY
from segfold.app.analyses.pi0 import PI0
from segfold.app.analyses.segmentation import SEGMENTATION

AnyAnalysis = Analysis[Any, Any, Any, Any]

ANALYSES: dict[str, AnyAnalysis] = {SEGMENTATION.kind: SEGMENTATION, PI0.kind: PI0, DENSITY.kind: DENSITY}
