"""A pandas, polars or Arrow table in memory. It is only ever read."""

import importlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from rocwise.plugin import InputError
from rocwise.sources.layout import Layout, Request
from rocwise.sources.parsing.cells import Cells, spelt
from rocwise.sources.table import Table


@dataclass(frozen=True)
class SideBySide:
    """Frames of the same rows, taken as one."""

    columns: tuple[Any, ...]


@dataclass(kw_only=True)
class FrameTable(Table):
    # A frame, and a position in it, for each column.
    places: list[tuple[Any, int]]

    @classmethod
    def open(cls, frame: Any) -> Self:
        parts = [*map(_named, frame.columns if isinstance(frame, SideBySide) else [frame])]
        places = [(part, at) for part, names in parts for at in range(len(names))]
        return cls(
            layout=Layout(tuple(name for _, names in parts for name in names)), places=places
        )

    def batches(self, requests: Sequence[Request]) -> Iterator[list[Cells]]:
        yield [_column(*self.places[at]) for at, _ in requests]


def _named(frame: Any) -> tuple[Any, list[str]]:
    if hasattr(frame, "iloc"):
        return frame, [_name(name) for name in frame.columns.tolist()]
    if hasattr(frame, "to_series"):  # polars, which has types that Arrow lacks
        return frame, frame.columns
    if hasattr(frame, "__arrow_c_stream__"):
        return (table := pa.table(frame)), table.column_names
    raise InputError(f"`data` is a {type(frame).__name__}. Pass a pandas, polars or Arrow table.")


def _column(frame: Any, at: int) -> Cells:
    if isinstance(frame, pa.Table):
        return whole(frame.column(at))
    if hasattr(frame, "iloc"):
        return _cells(frame.iloc[:, at])
    return _polars_cells(frame.to_series(at))


def learn_pandas_types(schema: pa.Schema) -> None:
    """Until pandas has registered them, Arrow reads a period or an interval as bare numbers."""
    kinds = ((field.metadata or {}).get(b"ARROW:extension:name", b"") for field in schema)
    if any(kind.startswith(b"pandas.") for kind in kinds):
        importlib.import_module("pandas.core.arrays.arrow.extension_types")


def _name(name: Any) -> str:
    return " ".join(map(spelt, name)).strip() if isinstance(name, tuple) else spelt(name)


def _cells(series: Any) -> Cells:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        # Arrow knows only the machine's byte order, and two sizes of float.
        native = series.dtype.newbyteorder("=")
        is_odd = native.kind == "f" and native != np.float32
        return np.ascontiguousarray(series.to_numpy(), np.float64 if is_odd else native).view()
    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):  # mixed types
        return whole(pa.array(series, from_pandas=True))
    return [None if gap else cell for cell, gap in zip(series, series.isna(), strict=True)]


def _polars_cells(series: Any) -> Cells:
    if not series.dtype.is_object():  # Arrow would be handed the objects' addresses
        with suppress(pa.ArrowException):
            return whole(series.to_arrow())
    return list(series)


def whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(array, pa.Array):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
