"""Users' text as names, and in messages: quoted, short and on one line. Faults of options as sentences."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

_LONGEST = 60
_MOST_LISTED = 12

# By pydantic's type of error, whose own words are for programmers. The braces are filled from its context.
_REQUIREMENTS = {
    **dict.fromkeys(("float_parsing", "float_type"), "a number"),
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "a whole number"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "true or false"),
    "finite_number": "a finite number",
    "greater_than": "above {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "below {lt}",
    "less_than_equal": "at most {le}",
    "literal_error": "{expected}",
    "string_type": "text",
    "string_too_long": "at most {max_length} characters long",
    "list_type": "a list",
    "missing": "given",
}
# What each field's regular expression asks for.
_PATTERNS = {
    "genome": "a build's name, such as hg38 or GRCh38.p14, with no spaces",
    "metadata": "written as `key:value`",
    "cursor": "the `next_cursor` of the page before",
}


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")


def listed(names: Iterable[str]) -> str:
    names = list(names)
    shown = ", ".join(map(quoted, names[:_MOST_LISTED])) or "none"
    return shown if len(names) <= _MOST_LISTED else f"{shown} and {len(names) - _MOST_LISTED:,} more"


def requirement(error: Mapping[str, Any]) -> str | None:
    """What a field must be, by one of pydantic's errors. None if its own message says it best."""
    if error["type"] == "string_pattern_mismatch":
        return _PATTERNS.get(error["loc"][0], "in the form that its description gives")
    context = {name: _plain(value) for name, value in error.get("ctx", {}).items()}
    return _REQUIREMENTS[error["type"]].format(**context) if error["type"] in _REQUIREMENTS else None


def _plain(value: object) -> object:
    return f"{value:,.15g}" if isinstance(value, int | float) else value


def as_sentence(message: str, field: str | None) -> str:
    """The engine words some faults as Python does: in lower case, with bare names of arguments and no full stop."""
    if not message[:1].islower() or message.endswith("."):
        return message
    names = rf"^{re.escape(field or '')}(?= )|(?<= )[a-z]+[_=][a-z_]+(?= |$)"
    marked = re.sub(names, r"`\g<0>`", message)
    return f"{marked[0].upper()}{marked[1:]}."


def tidy_name(name: str) -> str:
    """A file's name need not be valid text, and macOS stores its accents apart."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode()).replace("\0", "").strip()
