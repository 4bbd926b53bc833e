"""Cells as a reader hands them over: a part of one column, in whatever type the source has."""

import datetime
import math
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.plugin import checkpoint
from rocwise.plugin.labels import label_text
from rocwise.sources.parsing import arrow

# Part of a column. A list holds Python objects of mixed types, with None for an empty cell.
Cells: TypeAlias = NDArray[Any] | pa.Array | list[Any]

# A time of midnight, or a zero fraction of a second before any offset.
_NEEDLESS_ZEROS = r"(?: 00:00:00(?:\.0+)?$|\.0+([-+Z]|$))"
_OUT_OF_RANGE = "<value out of range>"


def spelt(cell: Any) -> str:
    """Any cell as text."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, bytes):
        # Text if they are text. Nothing is replaced, since identifiers would then merge.
        text = cell.decode(errors="surrogateescape")
        return text if text.isprintable() else f"0x{cell.hex()}"
    if isinstance(cell, np.datetime64):
        return str(cell).replace("T", " ")
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(label_text(cell))


def is_number(cell: Any) -> bool:
    if isinstance(cell, int):
        return cell.bit_length() < 1024  # as much as a float holds
    return isinstance(cell, float | Decimal | np.bool_ | Real)


def as_text(array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return as_text(array.dictionary).take(array.indices)
    if "string" in str(kind).partition("<")[0] or pa.types.is_integer(kind):
        with suppress(pa.ArrowNotImplementedError):  # a view of strings, before pyarrow 18
            return array.cast(pa.large_string())
    if pa.types.is_date(kind):
        return array.cast(pa.large_string())
    if pa.types.is_timestamp(kind):
        return pc.replace_substring_regex(_times_as_text(array), _NEEDLESS_ZEROS, r"\1")
    if pa.types.is_floating(kind):
        return _floats_as_text(arrow.to_numpy(array, null=np.nan))
    if hasattr(kind, "extension_name") and kind.extension_name.startswith("pandas."):
        cells = kind.to_pandas_dtype().__from_arrow__(array)  # periods or intervals
        return arrow.from_texts(np.where(cells.isna(), "", [*map(str, cells)]).tolist())
    return arrow.from_texts([*map(_scalar_as_text, array)])


def _times_as_text(array: pa.Array) -> pa.Array:
    with suppress(pa.ArrowInvalid):  # a time zone that this machine does not know
        return array.cast(pa.large_string())
    return array.view(pa.timestamp(array.type.unit)).cast(pa.large_string())


def _scalar_as_text(scalar: pa.Scalar) -> str:
    try:
        return spelt(scalar.as_py())
    except (OverflowError, ValueError):  # Arrow's dates and times reach further than Python's
        return _OUT_OF_RANGE


@np.errstate(invalid="ignore")  # R's NA is a NaN that signals
def _floats_as_text(values: NDArray[Any]) -> pa.Array:
    """Whole numbers in full, since they may be identifiers, and NaN as an empty cell."""
    is_whole = (values == np.floor(values)) & (np.abs(values) < np.float64(2**63))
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
