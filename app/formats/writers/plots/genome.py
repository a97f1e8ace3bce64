"""The genome plot: probes and segments for a few samples, a map of the calls for many."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from segfold.app.formats.writers.plots.figures import DPI, caption, saved_figure
from segfold.app.formats.writers.plots.scale import level_range
from segfold.app.formats.writers.plots.thinning import thin
from segfold.app.formats.writers.segmentation.samples import (
    CALL_COLOURS,
    SEGMENT_COLOURS,
    change_of,
    has_failed,
    is_altered,
    reported_segments,
)
from segfold.app.models.inputs import Profile
from segfold.app.models.results import UNKNOWN_GENOME, SegmentedSamples
from segfold.core.arrays import Floats
from segfold.core.genome.axis import end_to_end
from segfold.core.genome.chromosomes import bare_name, usual_names
from segfold.core.segmentation.results import Segment, Segmentation

MOST_PANELS = 12

_WIDTH = 12.0
_COLUMNS = int(_WIDTH * DPI) // 2
_CHARACTERS_ACROSS = 170
_MOST_NAMED_ROWS = 60
_MOST_MAP_ROWS = 600
# White would pass for neutral.
_MAP_COLOURS = CALL_COLOURS | {"not_called": "#d9d9d9"}
_FAILURE_COLOUR = "#c00000"
_BASELINE_STYLE: dict[str, Any] = {"color": "#009e73", "linewidth": 1.2, "linestyle": (0, (3, 2))}


def write_plot(result: SegmentedSamples, load_profile: Callable[[], Profile], out: BinaryIO, image_format: str) -> None:
    samples, profile = result.samples, load_profile()
    genome = _HorizontalAxis(profile)
    as_panels = len(samples) <= MOST_PANELS
    height = 2.2 + 1.8 * len(samples) if as_panels else 2 + 0.14 * min(len(samples), _MOST_NAMED_ROWS)
    with saved_figure(out, image_format, (_WIDTH, height)) as figure:
        panels = figure.subplots(len(samples) if as_panels else 1, squeeze=False)[:, 0]
        if as_panels:
            places = genome.axis.places(profile.starts)
            identities = usual_names(tuple(profile.chromosome_names), profile.report.genome)
            for axes, sample in zip(panels, samples, strict=True):
                values = profile.values_of(profile.report.samples.index(sample.name)) - sample.shift
                _draw_sample(axes, genome, sample, places, values)
                _draw_x_baseline(axes, genome, sample, identities)
                _write_title(axes, sample)
        else:
            _draw_call_map(panels[0], genome, samples)
        for axes in panels:
            genome.draw(axes)
        build = "" if result.genome == UNKNOWN_GENOME else f", {caption(result.genome)}"
        panels[-1].set_xlabel(genome.label + build)
        shown = {call for sample in samples for call in _calls_shown(sample)}
        if not as_panels and any(_unseen(genome, sample) for sample in samples):
            shown.add("not_called")
        keys = [
            Line2D([], [], color=colour, linewidth=3, label=call.replace("_", " "))
            for call, colour in (SEGMENT_COLOURS if as_panels else _MAP_COLOURS).items()
            if call in shown
        ]
        if as_panels and any(sample.sex_chromosomes and sample.sex_chromosomes.basis for sample in samples):
            keys.append(Line2D([], [], label="X baseline", **_BASELINE_STYLE))
        figure.legend(handles=keys, loc="outside upper right", ncols=max(len(keys), 1), frameon=False)


class _HorizontalAxis:
    """Draws the chromosomes end to end, or one chromosome in megabases."""

    def __init__(self, profile: Profile) -> None:
        coordinates = profile.chromosome_names, profile.chromosomes, profile.starts, profile.ends
        self.axis = end_to_end(*coordinates, room_for_labels=True)
        self._edges = self.axis.edges
        self._names = [caption(bare_name(name), 20) for name in self.axis.offsets]
        self.length = float(self._edges[-1])
        self._unit = 10**6 if self.length > 1e5 else 1
        unit_name = "position" if self._unit == 1 else "Mb"
        self.label = "Chromosome" if len(self._names) > 1 else f"Chromosome {self._names[0]} ({unit_name})"

    def spans(self, segments: Sequence[Segment]) -> tuple[Floats, Floats]:
        offsets = np.array([self.axis.offsets[segment.chromosome] for segment in segments])
        return offsets + [segment.start for segment in segments], offsets + [segment.end for segment in segments]

    def by_chromosome(self, values: Floats) -> dict[str, Floats]:
        return dict(zip(self.axis.offsets, np.split(values, np.cumsum(self.axis.n_probes)[:-1]), strict=True))

    def draw(self, axes: Axes) -> None:
        if len(self._names) == 1:
            first = -sum(self.axis.offsets.values())
            ticks = np.array(MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(first, first + self.length))
            axes.set_xticks(ticks - first, [f"{tick / self._unit:.10g}" for tick in ticks])
        else:
            self._name_chromosomes(axes)
        axes.set_xlim(-0.004 * self.length, 1.004 * self.length)

    def _name_chromosomes(self, axes: Axes) -> None:
        """Names that would run into their neighbours are left out, as are the borders of tiny contigs."""
        character = self.length / _CHARACTERS_ACROSS
        borders = self._edges[1:-1][np.diff(self._edges)[:-1] > character / 4]
        axes.vlines(borders, 0, 1, transform=axes.get_xaxis_transform(), colors="#d0d0d0", linewidth=0.6, zorder=1)
        ticks, free_from = {}, -np.inf
        for name, middle in zip(self._names, (self._edges[:-1] + self._edges[1:]) / 2, strict=True):
            reach = (len(name) + 0.4) * character / 2
            if middle - reach >= free_from:
                ticks[middle], free_from = name, middle + reach
        axes.set_xticks(list(ticks), list(ticks.values()), fontsize=8)
        axes.tick_params(axis="x", length=0)


def _calls_shown(sample: Segmentation) -> list[str]:
    """Nothing in a failed sample is drawn as neutral."""
    return [segment.call for segment in (reported_segments(sample) if has_failed(sample) else sample.segments)]


def _draw_sample(axes: Axes, genome: _HorizontalAxis, sample: Segmentation, places: Floats, values: Floats) -> None:
    present = np.isfinite(values)
    low, high = level_range(sample.segments, sample.qc.dlrs, genome.by_chromosome(values), int(present.sum()))
    places, values = places[present], values[present]
    means = np.array([segment.mean for segment in sample.segments])
    _draw_probes(axes, places, values.clip(low, high))
    axes.axhline(0, color="#666666", linewidth=0.5)
    starts, ends = genome.spans(sample.segments)
    calls = np.array(_calls_shown(sample))
    for call, colour in reversed(SEGMENT_COLOURS.items()):
        chosen = calls == call
        levels = means[chosen].clip(low, high)
        axes.hlines(levels, starts[chosen], ends[chosen], colors=colour, linewidth=2, zorder=3)
        # A segment narrower than a dot would vanish as a line.
        narrow = (ends - starts)[chosen] < 4 * genome.length / _COLUMNS
        middles = (starts + ends)[chosen][narrow] / 2
        size = 4.5 if call in CALL_COLOURS else 2
        axes.plot(middles, levels[narrow], "o", color=colour, markersize=size, markeredgewidth=0, zorder=4)
    beyond = means < low
    axes.plot((starts + ends)[beyond] / 2, means[beyond].clip(low), "v", color="black", fillstyle="none", markersize=9)
    margin = 0.03 * (high - low)
    axes.set(ylim=(low - margin, high + margin), ylabel="log2 ratio")
    if not sample.segments:
        axes.text(0.5, 0.75, "Not assessed: no usable value", transform=axes.transAxes, ha="center")


def _draw_x_baseline(axes: Axes, genome: _HorizontalAxis, sample: Segmentation, identities: Mapping[str, str]) -> None:
    """The level that X was called against. A pseudoautosomal segment has its own."""
    on_x = [each for each in sample.segments if identities[each.chromosome] == "X"]
    if not (on_x and sample.sex_chromosomes and sample.sex_chromosomes.basis):
        return
    levels = np.clip([each.mean - change_of(each) for each in on_x], *axes.get_ylim())
    axes.plot(np.column_stack(genome.spans(on_x)).ravel(), levels.repeat(2), zorder=5, **_BASELINE_STYLE)


def _write_title(axes: Axes, sample: Segmentation) -> None:
    """The name, and below it whatever keeps a flat line from meaning a normal genome."""
    remarks = []
    if sample.qc.status in ("warn", "fail"):
        remarks += ["Failed QC." if has_failed(sample) else "QC warning.", *sample.qc.reasons]
    if sample.not_assessed:
        remarks.append(f"Not assessed: {', '.join(bare_name(each.chromosome) for each in sample.not_assessed)}.")
    if (sexes := sample.sex_chromosomes) and sexes.basis:
        remarks.append(f"X baseline {sexes.x_baseline:z.2f} ({sexes.basis.replace('_', ' ')}).")
    lines = [caption(sample.name), *textwrap.wrap(caption(" ".join(remarks), 400), 150)]
    axes.set_title("\n".join(lines), color=_FAILURE_COLOUR if has_failed(sample) else "black")


def _draw_probes(axes: Axes, places: Floats, values: Floats) -> None:
    """A dot that stands for a crowd of probes is darker."""
    kept, counts = thin(places, values, _COLUMNS)
    shades = np.digitize(counts, [3, 20])
    size = float(np.interp(np.log10(max(len(values), 1)), [2, 3.5, 5.5], [4, 2.4, 1.6]))
    for shade, grey in enumerate(["#bcbcbc", "#b0b0b0", "#a0a0a0"]):
        dots = kept[shades == shade]
        axes.plot(places[dots], values[dots], "o", color=grey, markersize=size, markeredgewidth=0, rasterized=True)


def _draw_call_map(axes: Axes, genome: _HorizontalAxis, samples: list[Segmentation]) -> None:
    """A row for each sample. Where calls share a pixel, the strongest is painted last."""
    n_rows = min(len(samples), _MOST_MAP_ROWS)
    image = np.ones((n_rows, _COLUMNS, 3))
    grey = to_rgb(_MAP_COLOURS["not_called"])
    for at, sample in enumerate(samples):
        for first, last in _unseen(genome, sample):
            columns = slice(int(first * _COLUMNS // genome.length), int(last * _COLUMNS // genome.length) + 1)
            image[at * n_rows // len(samples), columns] = grey
    calls = [(at, each) for at, sample in enumerate(samples) for each in sample.segments if each.call in _MAP_COLOURS]
    calls.sort(key=lambda call: (is_altered(call[1]), abs(change_of(call[1]))))
    starts, ends = (places * _COLUMNS // genome.length for places in genome.spans([each for _, each in calls]))
    for (at, segment), start, end in zip(calls, starts, ends, strict=True):
        image[at * n_rows // len(samples), int(start) : int(end) + 1] = to_rgb(_MAP_COLOURS[segment.call])
    axes.imshow(image, extent=(0, genome.length, len(samples) + 0.5, 0.5), aspect="auto", interpolation="nearest")
    if len(samples) <= _MOST_NAMED_ROWS:
        names = [caption(sample.name, 30) + (" (failed QC)" if has_failed(sample) else "") for sample in samples]
        axes.set_yticks(range(1, len(samples) + 1), names, fontsize=7)
    else:
        axes.set_ylabel("Sample")
    n_failed = sum(map(has_failed, samples))
    axes.set_title(f"Calls in {len(samples):,} samples" + (f", of which {n_failed:,} failed QC" if n_failed else ""))


def _unseen(genome: _HorizontalAxis, sample: Segmentation) -> list[tuple[float, float]]:
    """The parts of the axis that must not be left white: all of a failed sample, and chromosomes without a value."""
    if has_failed(sample):
        return [(0.0, genome.length)]
    seen = {segment.chromosome for segment in sample.segments}
    return [
        span for name, span in zip(genome.axis.offsets, pairwise(genome.axis.edges), strict=True) if name not in seen
    ]
