"""Which cells say that there is no value."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np

from rocwise.intake.vocabulary import positive_of
from rocwise.plugin import InputError
from rocwise.plugin.labels import label_key
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.columns import LabelColumn, NumberColumn
from rocwise.sources.parsing.numerals import Numerals

SPELLINGS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "<na>", "null", "(null)", "\\n"}
    | {"missing", "(missing)", "(blank)", ".", "..", "?"}
    | {"#n/a", "#na", "#nv", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
)
DASHES = frozenset({"-", "--", "---", "\N{EN DASH}", "\N{EM DASH}"})
# Python's None. As a label it is an answer, as in None, Mild, Severe.
_NONE = "None"
_ABBREVIATION = re.compile(r"[A-Z]{2,}")


@dataclass(frozen=True)
class Missing:
    """For one column."""

    # As in `missing_values`.
    given: tuple[str, ...] = ()
    # The keys of `keep_values`, with the code of each label and the label of each code.
    kept: frozenset[str] = frozenset()
    value_labels: Mapping[str, str] = field(default_factory=dict)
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
        if codes := self.numbers(column.decimal):
            rows |= np.isin(column.values, codes)
        return rows

    def numbers(self, decimal: str = ".") -> list[float]:
        """The given codes, each as a number or as a column writes it: 9,999."""
        codes = [code for code, label in self.value_labels.items() if self._names(label)]
        return [*_numbers_in((*self.given, *codes), decimal)]

    def refuse_doubtful_na(self, name: str, texts: Iterable[str]) -> None:
        """Among EU and APAC, NA may well be North America."""
        labels = {text.strip() for text in texts}
        if "NA" not in labels or "na" in self.spared or self._names("NA"):
            return
        others = {each for each in labels if not self._codes([label_key(each)], SPELLINGS | DASHES)}
        is_yes_or_no = positive_of({*map(label_key, others)})
        if others and all(map(_ABBREVIATION.fullmatch, others)) and not is_yes_or_no:
            raise InputError(
                f'`{name}` holds "NA" among other abbreviations. If it is one of them, such as '
                "North America, put it in `keep_values`. If it means no value, put it in "
                "`missing_values`."
            )

    def _names(self, label: str) -> bool:
        return number_in(label) is None and label_key(label) in map(label_key, self.given)

    def _codes(self, keys: Sequence[str], usual: frozenset[str]) -> list[int]:
        named = as_labels(self.given, self.value_labels)
        gaps = (usual - self.spared).union(map(label_key, named))
        return [code for code, key in enumerate(keys) if key in gaps]


@lru_cache(maxsize=16)
def _numbers_in(texts: tuple[str, ...], decimal: str) -> list[float]:
    written = Numerals.of(arrow.from_texts(texts)).values(decimal)
    codes = np.array([*written, *map(number_in, texts)], dtype=float)
    return [*map(float, codes[~np.isnan(codes)])]


def as_labels(given: Iterable[str], value_labels: Mapping[str, str]) -> list[str]:
    """Each code as the label that the file gives it, unless it is itself one of the labels."""
    labels = {*map(label_key, value_labels.values())}
    by_code = {label_key(code): label for code, label in value_labels.items()}
    return [
        each if (key := label_key(each)) in labels else by_code.get(key, each) for each in given
    ]


def number_in(label: str, decimal: str = ".") -> float | None:
    """The number that an argument spells, with a point or with the column's own decimal mark."""
    with suppress(ValueError):
        number = float(label.replace(decimal, ".").removesuffix("%"))
        return None if math.isnan(number) or "_" in label else number
    return None
