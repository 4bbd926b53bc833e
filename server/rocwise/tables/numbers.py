"""Gathers batches of cells into a column of numbers, with the words among them set apart."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.plugin import checkpoint
from rocwise.tables import arrow
from rocwise.tables.arrow import Mask
from rocwise.tables.cells import Cells, as_text, is_number, joined, spelt
from rocwise.tables.columns import Bound, NumberColumn
from rocwise.tables.labels import LabelGatherer
from rocwise.tables.numerals import Numerals, plain_values

Floats = NDArray[np.float64]

# A program's 1.234, or 1234 as much of Europe writes it.
_DOTTED_THOUSANDS = r"[-+]?[1-9]\d{0,2}\.\d{3}"
_SINGLE_PRECISION_DIGITS = 6


@dataclass
class _Batch:
    values: Floats
    # The cells that were text, whose reading may yet change with the column's decimal mark.
    texts: pa.Array | None = None


@dataclass
class NumberGatherer:
    # The decimal mark, if the caller gave it.
    decimal: str | None = None
    # Whether the file's dialect is one in which 1.234 may well mean 1234.
    dots_may_group: bool = False
    batches: list[_Batch] = field(default_factory=list)
    single_precision: bool = False

    def add(self, cells: Cells) -> None:
        if isinstance(cells, list):
            numbers = [float(cell) if is_number(cell) else np.nan for cell in cells]
            texts = arrow.from_texts(["" if is_number(cell) else spelt(cell) for cell in cells])
            self.batches.append(_Batch(np.fmax(numbers, plain_values(texts)), texts))
        elif (typed := _typed(cells)) is not None:
            self.single_precision = typed.dtype == np.float32
            self.batches.append(_Batch(typed.astype(np.float64, copy=False)))
        else:
            texts = as_text(
                cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells
            )
            self.batches.append(_Batch(plain_values(texts), texts))

    def finish(self) -> NumberColumn:
        values = joined([batch.values for batch in self.batches], np.float64)
        if all(batch.texts is None for batch in self.batches):
            return NumberColumn(_as_typed_in(values) if self.single_precision else values)
        decimal, ambiguous = (self.decimal, None) if self.decimal else self._decimal_mark()
        return self._read_texts(values, decimal, ambiguous)

    def _unread(self, batch: _Batch, decimal: str = ".") -> tuple[Mask, pa.Array]:
        """The cells of a batch that Arrow's own reading does not settle."""
        assert batch.texts is not None
        unread = np.isnan(batch.values)
        if decimal == ",":
            unread |= arrow.to_numpy(pc.match_substring(batch.texts, "."))
        if unread.any():
            unread &= arrow.to_numpy(pc.binary_length(batch.texts)) > 0
        return unread, arrow.where(batch.texts, unread)

    def _decimal_mark(self) -> tuple[str, str | None]:
        """The mark that most cells prove, or else a cell that could be read either way."""
        proofs: Counter[str] = Counter()
        doubtful = None
        for batch in self.batches:
            checkpoint()
            texts = self._unread(batch)[1]
            numerals = Numerals.of(texts)
            dot, comma = numerals.fit("."), numerals.fit(",")
            proofs.update({".": int(np.sum(dot & ~comma)), ",": int(np.sum(comma & ~dot))})
            marked = "[^,.]*[,.][^,.]*" if self.dots_may_group else "[^,]*,[^,]*"
            either = arrow.where(
                texts, dot & comma & arrow.matches(numerals.part("digits"), marked)
            )
            doubtful = doubtful or (either[0].as_py() if len(either) else None)
        if not (proofs[","] or doubtful or self.dots_may_group):
            return ".", None
        for batch in self.batches:
            checkpoint()
            assert batch.texts is not None
            dotted = arrow.to_numpy(pc.match_substring(batch.texts, ".")) & ~np.isnan(batch.values)
            texts = arrow.where(batch.texts, dotted)
            either = arrow.where(texts, arrow.matches(texts, _DOTTED_THOUSANDS))
            proofs["."] += len(texts) - len(either)
            doubtful = doubtful or (either[0].as_py() if len(either) else None)
            if proofs["."] > proofs[","]:
                break
        if not proofs.total():
            return ".", doubtful
        return ("," if proofs[","] > proofs["."] else "."), None

    def _read_texts(self, values: Floats, decimal: str, ambiguous: str | None) -> NumberColumn:
        unread_cells = [self._unread(batch, decimal) for batch in self.batches]
        rows = np.flatnonzero(joined([unread for unread, _ in unread_cells], bool))
        if not len(rows):
            return NumberColumn(values, decimal=decimal, ambiguous=ambiguous)
        readings = [_reading(texts, decimal) for _, texts in unread_cells]
        numbers, units, is_bound = (np.concatenate(part) for part in zip(*readings, strict=True))
        values = np.require(values, requirements="W")
        values[rows] = np.nan

        # 13% among plain numbers may be 13 or 0.13, so only the commonest unit reads as a number.
        uses = Counter({"": int(np.count_nonzero(np.abs(values) > 0))})
        uses.update(
            dict(zip(*np.unique(units[~np.isnan(numbers)], return_counts=True), strict=True))
        )
        unit = max(sorted(uses), key=uses.__getitem__)
        numbers[(units != unit) & (numbers != 0) & ~(is_bound & (units == ""))] = np.nan
        is_word = np.isnan(numbers) | is_bound
        values[rows[~is_word]] = numbers[~is_word]
        stray = np.empty(0, np.intp)
        texts = arrow.where(pa.concat_arrays([texts for _, texts in unread_cells]), is_word)
        if unit and uses[""]:
            stray = np.setdiff1d(np.flatnonzero(np.abs(values) > 0), rows, assume_unique=True)
            texts = pa.concat_arrays([texts, as_text(arrow.from_numpy(values[stray]))])
            values[stray] = np.nan

        gatherer = LabelGatherer()
        gatherer.add(texts)
        words = gatherer.finish()
        limits = np.full(len(words.texts), np.nan)
        limits[words.codes[: is_word.sum()]] = numbers[is_word]
        bounds = {
            code: _bound(words.texts[code], limits[code].item())
            for code in np.flatnonzero(~np.isnan(limits)).tolist()
        }
        word_rows = np.concatenate([rows[is_word], stray])
        return NumberColumn(values, word_rows, words, bounds, decimal, str(unit), ambiguous)


def _reading(texts: pa.Array, decimal: str) -> tuple[Floats, NDArray[np.str_], Mask]:
    """For each text: its number or NaN, its unit, and whether it is a bound."""
    checkpoint()
    encoded = texts.dictionary_encode()
    numerals, codes = Numerals.of(encoded.dictionary), arrow.to_numpy(encoded.indices)
    numbers = numerals.values(decimal, numerals.fit(decimal))
    for word, number in (("false", 0), ("true", 1)):
        numbers[arrow.matches(encoded.dictionary, rf"\s*(?i:{word})\s*")] = number
    is_bound = arrow.matches(numerals.part("bound"), ".+")
    return numbers[codes], numerals.units()[codes], is_bound[codes]


def _bound(text: str, limit: float) -> Bound:
    return Bound(
        below=any(c in text for c in "<≤"), strict=not any(c in text for c in "=≤≥"), limit=limit
    )


def _typed(cells: NDArray[Any] | pa.Array) -> NDArray[Any] | None:
    """The cells' values, if their type is a number's."""
    if isinstance(cells, np.ndarray):
        return cells
    kind = cells.type
    if pa.types.is_dictionary(kind) and _typed(cells.dictionary) is not None:
        return _typed(cells.dictionary_decode())
    if pa.types.is_decimal(kind):
        # By way of text, since Arrow's direct cast is not correctly rounded.
        return _typed(cells.cast(pa.string()).cast(pa.float64()))
    if pa.types.is_boolean(kind):
        return _typed(cells.cast(pa.uint8()))
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return arrow.to_numpy(cells, null=np.nan)
    return None


def _as_typed_in(values: Floats) -> Floats:
    """Give 0.13 back for single precision's 0.12999999523, if every value is such a short one."""
    for part in (values[:1000], values):
        size = np.nan_to_num(np.abs(part), nan=1, posinf=1)
        decimals = _SINGLE_PRECISION_DIGITS - 1 - np.floor(np.log10(np.where(size, size, 1)))
        scale = 10 ** decimals.clip(0, 22)
        short: Floats = np.round(part * scale) / scale
        if not np.array_equal(short.astype(np.float32), part, equal_nan=True):
            return values
    return short
