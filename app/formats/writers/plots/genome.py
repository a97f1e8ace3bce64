"""The genome plot: probes and segments for a few samples, a map of the calls for many."""

from typing import BinaryIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from segfold.app.formats.writers.plots.figures import DPI, caption, saved_figure
from segfold.app.formats.writers.plots.genome_axis import GenomeAxis
from segfold.app.formats.writers.plots.thinning import thin
from segfold.app.formats.writers.segmentation.samples import CALL_COLOURS, is_altered
from segfold.app.models.inputs import Profile
from segfold.app.models.results import UNKNOWN_GENOME, SegmentedSamples
from segfold.core.arrays import Floats
from segfold.core.segmentation.results import Segmentation

MOST_PANELS = 12

_WIDTH = 12.0
_COLUMNS = int(_WIDTH * DPI) // 2
_MOST_NAMED_ROWS = 60
_MOST_MAP_ROWS = 600
_COLOURS = CALL_COLOURS | {"neutral": "#222222", "not_called": "#8064a2"}
# White would pass for neutral.
_MAP_COLOURS = CALL_COLOURS | {"not_called": "#d9d9d9"}
# Bins without coverage lie at -20 and below. Scaling to them would flatten everything else.
_FLOOR = -5.0
_EDGE_ABOVE_FLOOR = -2.0


def write_plot(result: SegmentedSamples, profile: Profile, out: BinaryIO, image_format: str) -> None:
    samples = result.samples
    genome = GenomeAxis(profile)
    as_panels = len(samples) <= MOST_PANELS
    height = 2.2 + 1.8 * len(samples) if as_panels else 2 + 0.14 * min(len(samples), _MOST_NAMED_ROWS)
    with saved_figure(out, image_format, (_WIDTH, height)) as figure:
        panels = figure.subplots(len(samples) if as_panels else 1, squeeze=False)[:, 0]
        if as_panels:
            places = genome.places(profile.chromosomes, profile.starts)
            for axes, sample in zip(panels, samples, strict=True):
                values = profile.values[profile.report.samples.index(sample.name)] - sample.shift
                _draw_sample(axes, genome, sample, places, values)
        else:
            _draw_call_map(panels[0], genome, samples)
        for axes in panels:
            genome.draw(axes)
        build = "" if result.genome == UNKNOWN_GENOME else f", {caption(result.genome)}"
        panels[-1].set_xlabel(genome.label + build)
        shown = {segment.call for sample in samples for segment in sample.segments}
        if not as_panels and not all(sample.segments for sample in samples):
            shown.add("not_called")
        keys = [
            Line2D([], [], color=colour, linewidth=3, label=call.replace("_", " "))
            for call, colour in (_COLOURS if as_panels else _MAP_COLOURS).items()
            if call in shown
        ]
        figure.legend(handles=keys, loc="outside upper right", ncols=max(len(keys), 1), frameon=False)


def _draw_sample(axes: Axes, genome: GenomeAxis, sample: Segmentation, places: Floats, values: Floats) -> None:
    present = np.isfinite(values)
    places, values = places[present], values[present]
    means = np.array([segment.mean for segment in sample.segments])
    low, high = _scale(sample, values)
    _draw_probes(axes, places, values.clip(low, high))
    axes.axhline(0, color="#666666", linewidth=0.5)
    starts, ends = genome.spans(sample.segments)
    calls = np.array([segment.call for segment in sample.segments])
    for call, colour in reversed(_COLOURS.items()):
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
    axes.set_title(caption(sample.name))
    if not sample.segments:
        axes.text(0.5, 0.75, "Not assessed: no usable value", transform=axes.transAxes, ha="center")


def _scale(sample: Segmentation, values: Floats) -> tuple[float, float]:
    """Room for the segments and nearly all probes, but none for a missing Y or for bins without coverage."""
    some = values[:: len(values) // 100_000 + 1]
    bulk = np.quantile(np.append(some[some > _FLOOR], 0), [0.005, 0.998])
    levels = [
        each.mean if each.mean > _FLOOR and each.call != "not_called" else max(each.mean, _EDGE_ABOVE_FLOOR)
        for each in sample.segments
    ]
    return min(-1.0, bulk[0], min(levels, default=0) - 0.3), max(1.0, bulk[1], max(levels, default=0) + 0.3)


def _draw_probes(axes: Axes, places: Floats, values: Floats) -> None:
    """A dot that stands for a crowd of probes is darker."""
    kept, counts = thin(places, values, _COLUMNS)
    shades = np.digitize(counts, [3, 20])
    size = float(np.interp(np.log10(max(len(values), 1)), [2, 3.5, 5.5], [4, 2.4, 1.6]))
    for shade, grey in enumerate(["#bcbcbc", "#b0b0b0", "#a0a0a0"]):
        dots = kept[shades == shade]
        axes.plot(places[dots], values[dots], "o", color=grey, markersize=size, markeredgewidth=0, rasterized=True)


def _draw_call_map(axes: Axes, genome: GenomeAxis, samples: list[Segmentation]) -> None:
    """A row for each sample. Where calls share a pixel, the strongest is painted last."""
    n_rows = min(len(samples), _MOST_MAP_ROWS)
    image = np.ones((n_rows, _COLUMNS, 3))
    empty_rows = [at * n_rows // len(samples) for at, sample in enumerate(samples) if not sample.segments]
    image[empty_rows] = to_rgb(_MAP_COLOURS["not_called"])
    calls = [(at, each) for at, sample in enumerate(samples) for each in sample.segments if each.call in _MAP_COLOURS]
    calls.sort(key=lambda call: (is_altered(call[1]), abs(call[1].mean)))
    starts, ends = (places * _COLUMNS // genome.length for places in genome.spans([each for _, each in calls]))
    for (at, segment), start, end in zip(calls, starts, ends, strict=True):
        image[at * n_rows // len(samples), int(start) : int(end) + 1] = to_rgb(_MAP_COLOURS[segment.call])
    axes.imshow(image, extent=(0, genome.length, len(samples) + 0.5, 0.5), aspect="auto", interpolation="nearest")
    if len(samples) <= _MOST_NAMED_ROWS:
        axes.set_yticks(range(1, len(samples) + 1), [caption(sample.name, 30) for sample in samples], fontsize=7)
    else:
        axes.set_ylabel("Sample")
    axes.set_title(f"Calls in {len(samples):,} samples")
