"""A table as CSV that a spreadsheet opens without running any of it."""

import codecs
import io
import re
from collections.abc import Sequence
from typing import Any

from rocwise.plugin.cards import BaseTable

# Starts as a formula does, in full-width signs too, and is not just a signed number.
_FORMULA = re.compile(r"(?![-+]?[\d.,]+(e[-+]?\d+)?%?\Z)\s*[-+=@\t\r\uff0b\uff0d\uff1d\uff20]")


def csv_of(table: BaseTable) -> bytes:
    import pyarrow as pa
    from pyarrow import csv

    names, columns = zip(*table.in_full().items(), strict=True)
    arrays = [pa.array(_inert_column(column), from_pandas=True) for column in columns]
    buffer = io.BytesIO()
    csv.write_csv(pa.table(arrays, names=list(map(_inert, names))), buffer)
    content = buffer.getvalue()
    # Without the mark, Excel misreads all but ASCII.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _inert_column(column: Sequence[Any]) -> Sequence[Any]:
    is_numeric_array = hasattr(column, "dtype") and column.dtype.kind in "biuf"
    if is_numeric_array or not any(isinstance(cell, str) for cell in column):
        return column
    return [None if cell is None else _inert(str(cell)) for cell in column]


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
