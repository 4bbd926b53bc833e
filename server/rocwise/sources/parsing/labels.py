"""Gathers batches of cells into a column of labels."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rocwise.plugin import checkpoint
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.cells import Cells, as_text, joined, spelt
from rocwise.sources.parsing.columns import Codes, LabelColumn


@dataclass
class LabelGatherer:
    # For each batch: its codes, and the texts that they point to.
    batches: list[tuple[Codes, pa.Array]] = field(default_factory=list)

    def add(self, cells: Cells) -> None:
        if isinstance(cells, list):
            cells = arrow.from_texts([spelt(cell) for cell in cells])
        elif (
            isinstance(cells, pa.Array) and pa.types.is_integer(cells.type) and not cells.null_count
        ):
            cells = arrow.to_numpy(cells)
        if isinstance(cells, np.ndarray):
            self.batches.append(_small_integers(cells) or _encoded(arrow.from_numpy(cells)))
        else:
            self.batches.append(_single_characters(cells) or _encoded(cells))

    def finish(self) -> LabelColumn:
        texts = pa.concat_arrays([arrow.from_texts([]), *(texts for _, texts in self.batches)])
        united = texts.dictionary_encode(null_encoding="encode")
        names = [text or "" for text in united.dictionary.to_pylist()]
        if len(self.batches) == 1 and len(names) == len(texts):
            return LabelColumn(self.batches[0][0], names)
        renumbered = _narrow(arrow.to_numpy(united.indices), len(names))
        parts, start = [], 0
        for codes, texts in self.batches:
            checkpoint()
            parts.append(renumbered[start:].take(codes))
            start += len(texts)
        return LabelColumn(joined(parts, renumbered.dtype), names)


def _small_integers(values: NDArray[Any]) -> tuple[Codes, pa.Array] | None:
    """Outcomes such as 0/1 are their own codes, which spares hashing each row."""
    if values.dtype == bool:
        return values.view(np.uint8), arrow.from_texts(["false", "true"])
    if not len(values):
        return None
    low, high = values.min().item(), values.max().item()
    if not -100 <= low <= high <= 100:
        return None
    small = values.astype(np.int8)
    if values.dtype.kind == "f" and not np.array_equal(small, values):
        return None
    small -= int(low)
    return small.view(np.uint8), arrow.from_texts([*map(str, range(int(low), int(high) + 1))])


def _single_characters(array: pa.Array) -> tuple[Codes, pa.Array] | None:
    """So are two texts of one character, such as Y and N."""
    if array.type != pa.large_string() or array.null_count or not len(array):
        return None
    _, offsets, characters = array.buffers()
    ends = np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset)
    if ends[-1] - ends[0] != len(array) or (ends[1:] == ends[:-1]).any():
        return None
    codes = np.frombuffer(characters, np.uint8, len(array), ends[0])
    low, high = codes.min(), codes.max()
    if ((codes != low) & (codes != high)).any():
        return None
    return (codes != low).view(np.uint8), arrow.from_texts([*map(chr, sorted({low, high}))])


def _encoded(array: pa.Array) -> tuple[Codes, pa.Array]:
    kind = array.type
    is_unhashable = pa.types.is_nested(kind) or (pa.types.is_decimal(kind) and kind.bit_width < 128)
    if is_unhashable or isinstance(kind, pa.BaseExtensionType):
        array = as_text(array)
    if not pa.types.is_dictionary(array.type):
        array = array.dictionary_encode()
    texts = as_text(array.dictionary)
    codes = arrow.to_numpy(array.indices.cast(pa.int32()), null=len(texts))
    if array.indices.null_count:
        texts = pa.concat_arrays([texts, arrow.from_texts([""])])
    return _narrow(codes, len(texts)), texts


def _narrow(codes: NDArray[Any], count: int) -> Codes:
    return codes.astype(np.min_scalar_type(count))
