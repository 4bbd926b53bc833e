"""Chooses rows by the conditions in `filter`."""

import operator
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

import numpy as np

from rocwise.calls.arguments import Condition
from rocwise.intake.classes import Classes
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import Missing, number_in
from rocwise.intake.scores import present_words, refuse_words
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key, synonyms
from rocwise.tables.arrow import Mask
from rocwise.tables.columns import Bound, Form, LabelColumn, NumberColumn
from rocwise.tables.reading import Extract

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# A leading zero, or more digits than a float holds.
_IDENTIFIER = re.compile(r"0\d+|\d{16,}")
_NEGATIONS = frozenset({"!=", "not_in", "present"})


def form_of(condition: Condition) -> Form:
    """How a condition reads its column. An identifier such as 007 stays a label."""
    if any(number_in(value) is None for value in condition.value):
        return "labels"
    is_identifier = any(map(_IDENTIFIER.fullmatch, condition.value))
    return "labels" if is_identifier and condition.op not in ORDERINGS else "numbers"


def apply_filter(
    conditions: Sequence[Condition], extract: Extract, missing: Missing, ledger: Ledger
) -> None:
    """A row with no value meets no condition on that column, except `missing`."""
    # Orderings come last, so that words in rows that are out anyway do not stop them.
    for condition in sorted(conditions, key=lambda condition: condition.op in ORDERINGS):
        name, gaps = extract.name(condition.column), missing.sparing(condition.value)
        if form_of(condition) == "labels":
            labels = extract.labels(condition.column)
            absent = gaps.among_labels(labels)
            met = _among_labels(name, labels, condition, _without(ledger, absent))
        else:
            numbers = extract.numbers(condition.column)
            absent = gaps.among_numbers(numbers)
            met = _among_numbers(name, numbers, condition, _without(ledger, absent))
        if not condition.value:
            met = absent
        elif unknown := ledger.remove(absent):
            ledger.filtered += unknown
            ledger.note(f"The filter removed {wording.count(unknown, 'row')} for having no {name}.")
        ledger.filtered += ledger.remove(met if condition.op in _NEGATIONS else ~met)
        if not ledger.rows_left:
            values = wording.listing(map(wording.shown, condition.value), "or")
            raise InputError(
                f"No row is left by `filter` after `{f'{name} {condition.op} {values}'.strip()}`. "
                "describe_data shows each column's range or labels."
            )


def _without(ledger: Ledger, rows: Mask) -> Ledger:
    trial = replace(ledger)
    trial.remove(rows)
    return trial


def _among_labels(name: str, column: LabelColumn, condition: Condition, ledger: Ledger) -> Mask:
    if condition.op in ORDERINGS:
        return _among_dates(name, column, condition, ledger)
    known, wanted = set(column.keys), set()
    for value in condition.value:
        # A slip in a label would keep or remove the wrong rows without a sign.
        if not (found := known.intersection(synonyms(label_key(value)))):
            raise InputError(
                f"`filter` names {wording.quoted(value)}, which no row of `{name}` has. "
                f"It has {Classes.of(column, None, ledger.repeats).listing()}."
            )
        wanted |= found
    return column.rows_with([code for code, key in enumerate(column.keys) if key in wanted])


def _among_dates(name: str, column: LabelColumn, condition: Condition, ledger: Ledger) -> Mask:
    (value,) = condition.value
    if (bound := moment_in(value)) is None:
        raise InputError(
            f"A `filter` condition with op `{condition.op}` takes a number, or a date such as "
            f"2024-03-31, but got {wording.quoted(value)}. For labels, use `in`."
        )
    is_day = len(value.strip()) == len(date.min.isoformat())
    chosen = []
    for code in np.flatnonzero(column.tally(ledger.kept)).tolist():
        if (moment := moment_in(column.texts[code])) is None:
            raise InputError(
                f"`filter` compares `{name}` with a date, but it holds "
                f"{wording.quoted(column.texts[code])}. Only dates written year first, as in "
                "2024-03-31, can be compared."
            )
        pair = (moment.date(), bound.date()) if is_day else (moment, bound)
        if ORDERINGS[condition.op](*pair):
            chosen.append(code)
    return column.rows_with(chosen)


def moment_in(text: str) -> datetime | None:
    """The date and time as written, whatever the time zone."""
    with suppress(ValueError):
        return datetime.fromisoformat(text.strip()).replace(tzinfo=None)
    return None


def _among_numbers(name: str, column: NumberColumn, condition: Condition, ledger: Ledger) -> Mask:
    numbers = np.array([number_in(value) for value in condition.value], dtype=float)
    if not condition.value:
        return np.zeros(len(column.values), dtype=bool)
    words = present_words(column, ledger)
    if condition.op not in ORDERINGS:
        # A word is plainly unequal to a number, unless it is a number that was not understood.
        doubtful = [code for code in words if number_in(column.words.keys[code], ",") is not None]
        if np.isnan(column.values).all():
            doubtful = words
        refuse_words(name, column, doubtful, ledger, "Give `filter` the labels that it holds.")
        return np.isin(column.values, numbers)
    compare, (number,) = ORDERINGS[condition.op], numbers
    verdicts = {code: _verdict(column.bounds.get(code), condition.op, number) for code in words}
    refuse_words(
        name,
        column,
        [code for code, verdict in verdicts.items() if verdict is None],
        ledger,
        f"`filter` cannot tell whether it is {condition.op} {wording.exact(number)}. "
        "If it stands for a missing value, add it to `missing_values`.",
    )
    met: Mask = compare(column.values, number)
    met[column.rows_with([code for code, verdict in verdicts.items() if verdict])] = True
    return met


def _verdict(bound: Bound | None, op: str, number: float) -> bool | None:
    """Whether a result such as >89 meets the condition, if both ends of its range agree."""
    if bound is None:
        return None
    far = -np.inf if bound.below else np.inf
    near = np.nextafter(bound.limit, far) if bound.strict else bound.limit
    at_near, at_far = (bool(ORDERINGS[op](end, number)) for end in (near, far))
    return at_near if at_near == at_far else None
