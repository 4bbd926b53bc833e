"""SPSS, Stata and SAS files. A labelled code is its label as a label, and its code as a number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from rocwise.core.memory import reserve
from rocwise.core.workspace import Limits
from rocwise.sources.files.binary import xpt
from rocwise.sources.files.binary.epochs import clock_of
from rocwise.sources.files.binary.worker import read_apart, wrong_encoding
from rocwise.sources.layout import Layout, Request, encoding_note
from rocwise.sources.parsing.cells import Cells, spelt
from rocwise.sources.table import Table

# pyreadstat's function, and the program whose date formats apply.
READERS = {
    ".sav": ("read_sav", "SPSS"),
    ".zsav": ("read_sav", "SPSS"),
    ".dta": ("read_dta", "Stata"),
    ".sas7bdat": ("read_sas7bdat", "SAS"),
    ".xpt": ("read_xport", "SAS"),
}
# Each batch of a compressed file is found by reading from the start, so batches are large.
BATCH_VALUES = 2**20
_ASSUMED_ENCODING = "cp1252"


@dataclass(frozen=True)
class _Part:
    """What pyreadstat gives, in types that the host can take without importing it."""

    columns: dict[str, Cells]
    # As the header states it, if it does.
    rows: int | None
    value_labels: dict[str, dict[Any, str]]
    row_bytes: int
    is_encoding_assumed: bool


@dataclass(kw_only=True)
class StatisticalTable(Table):
    read: partial[_Part]
    header: _Part
    file_bytes: int
    limits: Limits

    @classmethod
    def open(cls, path: Path, suffix: str, encoding: str | None, limits: Limits) -> Self:
        read = partial(_read, path, suffix, encoding)
        header = read_apart(partial(read, metadataonly=True), 0, limits)
        limits.enforce("rows", header.rows or 0, "The table's row count")
        value_labels = {
            at: {spelt(code): label for code, label in labels.items()}
            for at, name in enumerate(header.columns)
            if (labels := header.value_labels.get(name))
        }
        return cls(
            layout=Layout(tuple(header.columns)),
            warnings=xpt.check_whole(path, header.row_bytes) if suffix == ".xpt" else [],
            value_labels=value_labels,
            read=read,
            header=header,
            file_bytes=path.stat().st_size,
            limits=limits,
        )

    def batches(self, requests: Sequence[Request]) -> Iterator[list[Cells]]:
        names = [self.layout.names[at] for at, _ in requests]
        distinct = list(set(names))
        reserve(8 * (self.header.rows or 0) * len(distinct))
        size = max(BATCH_VALUES // len(distinct), 1)
        # pyreadstat searches the list for each column of the file.
        chosen = distinct if len(distinct) < len(self.layout.names) else None
        start = 0
        while start != self.header.rows:
            job = partial(self.read, usecols=chosen, row_offset=start, row_limit=size)
            part = read_apart(job, self.file_bytes, self.limits)
            if part.is_encoding_assumed and not self.notes:
                self.notes.append(encoding_note(_ASSUMED_ENCODING))
            yield [
                self._cells(name, part.columns[name], request)
                for name, request in zip(names, requests, strict=True)
            ]
            start += (length := len(part.columns[names[0]]))
            if length < size:
                break
        if start < (self.header.rows or 0):
            raise EOFError(f"it ends after {start:,} of {self.header.rows:,} rows")

    def _cells(self, name: str, cells: Cells, request: Request) -> Cells:
        labels = self.header.value_labels.get(name)
        if labels and request.form == "labels" and isinstance(cells, list | np.ndarray):
            codes = cells if isinstance(cells, list) else cells.tolist()
            return [labels.get(code, code) for code in codes]
        return cells


def _read(path: Path, suffix: str, encoding: str | None, **part: Any) -> _Part:
    """This runs in a worker process."""
    import pyreadstat

    function, program = READERS[suffix]
    read = partial(
        getattr(pyreadstat, function),
        str(path),
        output_format="dict",
        disable_datetime_conversion=True,  # one date out of range would fail the whole file
        **part,
    )
    # Transport files and old SPSS files declare none, and are mostly written on Windows.
    for tried in [encoding] if encoding else [None, _ASSUMED_ENCODING]:
        try:
            columns, metadata = read(encoding=tried)
            break
        except UnicodeError:
            continue
        except pyreadstat.ReadstatError as error:
            if "encoding" in str(error) or "character set" in str(error):
                raise wrong_encoding() from None
            raise
    else:
        raise wrong_encoding()
    if not all(columns):
        raise ValueError("a column has no name")
    for name, cells in columns.items():
        if (kind := metadata.readstat_variable_types[name]) != "string":
            numbers = np.array(cells, dtype=np.float32 if kind == "float" else np.float64)
            clock = clock_of(program, metadata.original_variable_types[name] or "")
            columns[name] = clock.read(numbers) if clock else numbers
    return _Part(
        columns,
        metadata.number_rows,
        metadata.variable_value_labels,
        sum(metadata.variable_storage_width.values()),
        is_encoding_assumed=tried != encoding,
    )
