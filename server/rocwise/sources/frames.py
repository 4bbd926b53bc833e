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


@dataclass(kw_only=True)
class FrameTable(Table):
    frame: Any

    @classmethod
    def open(cls, frame: Any) -> Self:
        if hasattr(frame, "iloc"):
            names = [_name(name) for name in frame.columns.tolist()]
        elif hasattr(frame, "to_series"):  # polars, which has types that Arrow lacks
            names = frame.columns
        elif hasattr(frame, "__arrow_c_stream__"):
            frame = pa.table(frame)
            names = frame.column_names
        else:
            raise InputError(
                f"`data` is a {type(frame).__name__}. Pass a pandas, polars or Arrow table."
            )
        return cls(layout=Layout(tuple(names)), frame=frame)

    def batches(self, requests: Sequence[Request]) -> Iterator[list[Cells]]:
        if isinstance(self.frame, pa.Table):
            yield [whole(self.frame.column(at)) for at, _ in requests]
        elif hasattr(self.frame, "iloc"):
            yield [_cells(self.frame.iloc[:, at]) for at, _ in requests]
        else:
            yield [_polars_cells(self.frame.to_series(at)) for at, _ in requests]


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
            return whole(pa.chunked_array(series))
    return list(series)


def whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(array, pa.Array):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
