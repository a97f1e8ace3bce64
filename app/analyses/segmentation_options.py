"""The options of a segmentation job: how the file is read, and the engine's settings with their help."""

from typing import Any

from pydantic import Field

from segfold.app.models.options import ProfileReadOptions
from segfold.core.segmentation.settings import RANGES, Centring, CriterionName, SelectionName, Settings, Sex


def _setting(name: str, description: str, **limits: Any) -> Any:
    """The default and the range are the engine's own."""
    limits |= dict(zip(("ge", "le"), RANGES.get(name, ()), strict=False))
    return Field(getattr(Settings, name), description=description, **limits)


class SegmentationOptions(ProfileReadOptions):
    sensitivity: float = _setting("sensitivity", "Above 1 finds weaker breakpoints, and more false ones.")
    min_probes: int | None = _setting("min_probes", "The fewest probes in a segment. By default, 2.")
    max_gap: int | None = _setting("max_gap", "Always split at gaps of more bases than this, such as centromeres.")
    use_weights: bool = Field(True, description="Weight the probes, if the input has weights.")
    center: Centring | float = _setting(
        "center", "The neutral level: `mode`, `median`, `none` or a number. `auto` is the mode, given most of a genome."
    )
    sex: Sex | None = _setting("sex", "The sample's sex. X and Y are called only if this and `reference_sex` are set.")
    reference_sex: Sex | None = _setting("reference_sex", "The sex of the reference that the ratios compare with.")
    deep_loss_threshold: float = _setting("deep_loss_threshold", "The log2 ratio of a deep loss, or lower.", lt=0)
    loss_threshold: float = _setting("loss_threshold", "The log2 ratio of a loss, or lower.", lt=0)
    gain_threshold: float = _setting("gain_threshold", "The log2 ratio of a gain, or higher.", gt=0)
    amplification_threshold: float = _setting(
        "amplification_threshold", "The log2 ratio of an amplification, or higher.", gt=0
    )
    max_q: float = _setting("max_q", "A segment with a higher q-value is called neutral.")
    confirm: bool = _setting("confirm", "Test breakpoints against noise and waves. Off gives steps 1 and 2 alone.")
    criterion: CriterionName = _setting("criterion", "Step 1: what the best partition into D segments minimises.")
    p: int = _setting("p", "The number of probes left out, for `criterion=lpo`.")
    selection: SelectionName = _setting("selection", "Step 2: how the number of segments is chosen.")
    folds: int = _setting("folds", "The number of folds, V, for `vf` and `penvf`.")
    overpenalization: float = _setting("overpenalization", "The constant C, for `penrad` and `penvf`.")
    max_segments: int | None = _setting(
        "max_segments", "The most segments that step 1 tries on a chromosome. By default, it grows with the data."
    )
    exact: bool = _setting("exact", "Try every cut, also on long chromosomes. Time grows with their length squared.")

    def engine_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(Settings.__dataclass_fields__))
