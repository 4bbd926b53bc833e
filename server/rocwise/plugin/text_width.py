"""Fits names to a chart, where a character's width counts."""

import re
import textwrap
import unicodedata

# At a space, or after a hyphen or an underscore.
_BREAKS = re.compile(r"(\s+|[^\s_-]+[_-])")


def width_of(text: str) -> float:
    """Roughly, in lower-case letters of a sans-serif font."""
    return sum(map(_width, text))


def head(text: str, width: float) -> str:
    """As much of its start as fits."""
    for at, character in enumerate(text):
        if (width := width - _width(character)) < 0:
            return text[:at]
    return text


def wrapped(text: str, width: float) -> list[str]:
    characters = width * len(text) / max(width_of(text), 1)
    wrapper = textwrap.TextWrapper(max(1, int(characters)))
    wrapper.wordsep_re = _BREAKS
    return wrapper.wrap(text)


def _width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 2
    if character in "MWmw":
        return 1.6
    return 1.3 if character.isupper() else 1
