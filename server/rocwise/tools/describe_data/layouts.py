"""Recognises tables that need a step of `prepare` before any analysis."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rocwise.intake import names
from rocwise.intake.vocabulary import positive_of
from rocwise.plugin.labels import label_key
from rocwise.tools.describe_data.answer import Profile
from rocwise.tools.describe_data.suggestions import MOST_CLASSES

_MARKER = names.Hint("gene probe marker feature protein analyte metabolite transcript", "idref")
FEWEST_SAMPLES = 6
# So large a share of the subjects must have each label, for the labels to be their measurements.
NEARLY_ALL = 0.9


class Proposal(NamedTuple):
    step: dict[str, Any]
    reason: str


def proposal(profiles: Sequence[Profile], rows: int) -> Proposal | None:
    columns = [each for each in profiles if each.kind != "empty"]
    return _stack(columns) or _transpose(columns, rows) or _spread(columns, rows)


def _stack(columns: Sequence[Profile]) -> Proposal | None:
    are_measurements = all(each.kind == "number" and each.distinct > 2 for each in columns)
    if not (are_measurements and 2 <= len(columns) <= MOST_CLASSES):
        return None
    if any(names.OUTCOME.fits(each.name) for each in columns) and not _are_classes(columns):
        return None
    return Proposal(
        {"stack": [each.name for each in columns], "names_to": "class", "values_to": "value"},
        "If each column holds the values of one class, stack them",
    )


def _are_classes(columns: Sequence[Profile]) -> bool:
    """Named as classes are, or of different lengths."""
    is_ragged = len({each.missing for each in columns}) > 1
    return is_ragged or bool(positive_of({label_key(each.name) for each in columns}))


def _transpose(columns: Sequence[Profile], rows: int) -> Proposal | None:
    if len(columns) <= FEWEST_SAMPLES:
        return None
    first, *samples = columns
    is_matrix = all(each.kind == "number" for each in samples) and first.kind != "number"
    if not (is_matrix and first.distinct == rows and _MARKER.fits(first.name)):
        return None
    return Proposal(
        {"transpose": first.name},
        "It looks like a row for each marker and a column for each sample. Transpose it, and "
        "join the samples' outcomes by `sample`",
    )


def _spread(columns: Sequence[Profile], rows: int) -> Proposal | None:
    values = [each for each in columns if each.kind == "number" and each.distinct > 2]
    for subject in (each for each in columns if each.kind == "identifier"):
        for by in columns:
            sizes = [*(by.labels or {}).values()]
            is_once_each = sizes[1:] and all(
                NEARLY_ALL * subject.distinct <= size <= subject.distinct for size in sizes
            )
            is_outcome = names.OUTCOME.fits(by.name) or positive_of(
                {*map(label_key, by.labels or ())}
            )
            others = [each for each in values if each is not by]
            if is_once_each and others and rows > subject.distinct and not is_outcome:
                value = max(others, key=lambda each: (names.SCORE.fits(each.name), each.distinct))
                return Proposal(
                    {"spread": value.name, "by": by.name, "id": [subject.name]},
                    f"Each {subject.name} seems to have a row for each {by.name}. To analyse or "
                    "compare those, spread them into columns",
                )
    return None
