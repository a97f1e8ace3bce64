"""The frame that the π₀ and density plots share: two panels, the file's name above them and any warnings below."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from matplotlib.axes import Axes

from segfold.app.formats.writers.plots.figures import caption, saved_figure

ESTIMATE_COLOUR = "#0072b2"
CHOICE_COLOUR = "#d55e00"


@contextmanager
def two_panels(name: str | None, warnings: list[str], out: BinaryIO, image_format: str) -> Iterator[tuple[Axes, Axes]]:
    with saved_figure(out, image_format, (10, 4.2)) as figure:
        if name:
            figure.suptitle(caption(name), x=0.01, ha="left", weight="bold")
        if warnings:
            figure.supxlabel(textwrap.fill(" ".join(warnings), 165), x=0.01, ha="left", size=8)
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        yield left, right
