"""The one protocol behind which files, text, frames and databases give their columns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from rocwise.plugin import Notice, wording
from rocwise.sources.layout import Layout, Request
from rocwise.sources.parsing.columns import Column, Floats, Form, LabelColumn, NumberColumn

# A column as a call names it, and the form in which it is needed.
Need = tuple[str, Form]
# A glimpse of a table is of so many of its first rows, at most.
GLIMPSED_ROWS = 20_000


class Matrix(NamedTuple):
    """Many columns of numbers, a row for each. They are the caller's to write to."""

    positions: Sequence[int]
    values: Floats
    # False for a column that holds more than plain numbers, and is among the Extract's instead.
    is_plain: NDArray[np.bool_]


@dataclass(frozen=True)
class Extract:
    """Columns of equal length from one table. They may be shared: never write to them."""

    source: str
    layout: Layout
    columns: Mapping[Request, Column]
    notes: Sequence[str] = ()
    warnings: Sequence[Notice] = ()
    labels_by_position: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    # How many of the table's rows each row stands for, if the source has merged like rows.
    repeats: NDArray[np.int64] | None = None
    # Whether row i is the i-th of a table that the caller can open.
    is_in_order: bool = True
    matrix: Matrix | None = None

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


class Source(Protocol):
    def extract(self, needs: Collection[Need]) -> Extract:
        """These columns, or an InputError that names one which the table lacks."""
        ...
