"""Reads how many cases each row stands for, and how much each of them counts."""

import numpy as np
from numpy.typing import NDArray

from rocwise.intake.ledger import Ledger
from rocwise.intake.scores import present_words, refuse_words
from rocwise.plugin import InputError, wording
from rocwise.sources.parsing.columns import Floats, NumberColumn

# Past this, a float no longer holds every whole number.
MOST_CASES = 2**53
# Beside a weight so much larger, a case would be lost in rounding.
WIDEST_WEIGHTS = 1e9


def read_counts(name: str, column: NumberColumn, ledger: Ledger) -> NDArray[np.int64]:
    """The count of every row; 0 for a row that is out. Rows with none must be out already."""
    remedy = "`column_mapping.count` takes whole frequencies"
    advice = f"{remedy}. `missing_values` applies to it only as {{column: codes}}."
    refuse_words(name, column, present_words(column, ledger), ledger, advice)
    counts = column.values if ledger.kept is None else np.where(ledger.kept, column.values, 0)
    is_bad = (counts < 0) | (counts != np.floor(counts)) | (bool(column.unit) & (counts != 0))
    if is_bad.any():
        row = int(is_bad.argmax())
        raise InputError(
            f"`{name}` holds {wording.exact(counts[row])}{column.unit}{ledger.place(row)}. "
            f"{remedy}. Map sampling weights as `weight`."
        )
    if ledger.repeats is not None:
        counts = counts * ledger.repeats
    # The first test keeps the exact sum of the second within 64 bits.
    if (
        counts.max(initial=0) >= MOST_CASES
        or counts.sum() > 2 * MOST_CASES
        or counts.astype(np.int64).sum() > MOST_CASES
    ):
        raise InputError(f"The counts in `{name}` sum to more than 2^53. {remedy}.")
    return counts.astype(np.int64)


def drop_weightless(name: str, column: NumberColumn, ledger: Ledger) -> None:
    """Refuses what is no weight. Rows with none must be out already."""
    remedy = "`column_mapping.weight` takes sampling weights, such as 1 / the chance of selection."
    refuse_words(name, column, present_words(column, ledger), ledger, remedy)
    values = column.values
    if len(bad := ledger.among(np.flatnonzero((values < 0) | (values == np.inf)))):
        raise InputError(
            f"`{name}` holds {wording.exact(values[bad[0]])}{ledger.place(bad[0])}. {remedy}"
        )
    ledger.drop(values == 0, f"{name} of 0")
    if not ledger.rows_left:
        raise InputError(f"Every weight in `{name}` is 0 or missing.")


def read_weights(name: str, column: NumberColumn, ledger: Ledger) -> Floats | None:
    """Of the rows that are in; None if they are all equal."""
    weights = ledger.take(column.values)
    if (least := weights.min()) < (most := weights.max()) / WIDEST_WEIGHTS:
        raise InputError(
            f"`{name}` runs from {wording.exact(least)} to {wording.exact(most)}, too far apart "
            "for sampling weights. Check `column_mapping.weight`."
        )
    return weights if least < most else None
