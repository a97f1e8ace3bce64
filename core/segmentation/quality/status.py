"""Pass, warn or fail. docs/quality.md gives the source of each limit."""

from segfold.core.segmentation.results import Concern, Quality, Status
from segfold.core.segmentation.settings import Settings

# Arrays' makers reject at 60% of the noise that is accepted in read depth. The other limits warn at the same share.
_WARNING_SHARE = 0.6


def judge(
    quality: Quality, n_probes: int, n_calls: int, concerns: list[Concern], settings: Settings
) -> tuple[Status, list[str]]:
    """The status, and its reasons with the gravest first. `concerns` are those that calling raised."""
    missing = quality.n_missing / (quality.n_missing + n_probes)
    found = list(concerns)
    for value, limit, finding, style in (
        (quality.dlrs, settings.max_dlrs, "Noise: the DLRS is", ".2f"),
        (quality.wave_level, settings.max_wave_level, "Waves: their level is", ".2f"),
        (missing, settings.max_missing, "Missing values:", ".0%"),
        (n_calls, settings.max_calls, "Too many calls:", ",.0f"),
    ):
        if value > limit:
            found.append(Concern("fail", f"{finding} {value:{style}}, over the limit of {limit:{style}}."))
        elif value > _WARNING_SHARE * limit:
            found.append(Concern("warn", f"{finding} {value:{style}}, near the limit of {limit:{style}}."))
    if quality.resolution is None:
        found.append(Concern("warn", "No loss of one copy within a segment would have shown reliably."))
    found.sort(key=lambda concern: concern.status != "fail")
    return found[0].status if found else "pass", [concern.reason for concern in found]
