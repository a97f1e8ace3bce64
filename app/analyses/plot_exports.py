"""One plot, offered in every image format."""

from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from segfold.app.analyses.analysis import Export
from segfold.app.formats.writers.media import IMAGES


def plot_exports(write: Callable[[str, Any, Any, BinaryIO], None]) -> dict[str, Export[Any, Any]]:
    """`write` takes the image format, and then what any export takes."""
    return {
        name: Export(f"Plot ({name.upper()})", f".{name}", media_type, partial(write, name))
        for name, media_type in IMAGES.items()
    }
