"""Reads the outcome of each row, and counts the cases of each class that were dropped."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocwise.core.arguments import AtAHorizon, BinaryArguments
from rocwise.intake.classes import Classes
from rocwise.intake.follow_up import has_ended
from rocwise.intake.rows import MOST_SPELLINGS, Rows
from rocwise.intake.sides import (
    Sides,
    choose_sides,
    ends_of_follow_up,
    keys_of,
    side_keys,
    side_labels,
    side_names,
    sole_side,
)
from rocwise.plugin import Context, FollowUp, InputError, wording
from rocwise.plugin.cohort import CasesDropped
from rocwise.sources.parsing.arrow import Mask

MOST_CLASSES = 100


class Outcome(NamedTuple):
    """Of each row that stays in."""

    values: NDArray[Any]
    names: Context
    # Fields of the DataSummary.
    summary: dict[str, Any]
    # With `time`, the rows whose follow-up ended in no event of any kind.
    is_censored: Mask | None = None


def read_outcome(rows: Rows, offered: Mask | None, counts: NDArray[np.int64] | None) -> Outcome:
    arguments, ledger = rows.arguments, rows.ledger
    name = rows.extract.name(rows.roles.actual)
    # With both sides named, the outcome may be any of thousands of diagnostic codes.
    most = MOST_SPELLINGS if getattr(arguments, "negative_classes", None) else MOST_CLASSES
    column = rows.extract.labels(rows.roles.actual)
    classes = Classes.of(name, column, ledger.kept, ledger.repeats)
    rows.limit(rows.roles.actual, "actual", len(classes), most)
    if not isinstance(arguments, BinaryArguments):
        if len(classes) == 1:
            raise InputError(_one_class(rows, name, classes))
        rows.refuse_private(rows.roles.actual, "actual", classes)
        chosen: dict[str, Any] = {"cases_dropped": _cases_dropped(rows, offered, counts)}
        return Outcome(rows.indices(classes), Context(name, classes=classes.names()), chosen)

    sides = _sides(rows, name, classes)
    if others := sorted(
        set(range(len(classes))) - {*sides.positive, *sides.negative, *sides.competing}
    ):
        ledger.drop(classes.rows_of(others), f"{name} in neither class")
        ledger.note(f"In neither class: {classes.listing(others)}.")
    both = sides.positive, [*sides.negative, *sides.competing]
    keys = (
        side_keys(classes, side, named if side else sides.absent)
        for side, named in zip(both, rows.named_sides, strict=True)
    )
    positives = side_labels(classes, sides.positive, sides.absent)
    chosen = {
        "positive_class": positives[0] if len(positives) == 1 else positives,
        "positive_class_reason": sides.reason,
        "cases_dropped": _cases_dropped(rows, offered, counts, *keys),
    }
    positive, negative = (side_names(classes, side, sides.absent) for side in both)
    outcome = ledger.take(classes.rows_of(sides.positive))
    is_censored = ledger.take(classes.rows_of(sides.negative)) if rows.column_of("time") else None
    return Outcome(outcome, Context(name, (positive, negative)), chosen, is_censored)


def _sides(rows: Rows, name: str, classes: Classes) -> Sides:
    positives, negatives = rows.named_sides
    if rows.column_of("time"):
        competing = rows.named("competing_classes")
        return ends_of_follow_up(name, classes, positives, negatives, competing)
    if rows.arguments.takes_one_class:
        keys = classes.column.keys
        gaps = rows.missing(rows.roles.actual).label_codes(classes.column)
        others = {*keys} - {keys[code] for code in gaps} - {*classes.keys}
        if sides := sole_side(classes, positives, negatives, others):
            return sides
    if len(classes) == 1:
        raise InputError(_one_class(rows, name, classes))
    return choose_sides(name, classes, positives, negatives)


def _cases_dropped(
    rows: Rows, offered: Mask | None, counts: NDArray[np.int64] | None, *sides: set[str]
) -> CasesDropped:
    """`sides` are the keys of the positive labels and of the negative ones."""
    if (kept := rows.ledger.kept) is None or not rows.ledger.dropped:
        return CasesDropped()
    column = rows.extract.labels(rows.roles.actual)
    dropped = ~kept if offered is None else offered & ~kept

    def having(keys: set[str]) -> Mask:
        return column.rows_with([code for code, key in enumerate(column.keys) if key in keys])

    def cases(among: Mask) -> int:
        return int(column.tally(dropped & among, counts).sum())

    classes = [*map(having, sides)]
    if isinstance(rows.arguments, AtAHorizon) and (given := rows.column_of("time")):
        times = rows.extract.numbers(given)
        time = np.where(rows.missing(given).among_numbers(times), np.nan, times.values)
        had_event, is_other = classes
        is_censored = is_other & ~having(keys_of(rows.named("competing_classes")))
        ended = has_ended(FollowUp(time, had_event, is_censored), rows.arguments.horizon or 0)
        is_known = (had_event | is_other) & ~np.isnan(time) & ~(ended & is_censored)
        classes = [ended & had_event, is_known & ~(ended & had_event)]
    positive, negative = [*map(cases, classes)] or (0, 0)
    unknown = cases(dropped) - positive - negative
    return CasesDropped(positive=positive, negative=negative, unknown=unknown)


def _one_class(rows: Rows, name: str, classes: Classes) -> str:
    ledger = rows.ledger
    message = f"`{name}` has only one class: {classes.listing()}. "
    if isinstance(rows.arguments, BinaryArguments) and rows.arguments.takes_one_class:
        message += "Name it in `positive_class` or in `negative_classes`."
    else:
        message += "At least two are needed."
    if ledger.filtered:
        message += f" `filter` removed {wording.count(ledger.filtered, 'row')}."
    if ledger.dropped:
        message += f" Rows were dropped ({ledger.reasons()})."
    if (
        isinstance(rows.arguments, BinaryArguments)
        and rows.lacking(rows.roles.actual) in ledger.dropped
    ):
        message += ' If an empty cell means negative, set `negative_classes` to [""].'
    return f"{message} Check `column_mapping.actual`."
