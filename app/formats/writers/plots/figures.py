"""What the plots share: their frame and style, and saving them with the same bytes every time, from any thread."""

import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from segfold.app.formats.writers.text import BREAKS, NOT_IN_XML

DPI = 150
ESTIMATE_COLOUR = "#0072b2"
CHOICE_COLOUR = "#d55e00"

_STYLE: dict[str, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    # A dollar sign in a sample's name is not mathematics.
    "text.parse_math": False,
    "svg.hashsalt": "segfold",
    "svg.fonttype": "none",
}
_NO_DATES: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
# matplotlib's settings and font caches belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def saved_figure(out: BinaryIO, image_format: str, inches: tuple[float, float]) -> Iterator[Figure]:
    """A figure to draw on, which is written to `out` as `png`, `svg` or `pdf` when the block ends."""
    with _ONE_AT_A_TIME, matplotlib.style.context(_STYLE, after_reset=True):
        warnings.filterwarnings("ignore", "Glyph .* missing from font", UserWarning)
        figure = Figure(figsize=inches, dpi=DPI, layout="constrained")
        yield figure
        figure.savefig(out, format=image_format, metadata=_NO_DATES[image_format])


@contextmanager
def two_panels(name: str | None, warnings: list[str], out: BinaryIO, image_format: str) -> Iterator[tuple[Axes, Axes]]:
    """A saved figure with the file's name above its panels and any warnings below."""
    with saved_figure(out, image_format, (10, 4.2)) as figure:
        if name:
            figure.suptitle(caption(name), x=0.01, ha="left", weight="bold")
        if warnings:
            figure.supxlabel(textwrap.fill(_drawable(" ".join(warnings)), 165), x=0.01, ha="left", size=8)
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        yield left, right


def caption(text: str, longest: int = 100) -> str:
    text = _drawable(text)
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _drawable(text: str) -> str:
    return re.sub(NOT_IN_XML, "\N{REPLACEMENT CHARACTER}", re.sub(BREAKS, " ", text))
