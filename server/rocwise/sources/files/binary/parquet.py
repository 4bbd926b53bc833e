"""Parquet files."""

import io
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from rocwise.core.memory import reserve
from rocwise.core.workspace import Limits
from rocwise.sources.frames import learn_pandas_types
from rocwise.sources.layout import Layout, Request
from rocwise.sources.table import Table

BATCH_VALUES = 2**21
# Each column of a batch has a fixed cost, which must not come to outweigh that of its rows.
FEWEST_BATCH_ROWS = 1024


@dataclass(kw_only=True)
class ParquetTable(Table):
    path: Path
    metadata: pq.FileMetaData

    @classmethod
    def open(cls, path: Path, limits: Limits) -> Self:
        metadata = _metadata(path)
        schema = metadata.schema.to_arrow_schema()
        learn_pandas_types(schema)
        limits.enforce("rows", metadata.num_rows, "The table's row count")
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        limits.enforce("file_bytes", size, "The file's decompressed size in bytes")
        return cls(layout=Layout(tuple(schema.names)), path=path, metadata=metadata)

    def batches(self, requests: Sequence[Request]) -> Iterator[list[pa.Array]]:
        names = [self.layout.names[at] for at, _ in requests]
        distinct = list(dict.fromkeys(names))
        reserve(8 * self.metadata.num_rows * len(distinct))
        size = max(BATCH_VALUES // len(distinct), FEWEST_BATCH_ROWS)
        # Buffering ahead would keep every row group in memory until the file is closed.
        with pq.ParquetFile(self.path, metadata=self.metadata, pre_buffer=False) as file:
            for batch in file.iter_batches(size, columns=distinct):
                columns = dict(zip(batch.schema.names, batch.columns, strict=True))
                yield [columns[name] for name in names]


def _metadata(path: Path) -> pq.FileMetaData:
    try:
        with pq.ParquetFile(path) as file:
            return file.metadata
    except pa.ArrowNotImplementedError:
        # One type that Arrow lacks, such as polars' Int128, spoils the Arrow schema that a writer
        # may add. With that hidden under another key, Parquet's own types serve.
        with path.open("rb") as file:
            file.seek(-8, os.SEEK_END)
            file.seek(-8 - int.from_bytes(file.read(4), "little"), os.SEEK_END)
            footer = file.read().replace(b"ARROW:schema", b"ARROW:hidden")
        return pq.read_metadata(io.BytesIO(footer))
