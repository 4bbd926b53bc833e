"""The two forms in which a column leaves a table, whatever its source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocwise.plugin import checkpoint
from rocwise.plugin.labels import label_key
from rocwise.sources.parsing.arrow import Mask

Form = Literal["labels", "numbers"]
Floats = NDArray[np.float64]
Codes = NDArray[np.unsignedinteger[Any]]

# Up to this many labels, a pass over the rows for each is quicker than one look-up for each row.
FEW_LABELS = 6
_TEXT_OVERHEAD_BYTES = 60
_KEYS_BETWEEN_CHECKS = 100_000


@dataclass(frozen=True)
class LabelColumn:
    """Row i reads `texts[codes[i]]`, as written. An empty cell reads "". A text may be unused."""

    codes: Codes
    texts: Sequence[str]
    case_matters: bool = False

    @cached_property
    def keys(self) -> list[str]:
        """For each text, what it shares with other spellings of its label."""
        keys: list[str] = []
        for start in range(0, len(self.texts), _KEYS_BETWEEN_CHECKS):
            checkpoint()
            part = self.texts[start : start + _KEYS_BETWEEN_CHECKS]
            keys += map(label_key, part, repeat(self.case_matters))
        return keys

    @cached_property
    def nbytes(self) -> int:
        texts = sum(map(len, self.texts)) + _TEXT_OVERHEAD_BYTES * len(self.texts)
        return self.codes.nbytes + 2 * texts  # the keys take as much again

    def tally(
        self, among: Mask | None = None, repeats: NDArray[np.int64] | None = None
    ) -> NDArray[np.intp]:
        """How many rows have each text."""
        codes = self.codes if among is None else self.codes[among]
        if repeats is not None:
            weights = repeats if among is None else repeats[among]
            return np.bincount(codes, weights, len(self.texts)).astype(np.intp)
        if len(self.texts) > FEW_LABELS:
            return np.bincount(codes, minlength=len(self.texts))
        counts = [np.count_nonzero(codes == code) for code in range(len(self.texts))]
        return np.array(counts, dtype=np.intp)

    def rows_with(self, chosen: Sequence[int]) -> Mask:
        """Which rows have one of these codes."""
        if len(chosen) > FEW_LABELS:
            return np.isin(self.codes, chosen)
        rows = np.zeros(len(self.codes), dtype=bool)
        for code in chosen:
            rows |= self.codes == code
        return rows


class Bound(NamedTuple):
    """A result known only to lie past a limit, such as `<0.01`."""

    below: bool
    strict: bool
    limit: float


@dataclass(frozen=True)
class NumberColumn:
    """NaN stands where a cell is empty or holds a word; `words` has one row for each word."""

    values: Floats
    word_rows: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp))
    words: LabelColumn = field(default_factory=lambda: LabelColumn(np.empty(0, np.uint8), ()))
    # The words that are bounds, by their code.
    bounds: Mapping[int, Bound] = field(default_factory=dict)
    decimal: str = "."
    unit: str = ""
    # A number such as 1,234 that the column gives no means to read. If set, `values` is a guess.
    ambiguous: str | None = None

    def __post_init__(self) -> None:
        # They may be the caller's own memory, or the cache's.
        self.values.flags.writeable = False

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + self.word_rows.nbytes + self.words.nbytes

    def rows_with(self, chosen: Sequence[int]) -> NDArray[np.intp]:
        """The positions of the rows that hold one of these words."""
        return self.word_rows[self.words.rows_with(chosen)]


Column = LabelColumn | NumberColumn
