"""Reads how long each case was followed, and settles its outcome at the horizon."""

import json
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from rocwise.intake import names
from rocwise.intake.dates import looks_like_date
from rocwise.intake.rows import Rows
from rocwise.intake.scores import present_words, refuse_words
from rocwise.plugin import FollowUp, Horizon, InputError, wording
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.columns import Floats

_FROM_DATES = {"derive": "days", "as": "days_between(start_date, end_date)"}


def read_times(rows: Rows, given: str, count: NDArray[np.int64] | None) -> Floats:
    name, column, ledger = rows.extract.name(given), rows.extract.numbers(given), rows.ledger
    words = present_words(column, ledger)
    if any(looks_like_date(column.words.texts[code]) for code in islice(words, 20)):
        raise InputError(
            f"`{name}` holds dates, and `column_mapping.time` takes the length of follow-up. Make "
            f"it from two columns of dates in `prepare`: `{json.dumps(_FROM_DATES)}`."
        )
    remedy = (
        "`column_mapping.time` takes numbers, and the outcome says who was censored. If it stands "
        "for a missing value, add it to `missing_values`."
    )
    refuse_words(name, column, words, ledger, remedy)
    times = ledger.take(column.values)
    if not 0 <= times.min() <= times.max() < np.inf:
        row = ledger.among(np.flatnonzero((column.values < 0) | np.isinf(column.values)))[0]
        raise InputError(
            f"`{name}` holds {wording.exact(column.values[row])}{ledger.place(row)}, and a "
            "follow-up `time` cannot be negative or infinite. Mend the table, leave such rows out "
            "with `filter`, or list a code in `missing_values`."
        )
    rows.refuse_codes(given, times, count)
    return times


def has_ended(follow_up: FollowUp, horizon: float) -> Mask:
    """One censored exactly at the horizon was seen event-free there."""
    return np.where(follow_up.is_censored, follow_up.time < horizon, follow_up.time <= horizon)


def at_horizon(
    follow_up: FollowUp, name: str, horizon: float, count: NDArray[np.int64] | None
) -> tuple[Mask, Horizon]:
    """The rows with the event by the horizon."""
    time, had_event, is_censored = follow_up
    ended = has_ended(follow_up, horizon)

    def cases(rows: Mask) -> int:
        return int(np.count_nonzero(rows) if count is None else count[rows].sum())

    positive = ended & had_event
    found = Horizon(
        horizon=horizon,
        events=cases(positive),
        event_free=cases(~ended),
        competing=cases(ended & ~had_event & ~is_censored),
        censored=cases(ended & is_censored),
        time=name,
        unit=names.unit_of_time(name),
    )
    if not found.event_free:
        raise InputError(
            f"Nobody was followed event-free to the `horizon` of {wording.exact(horizon)}: "
            f"`{name}` runs from {wording.exact(time.min())} to {wording.exact(time.max())}. "
            "Choose an earlier `horizon`, in the units of that column."
        )
    if not found.events:
        raise InputError(
            f"Nobody had the event by the `horizon` of {wording.exact(horizon)}: the first is at "
            f"{wording.exact(time[had_event].min())}. Choose a later `horizon`, in the units of "
            f"`{name}`."
        )
    return positive, found
