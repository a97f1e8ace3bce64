"""What each sample's result is worth: its QC status, and what was not assessed."""

from dataclasses import asdict

from segfold.app.formats.writers.segmentation.samples import is_altered
from segfold.core.segmentation.results import Segmentation


def quality_figures(sample: Segmentation) -> dict[str, str | float | None]:
    """One row of a table of samples. The columns of 0.1.0 come first."""
    qc, sexes = sample.qc, asdict(sample.sex_chromosomes) if sample.sex_chromosomes else {}
    return {
        "n_probes": sample.n_probes,
        "shift": sample.shift,
        "dlrs": qc.dlrs,
        "wave_level": qc.wave_level,
        "n_outliers": qc.n_outliers,
        "n_missing": qc.n_missing,
        "fraction_altered": qc.fraction_altered,
        "warnings": " ".join(sample.warnings),
        "status": qc.status,
        "reasons": " ".join(qc.reasons),
        "n_calls": sum(map(is_altered, sample.segments)),
        "resolution_probes": qc.resolution.probes if qc.resolution else None,
        "resolution_bases": qc.resolution.bases if qc.resolution else None,
        "not_assessed": ", ".join(each.chromosome for each in sample.not_assessed),
        "sex_chromosomes": sexes.get("inferred"),
        "x_level": sexes.get("x_level"),
        "y_level": sexes.get("y_level"),
        "x_baseline": sexes.get("x_baseline"),
        "x_baseline_basis": sexes.get("basis"),
    }
