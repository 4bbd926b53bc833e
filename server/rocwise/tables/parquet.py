"""Parquet files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from rocwise.tables.table import Layout, Request, Table
from rocwise.workspace import Limits

BATCH_VALUES = 2**21


@dataclass(kw_only=True)
class ParquetTable(Table):
    path: Path

    @classmethod
    def open(cls, path: Path, limits: Limits) -> Self:
        with pq.ParquetFile(path) as file:
            names, metadata = file.schema_arrow.names, file.metadata
        limits.enforce("rows", metadata.num_rows, "The table's row count")
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        limits.enforce("file_bytes", size, "The file's decompressed size in bytes")
        return cls(layout=Layout(tuple(names)), path=path)

    def batches(self, requests: Sequence[Request]) -> Iterator[list[pa.Array]]:
        names = [self.layout.names[at] for at, _ in requests]
        size = max(BATCH_VALUES // len(names), 1)
        # Buffering ahead would keep every row group in memory until the file is closed.
        with pq.ParquetFile(self.path, pre_buffer=False) as file:
            for batch in file.iter_batches(size, columns=list(dict.fromkeys(names))):
                yield [batch.column(batch.schema.names.index(name)) for name in names]
