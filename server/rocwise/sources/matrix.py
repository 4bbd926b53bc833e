"""Reads thousands of columns at once, if they hold nothing but numbers as a program writes them.

To take each column apart on its own costs far more than its few cells. One that holds anything
else is only marked, and then read as any other column is.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocwise.core.memory import reserve
from rocwise.core.workspace import Limits
from rocwise.plugin import InputError
from rocwise.sources.frames import FrameTable
from rocwise.sources.gathering import checked_batches
from rocwise.sources.layout import Request
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.cells import Cells
from rocwise.sources.parsing.columns import Floats
from rocwise.sources.parsing.numbers import typed_values
from rocwise.sources.parsing.numerals import COMMON_GAPS, plain_values
from rocwise.sources.table import Table

MOST_CELLS = 100_000_000


def plain_numbers(table: Table, positions: Sequence[int], limits: Limits) -> tuple[Floats, Mask]:
    """A row of values for each column, and which of those rows can be trusted."""
    if isinstance(table, FrameTable) and positions:
        frames, places = zip(*(table.places[at] for at in positions), strict=True)
        if hasattr(frames[0], "iloc") and all(each is frames[0] for each in frames):
            return _of_pandas(frames[0], [*places])
    parts, is_plain, cells = [np.empty((len(positions), 0))], np.ones(len(positions), dtype=bool), 0
    for batch in checked_batches(table, [Request(at, "numbers") for at in positions], limits):
        limit_cells(cells := cells + len(batch) * len(batch[0]))
        values, is_plain_here = _of_batch(batch)
        parts.append(values)
        is_plain &= is_plain_here
    return np.concatenate(parts, axis=1), is_plain


def limit_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"The markers times the rows are past the limit of {MOST_CELLS:,}. List fewer in "
            "`column_mapping.scores`."
        )
    reserve(16 * cells)


def _of_pandas(frame: Any, positions: Sequence[int]) -> tuple[Floats, Mask]:
    kinds = frame.dtypes.to_numpy()[positions]
    limit_cells(len(frame) * len(positions))
    is_numeric = {kind: isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in {*kinds}}
    is_plain = np.fromiter(map(is_numeric.get, kinds), bool, len(kinds))
    numbers = frame.take(np.array(positions)[is_plain], axis=1).to_numpy(np.float64).T
    if is_plain.all():
        return np.require(numbers, requirements=["C", "W"]), is_plain
    values = np.empty((len(positions), len(frame)))
    values[is_plain] = numbers
    return values, is_plain


def _of_batch(batch: Sequence[Cells]) -> tuple[Floats, Mask]:
    values, is_plain = np.empty((len(batch), len(batch[0]))), np.zeros(len(batch), dtype=bool)
    kinds = [getattr(cells, "type", None) for cells in batch]
    for kind in (pa.string(), pa.large_string()):
        if written := [at for at, each in enumerate(kinds) if each == kind]:
            texts = pa.concat_arrays([batch[at] for at in written]).cast(pa.large_string())
            numbers = plain_values(texts)
            is_read = ~np.isnan(numbers)
            others = arrow.where(texts, ~is_read)
            is_gap = pc.or_(others.is_null(), pc.is_in(others, arrow.from_texts(COMMON_GAPS)))
            is_read[~is_read] = arrow.to_numpy(is_gap)
            values[written] = numbers.reshape(len(written), values.shape[1])
            is_plain[written] = is_read.reshape(len(written), values.shape[1]).all(axis=1)
    for at in np.flatnonzero(~is_plain).tolist():
        if not isinstance(cells := batch[at], list) and (typed := typed_values(cells)) is not None:
            values[at], is_plain[at] = typed, True
    return values, is_plain
