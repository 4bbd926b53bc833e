"""Sums up one column, without showing what could identify a person."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocwise.calls.arguments import ReadOptions
from rocwise.describe import names
from rocwise.describe.answer import Kind, Profile
from rocwise.intake.classes import Classes
from rocwise.intake.missing import Missing
from rocwise.plugin import finite, wording
from rocwise.tables.columns import Floats, LabelColumn, NumberColumn

MOST_LABELS = 20
MOST_NUMBERS_AS_LABELS = 6
MOST_WORDS = 5
LONGEST_LABEL = 40

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d\b.*")
_LOCAL_DATE = re.compile(r"\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b.*")


@dataclass(frozen=True)
class Examined:
    name: str
    numbers: NumberColumn
    # Made on demand: spelling out a million different numbers would be slow, and of no use.
    labels: Callable[[], LabelColumn]


class Survey(NamedTuple):
    """All that was found out about a table."""

    title: str
    rows: int
    rows_examined: int
    columns: list[Examined]
    profiles: list[Profile]
    notes: list[str]
    options: ReadOptions
    sheet: str | None = None


def profile(column: Examined, missing: Missing) -> Profile:
    numbers = column.numbers
    gaps = missing.among_numbers(numbers)
    values = numbers.values[~gaps & ~np.isnan(numbers.values)]
    words = Classes.of(numbers.words, ~gaps[numbers.word_rows])
    distinct = np.unique(values)
    bounds = int(words.tally[list(numbers.bounds)].sum())
    is_numeric = len(values) + bounds >= words.tally.sum() - bounds and len(values) > 0
    if is_numeric and (len(distinct) > MOST_NUMBERS_AS_LABELS or len(words)):
        return _of_numbers(column.name, values, distinct, words, int(gaps.sum()))

    labels = column.labels()
    gaps = missing.among_labels(labels)
    classes = Classes.of(labels, ~gaps)
    facts = Profile(
        name=wording.shown(column.name),
        kind=_kind(column.name, classes, is_numeric),
        missing=int(gaps.sum()),
        distinct=len(classes),
    )
    if facts.kind == "date" and all(map(_ISO_DATE.fullmatch, classes.keys)):
        return facts.model_copy(update={"low": classes.keys[0][:10], "high": classes.keys[-1][:10]})
    if facts.kind in {"labels", "number"} and len(classes) <= MOST_LABELS:
        facts = facts.model_copy(update={"labels": _counts(classes)})
    if facts.kind == "number":
        facts = facts.model_copy(update=range_of(distinct))
    return facts


def _of_numbers(
    name: str, values: Floats, distinct: Floats, words: Classes, missing: int
) -> Profile:
    facts = Profile(
        name=wording.shown(name),
        kind="identifier",
        missing=missing,
        distinct=len(distinct) + len(words),
    )
    if names.IDENTIFIER.fits(name) or _are_serial_numbers(values, distinct):
        return facts
    are_shown = 0 < len(words) <= MOST_WORDS and max(map(len, words.keys)) <= LONGEST_LABEL / 2
    shown = {"kind": "number", "words": _counts(words) if are_shown else None}
    return facts.model_copy(update=shown | range_of(distinct))


def _are_serial_numbers(values: Floats, distinct: Floats) -> bool:
    """Whole, all different, and either in step with the rows or all long and of one length."""
    low, high = distinct[0], distinct[-1]
    if len(distinct) < max(len(values), 20) or np.any(distinct != np.floor(distinct)):
        return False
    return bool(np.all(np.diff(values) == 1) or (low >= 10**5 and high < 10 * low))


def _kind(name: str, classes: Classes, is_numeric: bool) -> Kind:
    rows = int(classes.tally.sum())
    if not rows:
        return "empty"
    # "Patient" may also head a column of yes and no.
    if names.IDENTIFIER.fits(name) and (len(classes) != 2 or max(map(len, classes.keys)) > 7):
        return "identifier"
    if is_numeric:
        return "number"
    if all(_ISO_DATE.fullmatch(key) or _LOCAL_DATE.fullmatch(key) for key in classes.keys):
        return "date"
    if names.FREE_TEXT.fits(name) or max(map(len, classes.keys)) > LONGEST_LABEL:
        return "text"
    used = classes.index >= 0
    singles = np.count_nonzero(np.bincount(classes.index[used], classes.tally[used]) == 1)
    if singles > len(classes) / 2:
        return "text" if any(" " in key for key in classes.keys) else "identifier"
    return "labels"


def _counts(classes: Classes) -> dict[str, int]:
    return {classes.name(at): classes.size(at) for at in range(len(classes))}


def range_of(distinct: Floats) -> dict[str, float | str]:
    ends = {"low": distinct[0].item(), "high": distinct[-1].item()}
    return {end: str(value) if finite(value) is None else value for end, value in ends.items()}
