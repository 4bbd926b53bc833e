"""Keeps users' text from steering the terminal."""

import re

# Control characters other than the line feed, direction overrides, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _ACTIVE.sub("\ufffd", text)
