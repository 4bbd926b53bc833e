"""Feather files, which are Arrow's own. A worker reads them, since Arrow trusts their offsets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import pyarrow as pa

from rocwise.core.workspace import Limits
from rocwise.sources.files.binary.worker import read_apart
from rocwise.sources.frames import learn_pandas_types, whole
from rocwise.sources.layout import Layout, Request
from rocwise.sources.table import Table


@dataclass(kw_only=True)
class FeatherTable(Table):
    path: Path
    limits: Limits

    @classmethod
    def open(cls, path: Path, limits: Limits) -> Self:
        names = read_apart(partial(_names, path), 0, limits)
        return cls(layout=Layout(names), path=path, limits=limits)

    def batches(self, requests: Sequence[Request]) -> Iterator[list[pa.Array]]:
        positions = sorted({at for at, _ in requests})
        job = partial(_columns, self.path, positions)
        read = read_apart(job, self.path.stat().st_size, self.limits)
        columns = dict(zip(positions, read, strict=True))
        yield [columns[at] for at, _ in requests]


def _names(path: Path) -> tuple[str, ...]:
    with pa.OSFile(str(path)) as file:
        return tuple(pa.ipc.open_file(file).schema.names)


def _columns(path: Path, positions: list[int]) -> list[pa.Array]:
    with pa.OSFile(str(path)) as file:
        learn_pandas_types(pa.ipc.open_file(file).schema)
        options = pa.ipc.IpcReadOptions(included_fields=positions)
        table = pa.ipc.open_file(file, options=options).read_all()
    table.validate(full=True)
    return [whole(column) for column in table.columns]
