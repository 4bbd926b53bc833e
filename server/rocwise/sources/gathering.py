"""Reads a table's batches into whole columns."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from rocwise.core.read_options import ReadOptions
from rocwise.core.workspace import Limits
from rocwise.plugin import checkpoint
from rocwise.sources.layout import Request
from rocwise.sources.parsing.cells import Cells
from rocwise.sources.parsing.columns import Column
from rocwise.sources.parsing.labels import LabelGatherer
from rocwise.sources.parsing.numbers import NumberGatherer
from rocwise.sources.table import Table

_BATCHES_AHEAD = 4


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
    table: Table,
    requests: Sequence[Request],
    options: ReadOptions,
    limits: Limits,
    first_rows: int | None = None,
) -> list[Column]:
    """With `first_rows`, no more than those, and only as far as the first batch holds them."""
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
        add([cells[:first_rows] for cells in batch] if first_rows else batch)
    if first_rows:
        return [gatherer.finish() for gatherer in gatherers]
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
