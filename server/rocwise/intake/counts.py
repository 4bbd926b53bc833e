"""Reads how many cases each row stands for."""

import numpy as np
from numpy.typing import NDArray

from rocwise.intake.ledger import Ledger
from rocwise.intake.scores import present_words, refuse_words
from rocwise.plugin import InputError, wording
from rocwise.sources.parsing.columns import NumberColumn

# Past this, a float no longer holds every whole number.
MOST_CASES = 2**53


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
            f"{remedy}, never sampling weights. If negatives were sampled, leave it out and set "
            "`prevalence`."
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
