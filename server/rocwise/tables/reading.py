"""From a call's arguments to the columns that it names."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, cast

from rocwise.calls.arguments import ReadOptions, TableArguments
from rocwise.memory import reserve
from rocwise.plugin import InputError, Notice, checkpoint, wording
from rocwise.tables.cache import Cache, Version
from rocwise.tables.cells import Cells
from rocwise.tables.columns import Column, Form, LabelColumn, NumberColumn
from rocwise.tables.formats import explaining_faults, open_tables
from rocwise.tables.labels import LabelGatherer
from rocwise.tables.locate import locate
from rocwise.tables.numbers import NumberGatherer
from rocwise.tables.table import Layout, Request, Table
from rocwise.workspace import Limits, Workspace

# A column as a call names it, and the form in which it is needed.
Need = tuple[str, Form]

CACHE = Cache()

_BYTES_FOR_A_NAME = 100
_BATCHES_AHEAD = 4


@dataclass(frozen=True)
class Extract:
    """Columns of equal length from one table. They may be shared: never write to them."""

    source: str
    layout: Layout
    columns: Mapping[Request, Column]
    notes: Sequence[str] = ()
    warnings: Sequence[Notice] = ()
    labels_by_position: Mapping[int, Mapping[str, str]] = field(default_factory=dict)

    @property
    def length(self) -> int:
        column = next(iter(self.columns.values()))
        return len(column.codes if isinstance(column, LabelColumn) else column.values)

    def name(self, given: str) -> str:
        """A column's name as the table spells it, fit for display."""
        return wording.shown(self.layout.names[self.layout.find(given)])

    def value_labels(self, name: str) -> Mapping[str, str]:
        """Each code of a labelled column, spelt as a label, and the label that it stands for."""
        return self.labels_by_position.get(self.layout.find(name), {})

    def labels(self, name: str) -> LabelColumn:
        return cast(LabelColumn, self.columns[Request(self.layout.find(name), "labels")])

    def numbers(self, name: str) -> NumberColumn:
        return cast(NumberColumn, self.columns[Request(self.layout.find(name), "numbers")])


def find_source(arguments: TableArguments, workspace: Workspace) -> tuple[Any, str]:
    """A path, a text or a frame, and what to call it."""
    if arguments.csv is not None:
        return arguments.csv, "inline csv"
    if isinstance(arguments.data, str):
        return locate(arguments.data, workspace), wording.shown(arguments.data)
    return arguments.data, "DataFrame"


class _Stored(NamedTuple):
    column: Column
    notes: tuple[str, ...]
    warnings: tuple[Notice, ...]
    value_labels: Mapping[str, str]


def read_extract(
    arguments: TableArguments, workspace: Workspace, needs: Collection[Need]
) -> Extract:
    """The needed columns, from the cache where it has them and from the source where not."""
    source, name = find_source(arguments, workspace)
    options, limits = arguments.read_options, workspace.limits
    wanted = tuple(dict.fromkeys(column for column, _ in needs))
    table = cache(lambda: open_tables(source, wanted, options, limits)[0])
    with explaining_faults(name):
        version = Version.of(source) if isinstance(source, Path) else None
        # Nothing is kept under a key of None, so a frame or a text always misses.
        key = (version, options, limits) if version and version.is_settled() else None
        layout: Layout = CACHE.get((key, wanted)) or table().layout
        requests = [Request(layout.find(column), form) for column, form in needs]
        # Comparing the names themselves for each column would be quadratic in a wide table.
        place = key, replace(layout, names=()), hash(layout.names)
        stored = {request: CACHE.get((place, request)) for request in requests}
        if lacking := [request for request, each in stored.items() if each is None]:
            for request, column in zip(
                lacking, gather(table(), lacking, options, limits), strict=True
            ):
                read = table()
                labels = read.value_labels.get(request.position, {})
                stored[request] = _Stored(column, tuple(read.notes), tuple(read.warnings), labels)
        if version and version != Version.of(source):
            raise InputError("The file changed while it was being read. Call again.")
    if key:
        CACHE.put((key, wanted), layout, _BYTES_FOR_A_NAME * len(layout.names), limits.cache_bytes)
        for request, each in stored.items():
            CACHE.put((place, request), each, each.column.nbytes, limits.cache_bytes)
    columns = {request: each.column for request, each in stored.items()}
    reserve(sum(column.nbytes for column in columns.values()))
    value_labels = {request.position: each.value_labels for request, each in stored.items()}
    first = stored[requests[0]]
    return Extract(name, layout, columns, first.notes, first.warnings, value_labels)


def checked_batches(
    table: Table, requests: Sequence[Request], limits: Limits
) -> Iterator[Sequence[Cells]]:
    rows = 0
    for batch in table.batches(requests):
        checkpoint()
        rows += len(batch[0])
        limits.enforce("rows", rows, "The table's row count")
        yield batch


def gather(
    table: Table, requests: Sequence[Request], options: ReadOptions, limits: Limits
) -> list[Column]:
    gatherers = [
        LabelGatherer()
        if form == "labels"
        else NumberGatherer(options.decimal, table.dots_may_group)
        for _, form in requests
    ]

    def add(batch: Sequence[Cells]) -> None:
        for gatherer, cells in zip(gatherers, batch, strict=True):
            gatherer.add(cells)

    batches = checked_batches(table, requests, limits)
    for batch in islice(batches, 1):
        add(batch)
    # Further batches are converted, in order, while the next ones are read.
    with ThreadPoolExecutor(max_workers=1) as converter:
        waiting: deque[Future[None]] = deque()
        for batch in batches:
            waiting.append(converter.submit(add, batch))
            if len(waiting) > _BATCHES_AHEAD:
                waiting.popleft().result()
        for future in waiting:
            future.result()
    # Each is let go as it is finished, which frees its batches.
    return [gatherers.pop(0).finish() for _ in requests]
