"""The source for a file, a text or a frame, whose rows are read in this process."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from rocwise.core.arguments import TableArguments
from rocwise.core.memory import reserve
from rocwise.core.read_options import ReadOptions
from rocwise.core.workspace import Limits, Workspace
from rocwise.plugin import InputError, Notice, wording
from rocwise.sources.files.cache import Cache, Version
from rocwise.sources.files.formats import explaining_faults, open_tables
from rocwise.sources.files.locate import locate
from rocwise.sources.gathering import gather
from rocwise.sources.layout import Layout, Request
from rocwise.sources.matrix import plain_numbers
from rocwise.sources.parsing.columns import Column
from rocwise.sources.source import GLIMPSED_ROWS, Extract, Matrix, Need
from rocwise.sources.table import Table

CACHE = Cache()

_BYTES_FOR_A_NAME = 100


class _Stored(NamedTuple):
    column: Column
    notes: tuple[str, ...]
    warnings: tuple[Notice, ...]
    value_labels: Mapping[str, str]


@dataclass(frozen=True)
class LocalSource:
    # A path, the parts of a folder or a glob, a text or a frame.
    content: Any
    title: str
    options: ReadOptions
    limits: Limits
    # By the columns for which each was chosen. To open a workbook is to read it.
    _opened: dict[tuple[str, ...], Table] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def find(cls, arguments: TableArguments, workspace: Workspace) -> Self:
        content: Any = arguments.data
        title = "DataFrame"
        if arguments.csv is not None:
            content, title = arguments.csv, "inline csv"
        elif isinstance(arguments.data, str):
            content, title = locate(arguments.data, workspace), wording.shown(arguments.data)
        return cls(content, title, arguments.read_options, workspace.limits)

    def extract(self, needs: Collection[Need]) -> Extract:
        return self._extract(needs, _names(needs), None)

    def glimpse(self, needs: Collection[Need], beside: Collection[Need]) -> Extract:
        """The first rows of more columns, from the table that has those `beside` them."""
        return self._extract(needs, _names(beside), GLIMPSED_ROWS)

    def with_matrix(
        self, needs: Collection[Need], choose: Callable[[Layout], list[int]]
    ) -> Extract:
        """With the columns that are chosen from the header, as numbers."""
        wanted = _names(needs)
        with explaining_faults(self.title):
            versions, table = self._versions(), self._table(wanted)
            positions = choose(table.layout)
            if table.dots_may_group or self.options.decimal == ",":
                plain = np.empty((len(positions), 0)), np.zeros(len(positions), dtype=bool)
            else:
                plain = plain_numbers(table, positions, self.limits)
        # A labelled code may stand for a gap.
        plain[1][[at in table.value_labels for at in positions]] = False
        others = (table.layout.names[at] for at in compress(positions, ~plain[1]))
        extract = self._extract([*needs, *((name, "numbers") for name in others)], wanted, None)
        self._refuse_change(versions)
        return replace(extract, matrix=Matrix(positions, *plain))

    def _table(self, wanted: tuple[str, ...]) -> Table:
        if wanted not in self._opened:
            self._opened[wanted] = open_tables(self.content, wanted, self.options, self.limits)[0]
        return self._opened[wanted]

    def _refuse_change(self, versions: tuple[Version, ...]) -> None:
        if versions != self._versions():
            raise InputError("The file changed while it was being read. Call again.")

    def _extract(
        self, needs: Collection[Need], wanted: tuple[str, ...], first_rows: int | None
    ) -> Extract:
        """From the cache where it has them, and from the table where not."""
        content, options, limits = self.content, self.options, self.limits

        table = partial(self._table, wanted)
        with explaining_faults(self.title):
            versions = self._versions()
            is_settled = versions and all(each.is_settled() for each in versions)
            # Nothing is kept under a key of None, so a frame or a text always misses.
            key = (content, versions, options, limits) if is_settled else None
            layout: Layout = CACHE.get((key, wanted)) or table().layout
            requests = [Request(layout.find(column), form) for column, form in needs]
            # Comparing the names themselves for each column would be quadratic in a wide table.
            place = key, replace(layout, names=()), hash(layout.names), first_rows and (*requests,)
            stored = {request: CACHE.get((place, request)) for request in requests}
            if first_rows and not all(stored.values()):  # a batch's length follows its columns
                stored = dict.fromkeys(stored)
            if lacking := [request for request, each in stored.items() if each is None]:
                for request, column in zip(
                    lacking, gather(table(), lacking, options, limits, first_rows), strict=True
                ):
                    read = table()
                    labels = read.value_labels.get(request.position, {})
                    stored[request] = _Stored(
                        column, tuple(read.notes), tuple(read.warnings), labels
                    )
            self._refuse_change(versions)
        if key:
            CACHE.put(
                (key, wanted), layout, _BYTES_FOR_A_NAME * len(layout.names), limits.cache_bytes
            )
            for request, each in stored.items():
                CACHE.put((place, request), each, each.column.nbytes, limits.cache_bytes)
        columns = {request: each.column for request, each in stored.items()}
        reserve(sum(column.nbytes for column in columns.values()))
        value_labels = {request.position: each.value_labels for request, each in stored.items()}
        first = stored[requests[0]]
        return Extract(
            self.title,
            layout,
            columns,
            first.notes,
            first.warnings,
            value_labels,
            is_in_order=len(versions) < 2,
        )

    def tables(self) -> Sequence[Table]:
        with explaining_faults(self.title):
            return open_tables(self.content, (), self.options, self.limits)

    def _versions(self) -> tuple[Version, ...]:
        if isinstance(self.content, tuple):
            return tuple(Version.of(part.path) for part in self.content)
        return (Version.of(self.content),) if isinstance(self.content, Path) else ()


def _names(needs: Collection[Need]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for column, _ in needs))
