"""Reads a matrix of class probabilities, as scikit-learn's `predict_proba` gives it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocwise.intake.vocabulary import positive_of
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key, label_text, synonyms

# Wide enough for probabilities that were rounded to two decimals.
SUM_TOLERANCE = 0.02


def matrix_in(given: Any) -> NDArray[Any] | None:
    """None unless it has two or more columns of numbers, and each full row adds up to 1."""
    is_nested = isinstance(given, list) and given and isinstance(given[0], list)
    if is_nested and len({len(row) for row in given if isinstance(row, list)}) > 1:
        return None
    if not (is_nested or len(getattr(given, "shape", ())) == 2):
        return None
    matrix = np.asarray(given)
    if matrix.ndim != 2 or matrix.shape[1] < 2 or matrix.dtype.kind != "f":
        return None
    is_off = np.abs(matrix.sum(axis=1) - 1) > SUM_TOLERANCE
    return None if is_off.any() or (matrix < 0).any() else matrix


def classes_of(outcome: Any, given: Any, class_order: Sequence[Any] | None) -> list[str]:
    """The class of each column: as given, as a frame names them, or else in sorted order."""
    if class_order:
        return [*map(_text, class_order)]
    present = pd.unique(pd.Series(np.asarray(outcome, dtype=object)).dropna()).tolist()
    present.sort(key=lambda label: (isinstance(label, str), label))
    classes, names = [*map(_text, present)], [*map(_text, getattr(given, "columns", ()))]
    if sorted(map(label_key, names)) == sorted(map(label_key, classes)):
        return names
    if any(isinstance(name, str) for name in getattr(given, "columns", ())):
        return []  # other names say that these are scores of their own
    return classes


def of_positive(matrix: NDArray[Any], classes: Sequence[str], positive: Any) -> NDArray[Any]:
    keys = [*map(label_key, classes)]
    named = positive if isinstance(positive, list | tuple) else [positive]
    if positive is None:
        named = [positive_of(keys) or ""]
    wanted = {key for label in named for key in synonyms(label_key(_text(label)))}
    if not (columns := [at for at, key in enumerate(keys) if key in wanted]):
        raise InputError(
            "To choose among the columns of probabilities, give `positive_class`: one of "
            f"{wording.listing(map(wording.quoted, classes), 'or')}."
        )
    return np.asarray(matrix[:, columns].sum(axis=1))


def _text(label: Any) -> str:
    return str(label_text(label))
