"""Which cells say that there is no value."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocwise.plugin.labels import label_key
from rocwise.tables import arrow
from rocwise.tables.arrow import Mask
from rocwise.tables.columns import LabelColumn, NumberColumn
from rocwise.tables.numerals import Numerals

SPELLINGS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "<na>", "null", "(null)", "\\n"}
    | {"missing", "(missing)", "(blank)", ".", "..", "?"}
    | {"#n/a", "#na", "#nv", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
)
DASHES = frozenset({"-", "--", "---", "\N{EN DASH}", "\N{EM DASH}"})
# Python's None. As a label it is an answer, as in None, Mild, Severe.
_NONE = "None"


@dataclass(frozen=True)
class Missing:
    # As in `missing_values`.
    given: Sequence[str] = ()
    # The keys of labels that the call names, and so are no gaps whatever they look like.
    spared: frozenset[str] = frozenset()

    def sparing(self, labels: Iterable[str]) -> Self:
        return replace(self, spared=self.spared | set(map(label_key, labels)))

    def label_codes(self, column: LabelColumn) -> list[int]:
        # Beside a plus, a dash is a minus.
        has_plus = not {"+", "++", "+++"}.isdisjoint(column.keys)
        return self._codes(column.keys, SPELLINGS if has_plus else SPELLINGS | DASHES)

    def word_codes(self, column: NumberColumn) -> list[int]:
        codes = set(self.label_codes(column.words))
        if label_key(_NONE) not in self.spared and np.any(~np.isnan(column.values)):
            codes |= {code for code, text in enumerate(column.words.texts) if text == _NONE}
        return sorted(codes)

    def among_labels(self, column: LabelColumn) -> Mask:
        return column.rows_with(self.label_codes(column))

    def among_numbers(self, column: NumberColumn) -> Mask:
        rows: Mask = np.isnan(column.values)
        if len(column.word_rows):
            rows[column.word_rows] = column.words.rows_with(self.word_codes(column))
        if self.given:
            rows |= np.isin(column.values, self.numbers(column.decimal))
        return rows

    def numbers(self, decimal: str = ".") -> list[float]:
        """The given codes, each as a number or as a column writes it: 9,999."""
        written = Numerals.of(arrow.from_texts(self.given)).values(decimal)
        codes = np.array([*written, *map(number_in, self.given)], dtype=float)
        return [*map(float, codes[~np.isnan(codes)])]

    def _codes(self, keys: Sequence[str], usual: frozenset[str]) -> list[int]:
        gaps = (usual - self.spared).union(map(label_key, self.given))
        return [code for code, key in enumerate(keys) if key in gaps]


def number_in(label: str, decimal: str = ".") -> float | None:
    """The number that an argument spells, with a point or with the column's own decimal mark."""
    with suppress(ValueError):
        number = float(label.replace(decimal, ".").removesuffix("%"))
        return None if math.isnan(number) or "_" in label else number
    return None
