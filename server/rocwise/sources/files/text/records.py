"""JSON: a list of records, or one record on each line."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any, Self

from rocwise.core.workspace import Limits
from rocwise.plugin import InputError, checkpoint, wording
from rocwise.sources.files.text.decoding import Text
from rocwise.sources.files.text.sparse import Batch, SparseColumn
from rocwise.sources.layout import Layout, Request
from rocwise.sources.table import BATCH_CELLS, Table

Record = dict[str, Any]

_SHAPES = 'a list of records such as [{"outcome": 1, "score": 0.4}], or one record on each line'
_RECORDS_BETWEEN_CHECKS = 20_000
_CONTENT = re.compile(r"\S")


@dataclass(kw_only=True)
class RecordsTable(Table):
    """Any record may bring a new key, so the names are known only once all have been read."""

    columns: list[SparseColumn]
    rows: int

    @classmethod
    def open(cls, text: Text, limits: Limits) -> Self:
        with text.opened() as stream:
            columns, rows = _columns(stream.read(), limits)
        layout = Layout(tuple(columns), assumed_encoding=text.assumed_encoding)
        return cls(layout=layout, notes=list(text.notes), columns=list(columns.values()), rows=rows)

    def batches(self, requests: Sequence[Request]) -> Iterator[Batch]:
        columns = [self.columns[at] for at, _ in requests]
        for start in range(0, self.rows, BATCH_CELLS):
            yield Batch(columns, start, min(start + BATCH_CELLS, self.rows))


def _columns(document: str, limits: Limits) -> tuple[dict[str, SparseColumn], int]:
    columns: dict[str, SparseColumn] = {}
    rows = 0
    for record in _records(document):
        for name, cell in _flattened(record).items():
            if (column := columns.get(name)) is None:
                column = columns[name] = SparseColumn()
                limits.enforce("columns", len(columns), "The table's column count")
            if len(column.cells) < rows:
                column.later_rows.append(rows)
            column.cells.append(cell)
        rows += bool(record)
        if not rows % _RECORDS_BETWEEN_CHECKS:
            checkpoint()
            limits.enforce("rows", rows, "The table's row count")
    if not columns:
        raise InputError("The table is empty.")
    return columns, rows


def _records(document: str) -> Iterator[Record]:
    try:
        values = _values(document)
        first = list(islice(values, 2))
        rows = _unwrapped(first[0]) if len(first) == 1 else chain(first, values)
        for number, row in enumerate(rows, start=1):
            if not isinstance(row, dict):
                raise InputError(f"Item {number:,} of the JSON is no record. It must be {_SHAPES}.")
            yield row
    except json.JSONDecodeError as error:
        is_at_end = error.lineno > document.rstrip().count("\n")
        raise InputError(
            f"The JSON is broken at line {error.lineno}, column {error.colno}: "
            f"{error.msg.removesuffix(' at')}.{' The file may be cut off.' if is_at_end else ''}"
        ) from None


def _values(document: str) -> Iterator[Any]:
    """Each value of a document that may hold several, one after another."""
    objects = count()

    def record(pairs: list[tuple[str, Any]]) -> Record:
        if not next(objects) % _RECORDS_BETWEEN_CHECKS:
            checkpoint()
        if len(built := dict(pairs)) < len(pairs):
            name = Counter(name for name, _ in pairs).most_common(1)[0][0]
            raise InputError(
                f"A JSON record has the key `{wording.shown(name)}` twice. Rename or remove one."
            )
        return built

    decoder = json.JSONDecoder(object_pairs_hook=record, parse_int=_whole_number)
    end = 0
    while start := _CONTENT.search(document, end):
        value, end = decoder.raw_decode(document, start.start())
        yield value


def _whole_number(digits: str) -> int | str:
    """One too long for a float stays text, in which form it is exact as a label."""
    return int(digits) if len(digits) < 16 else digits


def _unwrapped(value: Any) -> Iterable[Any]:
    """The records of a list, of a wrapper such as {"data": [...]}, or of a table by columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    lists = {key: each for key, each in value.items() if isinstance(each, list) and each}
    tables = [key for key, each in lists.items() if isinstance(each[0], dict)]
    if len(tables) == 1:
        return lists[tables[0]]
    if tables:
        keys = wording.listing(f"`{wording.shown(key)}`" for key in tables)
        raise InputError(f"The JSON holds several tables: {keys}. Save one as {_SHAPES}.")
    if len(lists) == len(value) and len(set(map(len, lists.values()))) == 1:
        return (dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))
    # pandas writes {column: {row number: cell}} unless told otherwise.
    if all(isinstance(each, dict) and all(map(str.isdecimal, each)) for each in value.values()):
        rows: dict[str, Record] = defaultdict(dict)
        for name, cells in value.items():
            for row, cell in cells.items():
                rows[row][name] = cell
        return rows.values()
    raise InputError(f"The JSON is no table. It must be {_SHAPES}.")


def _flattened(record: Record) -> Record:
    """{"lab": {"crp": 4}} has the column `lab.crp`."""
    if dict not in map(type, record.values()):
        return record
    flat = {name: cell for name, cell in record.items() if not isinstance(cell, dict)}
    for name, cell in record.items():
        if isinstance(cell, dict):
            for key, inner in _flattened(cell).items():
                flat.setdefault(f"{name}.{key}", inner)
    return flat
