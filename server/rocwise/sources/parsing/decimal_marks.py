"""Decides, once for a whole column, whether a point or a comma sets off its decimals."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rocwise.plugin import checkpoint
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.columns import Floats
from rocwise.sources.parsing.numerals import Numerals

# So many cells are proof enough. One written otherwise is then refused, not outvoted.
_QUORUM = 1_000


class Batch(NamedTuple):
    # What a program would read, and NaN elsewhere.
    values: Floats
    # None for the batch, or null for a cell, where there is no text left to learn from.
    texts: pa.Array | None = None


def settles_on_point(texts: pa.Array) -> bool:
    """Whether a batch is long, and its first cells prove that points are decimal."""
    if len(texts) < _QUORUM:
        return False
    proofs = arrow.matches(texts[:100], r"-?(?:\d*\.(?:\d{1,2}|\d{4,})|0\.\d+)")
    return bool(proofs.sum() > arrow.holding(texts[:100], ",").sum())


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
