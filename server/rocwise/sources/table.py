"""What the reader of each format provides: the names of its columns, and cells in batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rocwise.plugin import Notice
from rocwise.sources.layout import Layout, Request
from rocwise.sources.parsing.cells import Cells

# Small enough for a cancelled call to stop soon, large enough for Python's share not to matter.
BATCH_CELLS = 200_000


@dataclass(kw_only=True)
class Table(ABC):
    layout: Layout
    # Sentences on how the source was understood. Reading may add to them.
    notes: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    # For a column's position: each code, spelt as a label, and the label that the file gives it.
    value_labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    dots_may_group: bool = False

    @abstractmethod
    def batches(self, requests: Sequence[Request]) -> Iterator[Sequence[Cells]]:
        """The same rows, in the same order, whichever columns are asked for."""
