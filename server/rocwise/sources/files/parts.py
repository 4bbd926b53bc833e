"""A folder or a glob of files with the same columns, read as one table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote

import pyarrow as pa

from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key
from rocwise.sources.layout import Layout, Request
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.cells import Cells
from rocwise.sources.table import Table

# What Hive and Spark call the folder of rows that have no value.
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class Part(NamedTuple):
    path: Path
    # Its path under the folder that the call named.
    relative: Path

    @property
    def partition(self) -> dict[str, str]:
        """From its folders named key=value."""
        pairs = (folder.partition("=") for folder in self.relative.parent.parts)
        return {
            unquote(key): "" if value == _NO_VALUE else unquote(value)
            for key, equals, value in pairs
            if key and equals
        }


Parts = tuple[Part, ...]


@dataclass(kw_only=True)
class PartsTable(Table):
    parts: Parts
    first: Table
    # Files are opened one at a time, as their turn comes.
    open_file: Callable[[Part], Table]

    @classmethod
    def open(cls, parts: Parts, open_file: Callable[[Part], Table]) -> Self:
        first = open_file(parts[0])
        return cls(
            layout=replace(first.layout, names=_names(first, parts[0])),
            notes=[f"{wording.count(len(parts), 'file')} made one table."],
            value_labels=first.value_labels,
            dots_may_group=first.dots_may_group,
            parts=parts,
            first=first,
            open_file=open_file,
        )

    def batches(self, requests: Sequence[Request]) -> Iterator[list[Cells]]:
        for part in self.parts:
            table = self.first if part is self.parts[0] else self.open_file(part)
            layout, own = Layout(_names(table, part)), len(table.layout.names)
            self._refuse_other_columns(layout, part)
            is_alike = layout.names == self.layout.names
            moved = [
                Request(at if is_alike else layout.find(self.layout.names[at]), form)
                for at, form in requests
            ]
            stored = [each for each in moved if each.position < own] or [Request(0, "labels")]
            for batch in table.batches(stored):
                cells = dict(zip(stored, batch, strict=True))
                yield [
                    cells[each]
                    if each in cells
                    else _repeated(part.partition[layout.names[each.position]], len(batch[0]))
                    for each in moved
                ]
            name = wording.quoted(str(part.relative))
            self.notes += [note for note in table.notes if note not in self.notes]
            told = {notice.code for notice in self.warnings}
            self.warnings += [
                notice.model_copy(update={"message": f"In {name}: {notice.message}"})
                for notice in table.warnings
                if notice.code not in told
            ]

    def _refuse_other_columns(self, layout: Layout, part: Part) -> None:
        if sorted(map(label_key, layout.names)) != sorted(map(label_key, self.layout.names)):
            odd = [name for name in layout.names if not self.layout.has(name)]
            odd += [name for name in self.layout.names if not layout.has(name)]
            files = wording.listing(
                wording.quoted(str(each.relative)) for each in (self.parts[0], part)
            )
            raise InputError(
                f"The files {files} differ in their columns: "
                f"{wording.listing((f'`{wording.shown(name)}`' for name in odd), most=6)}. Give "
                "`data` a glob that fits only files of one kind, such as `folder/day-*.csv`."
            )


def _names(table: Table, part: Part) -> tuple[str, ...]:
    return (*table.layout.names, *(key for key in part.partition if not table.layout.has(key)))


def _repeated(text: str, rows: int) -> Cells:
    return pa.repeat(arrow.from_texts([text])[0], rows)
