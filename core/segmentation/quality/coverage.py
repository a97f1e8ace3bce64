"""Name the chromosomes of which a result says nothing, so that none reads as normal."""

from collections.abc import Collection, Sequence

from segfold.core.genome.build_names import resolve_build, species_of
from segfold.core.genome.builds import HG38, MM39
from segfold.core.genome.chromosomes import MOST_OF_A_GENOME, natural_key, usual_names
from segfold.core.segmentation.calling.calls import Calls
from segfold.core.segmentation.results import Concern, NotAssessed

NO_VALUES = "It has no values."


def list_not_assessed(
    in_file: Sequence[str], calls: Calls, genome: str | None
) -> tuple[list[NotAssessed], list[Concern]]:
    """Those that could not be called, those without a value, and those that a file with most of a genome lacks."""
    identities = dict(usual_names(tuple(in_file), genome))
    with_values = {segment.chromosome for segment in calls.segments}
    unseen = {name: NO_VALUES for name in in_file if name not in with_values}
    prefix = "chr" if in_file[0].startswith("chr") else ""
    present = set(identities.values())
    longest = max((segment.end for segment in calls.segments), default=0)
    for key in _expected(present, longest, genome):
        if key not in present:
            identities[prefix + key], unseen[prefix + key] = key, "It is not in the file."
    reasons = unseen | calls.doubts
    if calls.sex_chromosomes and calls.sex_chromosomes.inferred in ("XX", "XXX"):
        reasons = {name: reason for name, reason in reasons.items() if identities[name] != "Y"}
    listed = [NotAssessed(name, reasons[name]) for name in sorted(reasons, key=natural_key)]
    lacking = [
        each.chromosome
        for each in listed
        if each.chromosome in unseen
        and (
            identities[each.chromosome].isdecimal()
            or (identities[each.chromosome] == "X" and each.chromosome in in_file)
        )
    ]
    return listed, [
        Concern("warn", f"Nothing was measured on these chromosomes: {', '.join(lacking)}.")
    ] if lacking else []


def _expected(present: Collection[str], longest: int, genome: str | None) -> Collection[str]:
    """The chromosomes of the genome, if the file has most of one. `longest` is its highest position."""
    numbers = {int(key) for key in present if key.isdecimal() and len(key) <= 2}
    if len(numbers) < MOST_OF_A_GENOME:
        return ()
    species = species_of(genome)
    if species is None and max(numbers) <= len(HG38.autosomes):
        # A file may stop early, but one that goes on to X after 19, on chromosomes of a mouse's size, is a mouse's.
        is_mouse = max(numbers) == len(MM39.autosomes) and "X" in present and longest <= 1.02 * MM39.lengths["1"]
        species = "mouse" if is_mouse else "human"
    build = resolve_build(genome) or {"human": HG38, "mouse": MM39}.get(species or "")
    return build.lengths if build else [str(number) for number in range(1, max(numbers))]
