"""Cards: what a result shows beside its narrative. A renderer needs only their `kind`."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from types import FunctionType
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from rocwise.plugin import wording
from rocwise.plugin.results import Capped, Detail, Model
from rocwise.plugin.tables import Columns

TABLE_ROWS = Capped(30)


class BaseCard(Model):
    id: str
    title: str
    interpretation: str

    def __getstate__(self) -> dict[Any, Any]:
        """A lambda cannot be pickled, so what it makes is pickled in its place."""
        state = super().__getstate__()
        made = {
            name: partial(copy, value())
            for name, value in state["__dict__"].items()
            if isinstance(value, FunctionType)
        }
        return state | {"__dict__": state["__dict__"] | made}


class TextCard(BaseCard):
    kind: Literal["text"] = "text"
    # A key card also goes into the text block, as it stands.
    key: Detail[bool] = False


class Metric(Model):
    label: str
    value: str


class MetricsCard(BaseCard):
    kind: Literal["metrics"] = "metrics"
    metrics: list[Metric]
    key: Detail[bool] = False


class BaseTable(BaseCard):
    columns: list[str]
    rows: Annotated[list[list[str]], TABLE_ROWS]
    # The position of the row to stress.
    highlight: int | None = None
    key: Detail[bool] = False
    # The unrounded, unthinned table by column, made only when someone asks for its numbers.
    export: Detail[Callable[[], Columns] | None] = None
    # Filled in from `rows`, of which JSON may hold only the first.
    total_rows: int = Field(default_factory=lambda fields: len(fields.get("rows", ())))

    def in_full(self) -> Columns:
        """Its export, or with none its cells as they are shown."""
        if self.export:
            return self.export()
        return {name: [row[at] for row in self.rows] for at, name in enumerate(self.columns)}


class TableCard(BaseTable):
    kind: Literal["table"] = "table"

    @classmethod
    def of_columns(cls, cells: Mapping[str, Sequence[str]], **fields: Any) -> Self:
        """Build from the cells under each heading."""
        rows = [list(row) for row in zip(*cells.values(), strict=True)]
        return cls(columns=list(cells), rows=rows, **fields)


class CutoffSteps(Model):
    """The cutoffs that a reader can move through, strictest first, with their exact counts."""

    rules: list[str]
    tp: list[int]
    fp: list[int]
    n_positive: int
    n_negative: int
    start: int
    # The prevalence for predictive values, where it is not the sample's.
    prevalence: float | None = None
    # Where cases are weighted: the true and false positives on which the rates rest, the last
    # entry of each being its class's total.
    weighted: tuple[list[float], list[float]] | None = None


class CutoffCard(BaseTable):
    """A table about a cutoff, with a confusion matrix that follows a slider."""

    kind: Literal["cutoff"] = "cutoff"
    steps: Detail[CutoffSteps]


class ChartCard(BaseCard):
    """The first chart of a Report is the one that travels as a PNG."""

    kind: Literal["chart"] = "chart"
    # Makes the Vega-Lite spec, so that a call that shows no chart does not pay for one.
    spec: Detail[Callable[[], dict[str, Any]]]
    # Parts of it that a paper may want alone, by name. Each is saved as a file of its own too.
    panels: Detail[Mapping[str, Callable[[], dict[str, Any]]]] = Field(default_factory=dict)
    # The points that it draws, by column.
    export: Detail[Callable[[], Columns] | None] = None

    @cached_property
    def vega_lite(self) -> dict[str, Any]:
        """The spec, made once however many places show it."""
        return self.spec()


class MethodCard(BaseCard):
    """`interpretation` is a methods paragraph fit for a paper. The host fills in the software."""

    kind: Literal["method"] = "method"
    id: str = "method"
    title: str = "Method"
    assumptions: list[str] = Field(default_factory=list)
    limits: list[str] = Field(default_factory=list)
    citations: list[str] = Field(default_factory=list)
    version: str = ""
    libraries: dict[str, str] = Field(
        default_factory=dict, description="The versions on which resampled figures depend."
    )
    command: str = ""
    # Even where it is too long to travel in `command`.
    whole_command: Detail[str] = ""

    @property
    def software(self) -> str:
        versions = {"rocwise": self.version} | self.libraries
        return wording.listing(f"{name} {version}" for name, version in versions.items())


Card = TextCard | MetricsCard | TableCard | CutoffCard | ChartCard | MethodCard
