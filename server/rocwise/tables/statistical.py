"""SPSS, Stata and SAS files. A labelled code is its label as a label, and its code as a number."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyreadstat

from rocwise.plugin import InputError
from rocwise.tables.cells import Cells, spelt
from rocwise.tables.table import Layout, Request, Table
from rocwise.workspace import Limits

READERS: dict[str, Callable[..., Any]] = {
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".dta": pyreadstat.read_dta,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
}
# Each batch of a compressed file is found by reading from the start, so batches are large.
BATCH_VALUES = 2**20


def _read(path: Path, suffix: str, encoding: str | None, **part: Any) -> Any:
    try:
        return READERS[suffix](str(path), encoding=encoding, output_format="dict", **part)
    except UnicodeError:
        raise InputError(
            "The file's text is not in the encoding that it declares. Name the right one, such as "
            "cp1252, in `read_options.encoding`."
        ) from None


@dataclass(kw_only=True)
class StatisticalTable(Table):
    read: Callable[..., tuple[dict[str, Any], Any]]
    metadata: Any

    @classmethod
    def open(cls, path: Path, suffix: str, encoding: str | None, limits: Limits) -> Self:
        read = partial(_read, path, suffix, encoding)
        _, metadata = read(metadataonly=True)
        limits.enforce("rows", metadata.number_rows or 0, "The table's row count")
        names = metadata.column_names
        value_labels = {
            at: {spelt(code): label for code, label in labels.items()}
            for at, name in enumerate(names)
            if (labels := metadata.variable_value_labels.get(name))
        }
        return cls(
            layout=Layout(tuple(names)), value_labels=value_labels, read=read, metadata=metadata
        )

    def batches(self, requests: Sequence[Request]) -> Iterator[list[Cells]]:
        names = [self.layout.names[at] for at, _ in requests]
        size = max(BATCH_VALUES // len(names), 1)
        start = 0
        while start != self.metadata.number_rows:
            columns, _ = self.read(usecols=list(set(names)), row_offset=start, row_limit=size)
            yield [
                self._cells(name, list(columns[name]), request)
                for name, request in zip(names, requests, strict=True)
            ]
            if len(columns[names[0]]) < size:
                break
            start += size

    def _cells(self, name: str, cells: list[Any], request: Request) -> Cells:
        labels = self.metadata.variable_value_labels.get(name)
        if labels and request.form == "labels":
            return [labels.get(cell, cell) for cell in cells]
        if not set(map(type, cells)) <= {int, float, type(None)}:
            return cells
        is_single = self.metadata.readstat_variable_types[name] == "float"
        return np.array(cells, dtype=np.float32 if is_single else np.float64)
