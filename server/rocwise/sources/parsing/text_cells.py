"""Sorts the cells of a column of text into numbers, bounds such as <0.01, and words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.plugin import checkpoint
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.cells import as_text, joined
from rocwise.sources.parsing.columns import Bound, Floats, NumberColumn
from rocwise.sources.parsing.decimal_marks import Batch
from rocwise.sources.parsing.labels import LabelGatherer
from rocwise.sources.parsing.numerals import Numerals, plain_values


def read_written(batches: Sequence[Batch], decimal: str, ambiguous: str | None) -> NumberColumn:
    plain, unread, leftovers = zip(*(_plain(batch, decimal) for batch in batches), strict=True)
    values, rows = joined(plain, np.float64), np.flatnonzero(joined(unread, bool))
    if not len(rows):
        return NumberColumn(values, decimal=decimal, ambiguous=ambiguous)
    readings = [_reading(texts, decimal) for texts in leftovers if len(texts)]
    numbers, units, is_bound = map(np.concatenate, zip(*readings, strict=True))

    # 13% among plain numbers may be 13 or 0.13, so only the commonest unit reads as a number.
    has_no_unit = np.abs(values) > 0
    uses = Counter({"": int(np.count_nonzero(has_no_unit))})
    signs, counts = np.unique(units[(np.abs(numbers) > 0) & ~is_bound], return_counts=True)
    uses.update(dict(zip(signs.tolist(), counts.tolist(), strict=True)))
    unit = max(sorted(uses), key=uses.__getitem__)
    numbers[(units != unit) & (numbers != 0) & ~(is_bound & (units == ""))] = np.nan
    strays = np.flatnonzero(has_no_unit & bool(unit))
    is_word = np.isnan(numbers) | is_bound

    gatherer = LabelGatherer()
    gatherer.add(arrow.where(pa.concat_arrays(leftovers), is_word))
    gatherer.add(as_text(arrow.from_numpy(values[strays])))
    words = gatherer.finish()
    limits = np.full(len(words.texts), np.nan)
    limits[words.codes[: is_word.sum()]] = numbers[is_word]
    bounds = {
        code: _bound(words.texts[code], limits[code].item())
        for code in np.flatnonzero(~np.isnan(limits)).tolist()
    }

    values = np.require(values, requirements="W")
    values[rows] = np.where(is_word, np.nan, numbers)
    values[strays] = np.nan
    word_rows = np.concatenate([rows[is_word], strays])
    return NumberColumn(values, word_rows, words, bounds, decimal, unit, ambiguous)


def _plain(batch: Batch, decimal: str) -> tuple[Floats, Mask, pa.Array]:
    """The values that need no taking apart, then which cells do, and their texts."""
    checkpoint()
    values, texts = batch
    if texts is None:
        return values, np.zeros(len(values), dtype=bool), arrow.from_texts([])
    if decimal == ",":
        values = np.fmax(values, plain_values(pc.replace_substring(texts, ",", ".")))
        values[arrow.holding(texts, ".")] = np.nan
    unread = np.isnan(values) & (arrow.to_numpy(pc.binary_length(texts)) > 0)
    return values, unread, arrow.where(texts, unread)


def _reading(texts: pa.Array, decimal: str) -> tuple[Floats, NDArray[np.str_], Mask]:
    """For each text: its number or NaN, its unit, and whether it is a bound."""
    checkpoint()
    encoded = texts.dictionary_encode()
    numerals, codes = Numerals.of(encoded.dictionary), arrow.to_numpy(encoded.indices)
    numbers = numerals.values(decimal)
    for word, number in (("false", 0), ("true", 1)):
        numbers[arrow.matches(encoded.dictionary, rf"\s*(?i:{word})\s*")] = number
    is_bound = arrow.matches(numerals.part("bound"), ".+")
    return numbers[codes], numerals.units()[codes], is_bound[codes]


def _bound(text: str, limit: float) -> Bound:
    signs = set(text)
    return Bound(below=bool(signs & set("<≤")), strict=not signs & set("=≤≥"), limit=limit)
