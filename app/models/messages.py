"""Users' text as names, and in messages: quoted, short and on one line."""

import unicodedata
from collections.abc import Iterable

_LONGEST = 60
_MOST_LISTED = 12


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")


def listed(names: Iterable[str]) -> str:
    names = list(names)
    shown = ", ".join(map(quoted, names[:_MOST_LISTED])) or "none"
    return shown if len(names) <= _MOST_LISTED else f"{shown} and {len(names) - _MOST_LISTED:,} more"


def tidy_name(name: str) -> str:
    """A file's name need not be valid text, and macOS stores its accents apart."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode()).replace("\0", "").strip()
