"""Gathers batches of cells into a column of numbers."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.cells import Cells, as_text, is_number, joined, spelt
from rocwise.sources.parsing.columns import Floats, NumberColumn
from rocwise.sources.parsing.decimal_marks import Batch, find_decimal_mark, settles_on_point
from rocwise.sources.parsing.numerals import plain_values
from rocwise.sources.parsing.text_cells import read_written

_SINGLE_PRECISION_DIGITS = 6


@dataclass
class NumberGatherer:
    # The decimal mark, once the caller or the cells have settled it.
    decimal: str | None = None
    # Whether the file's dialect is one in which 1.234 may well mean 1234.
    dots_may_group: bool = False
    batches: list[Batch] = field(default_factory=list)
    single_precision: bool = False

    def add(self, cells: Cells) -> None:
        if isinstance(cells, list):
            numbers = [float(cell) if is_number(cell) else np.nan for cell in cells]
            texts = arrow.from_texts(["" if is_number(cell) else spelt(cell) for cell in cells])
            self.batches.append(Batch(np.fmax(numbers, plain_values(texts)), texts))
        elif (typed := typed_values(cells)) is not None:
            self.single_precision = typed.dtype == np.float32
            self.batches.append(Batch(typed.astype(np.float64, copy=False)))
        else:
            self.batches.append(self._of_texts(as_text(cells)))

    def _of_texts(self, texts: pa.Array) -> Batch:
        values = plain_values(texts)
        if self.decimal is None and settles_on_point(texts):
            self.decimal = "."
        if self.decimal != ".":
            return Batch(values, texts)
        # The text of a plain number, three times the size of its value, is needed no longer.
        if not (unread := np.isnan(values)).any():
            return Batch(values)
        true_or_null = pc.or_kleene(arrow.from_numpy(unread), pa.nulls(len(texts), pa.bool_()))
        return Batch(values, texts.filter(true_or_null, null_selection_behavior="emit_null"))

    def finish(self) -> NumberColumn:
        if all(batch.texts is None for batch in self.batches):
            values = joined([batch.values for batch in self.batches], np.float64)
            return NumberColumn(_as_typed_in(values) if self.single_precision else values)
        if self.decimal:
            return read_written(self.batches, self.decimal, None)
        return read_written(self.batches, *find_decimal_mark(self.batches, self.dots_may_group))


def typed_values(cells: NDArray[Any] | pa.Array) -> NDArray[Any] | None:
    """The cells' values, if their type is a number's."""
    if isinstance(cells, np.ndarray):
        return cells
    kind = cells.type
    if pa.types.is_dictionary(kind) and typed_values(cells.dictionary) is not None:
        return typed_values(cells.dictionary_decode())
    if pa.types.is_decimal(kind):
        # By way of text, since Arrow's direct cast is not correctly rounded.
        return typed_values(cells.cast(pa.string()).cast(pa.float64()))
    if pa.types.is_boolean(kind):
        return typed_values(cells.cast(pa.uint8()))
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
