"""Between Arrow, NumPy and lists. Arrow's own conversions import pandas, which takes 0.5 s."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def from_texts(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.zeros(len(encoded) + 1, dtype=np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def from_numpy(values: NDArray[Any]) -> pa.Array:
    is_mask = values.dtype == bool
    data = np.packbits(values, bitorder="little") if is_mask else np.ascontiguousarray(values)
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(data)])


def to_numpy(array: pa.Array, null: float = 0) -> NDArray[Any]:
    """Numbers or truth values, without a copy where there are no nulls to fill."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8()), null).view(bool)
    bare = pa.Array.from_buffers(
        array.type, len(array), [None, array.buffers()[1]], 0, array.offset
    )
    values = np.from_dlpack(bare)
    return np.where(to_numpy(array.is_null()), null, values) if array.null_count else values


def matches(texts: pa.Array, pattern: str) -> Mask:
    return to_numpy(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def holding(texts: pa.Array, character: str) -> Mask:
    return to_numpy(pc.match_substring(texts, character))


def where(array: pa.Array, mask: Mask) -> pa.Array:
    return array if mask.all() else array.filter(from_numpy(mask))
