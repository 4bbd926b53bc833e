"""Keeps a user's text from being taken for a property that every JavaScript object has."""

import json
import re
from typing import Any

_INHERITED = (
    "constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|toLocaleString|toString|valueOf"
    "|__proto__|__(?:define|lookup)[GS]etter__"
)
# In JSON: the whole of a text, or a quoted text within an expression.
_NAME = re.compile(rf"""["'](?:{_INHERITED})(?=\\?["'])""")


def disguised(spec: dict[str, Any]) -> dict[str, Any]:
    """The spec with an unseen character after each such name, since Vega keys objects by text."""
    text, found = _NAME.subn("\\g<0>\N{ZERO WIDTH SPACE}", json.dumps(spec))
    return json.loads(text) if found else spec
