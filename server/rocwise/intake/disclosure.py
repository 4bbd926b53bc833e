"""The one judgement of which cells a result, a note or an error may show."""

import re
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from rocwise.intake import names
from rocwise.intake.vocabulary import usual_partner

MOST_NUMBERS_AS_LABELS = 6
MOST_WORDS = 5
LONGEST_WORD = 20
LONGEST_LABEL = 40
# A longer label is free text, unless this many rows share it.
_SHARED_BY = 5

_MEASUREMENT = re.compile(r"\s*[-+<>=$€£]*(?:[\d.,]+(?:e[-+]?\d+)?\s?\D{0,6}|inf)")


class Tallied(Protocol):
    """A column's distinct labels, and the rows that have each."""

    @property
    def keys(self) -> list[str]: ...
    @property
    def sizes(self) -> NDArray[np.intp]: ...


def private_kind(name: str, classes: Tallied) -> Literal["identifier", "text"] | None:
    """What the labels are, if they could tell who a row is."""
    keys, sizes = classes.keys, classes.sizes
    # "Patient" may also head a column of yes and no.
    is_pair = len(keys) == 2 and all(len(key) <= 7 or key.isalpha() for key in keys)
    if names.is_identifier(name) and not is_pair:
        return "identifier"
    if len(keys) <= MOST_NUMBERS_AS_LABELS and all(map(_MEASUREMENT.fullmatch, keys)):
        return None
    lengths = np.fromiter(map(len, keys), np.intp, len(keys))
    if names.is_free_text(name) or np.any((lengths > LONGEST_LABEL) & (sizes < _SHARED_BY)):
        return "text"
    singles = np.flatnonzero(sizes == 1).tolist()
    if sum(not _is_anonymous(keys[at]) for at in singles) > len(keys) / 2:
        return "text" if any(" " in key for key in keys) else "identifier"
    return None


def may_show_words(name: str, words: Tallied, is_numeric: bool) -> bool:
    """For the words in a column that should hold numbers or dates, and mostly does or does not."""
    if names.is_identifier(name):
        return False
    if not is_numeric:
        return private_kind(name, words) is None
    return len(words.keys) <= MOST_WORDS and all(len(key) <= LONGEST_WORD for key in words.keys)


def may_show_measurement(name: str, cell: str) -> bool:
    """A number with a short unit tells no more than the column's range does."""
    return bool(_MEASUREMENT.fullmatch(cell)) and not names.is_identifier(name)


def _is_anonymous(key: str) -> bool:
    return (len(key) == 1 and not key.isdigit()) or usual_partner(key) is not None
