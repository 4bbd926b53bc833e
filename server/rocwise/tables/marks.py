"""Decides, once for a whole column, whether a point or a comma sets off its decimals."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rocwise.plugin import checkpoint
from rocwise.tables import arrow
from rocwise.tables.columns import Floats
from rocwise.tables.numerals import Numerals

# So many cells are proof enough. One written otherwise is then refused, not outvoted.
_QUORUM = 1_000


class Batch(NamedTuple):
    # What a program would read, and NaN elsewhere.
    values: Floats
    # None if the cells were not text, or if nothing more is to be learnt from them.
    texts: pa.Array | None = None


def settles_on_point(batch: Batch) -> bool:
    """Whether every cell is a plain number, and the first ones prove that points are decimal."""
    if batch.texts is None or len(batch.texts) < _QUORUM or np.isnan(batch.values).any():
        return False
    return bool(arrow.matches(batch.texts[:100], r".*\.(?:\d{1,2}|\d{4,})|-?0\..*").any())


def find_decimal_mark(batches: Sequence[Batch], dots_may_group: bool) -> tuple[str, str | None]:
    """The mark that most cells prove. If none does, also a cell that could be read either way."""
    columns = [batch.texts for batch in batches if batch.texts is not None]
    if not (dots_may_group or any(arrow.holding(texts, ",").any() for texts in columns)):
        return ".", None
    proofs: Counter[str] = Counter()
    doubts = []
    for texts in columns:
        marked = arrow.where(texts, arrow.holding(texts, ",") | arrow.holding(texts, "."))
        for part in (marked[:_QUORUM], marked[_QUORUM:]):
            checkpoint()
            numerals = Numerals.of(part)
            point, comma = numerals.fit("."), numerals.fit(",")
            proofs.update({".": int(np.sum(point & ~comma)), ",": int(np.sum(comma & ~point))})
            if proofs.total() >= _QUORUM / 2:
                return max(".,", key=proofs.__getitem__), None
            either = point & comma & (dots_may_group | arrow.holding(part, ","))
            doubts += arrow.where(part, either)[:1].to_pylist()
    return max(".,", key=proofs.__getitem__), doubts[0] if doubts and not proofs.total() else None
