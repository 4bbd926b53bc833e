"""Cells as a reader hands them over: a part of one column, in whatever type the source has."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.plugin import checkpoint
from rocwise.plugin.labels import label_text
from rocwise.tables import arrow

# Part of a column. A list holds Python objects of mixed types, with None for an empty cell.
Cells: TypeAlias = NDArray[Any] | pa.Array | list[Any]


def spelt(cell: Any) -> str:
    """Any cell as text."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(label_text(cell))


def is_number(cell: Any) -> bool:
    return isinstance(cell, float | int | Decimal | np.bool_ | Real)


def as_text(array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return as_text(array.dictionary).take(array.indices)
    if "string" in str(kind).partition("<")[0] or pa.types.is_integer(kind):
        return array.cast(pa.large_string())
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return array.cast(pa.large_string())
    if pa.types.is_floating(kind):
        return _floats_as_text(arrow.to_numpy(array, null=np.nan))
    return arrow.from_texts([spelt(cell) for cell in array.to_pylist()])


def _floats_as_text(values: NDArray[Any]) -> pa.Array:
    """Whole numbers in full, since they may be identifiers, and NaN as an empty cell."""
    is_whole = (values == np.floor(values)) & (np.abs(values) < 2.0**63)
    wholes = arrow.from_numpy(np.where(is_whole, values, 0).astype(np.int64))
    texts = (each.cast(pa.large_string()) for each in (wholes, arrow.from_numpy(values)))
    return pc.replace_substring(pc.if_else(arrow.from_numpy(is_whole), *texts), "nan", "")


def joined(parts: Sequence[NDArray[Any]], dtype: Any) -> NDArray[Any]:
    """As `np.concatenate`, but with no copy of a lone part, and a call can be cancelled in it."""
    if len(parts) == 1:
        return parts[0]
    whole, start = np.empty(sum(map(len, parts)), dtype), 0
    for part in parts:
        checkpoint()
        whole[start : start + len(part)] = part
        start += len(part)
    return whole
