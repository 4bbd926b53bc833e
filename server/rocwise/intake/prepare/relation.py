"""A table on its way through the steps. Each step asks the one before for just what it needs."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import narwhals as nw
import pyarrow as pa

from rocwise.core.arguments import TableArguments
from rocwise.core.workspace import Limits
from rocwise.intake.declared import Declared
from rocwise.intake.missing import Missing
from rocwise.plugin import InputError, Notice, checkpoint, wording
from rocwise.plugin.cohort import PreparedStep
from rocwise.sources.layout import Layout

# A Narwhals frame: eager on Arrow, or lazy on Ibis.
Frame = Any

# As "numbers", a column that holds a word is text. As "keys", it is as the table stores it.
Form = Literal["numbers", "labels", "keys"]

_BLAMED = re.compile(r"Step \d+ of `prepare`")


class Field(NamedTuple):
    position: int
    form: Form

    @property
    def alias(self) -> str:
        """Its name in a frame. No name of the caller's goes to an engine."""
        return f"{self.form}_{self.position}"

    @property
    def column(self) -> nw.Expr:
        return nw.col(self.alias)


class Shaped(NamedTuple):
    frame: Frame
    rows: int
    value_labels: Mapping[int, Mapping[str, str]]


@dataclass
class Call:
    """What all the steps of one call share."""

    arguments: TableArguments
    limits: Limits
    # Runs a query of Ibis. None for a table in memory.
    query: Callable[[Any], pa.Table] | None
    notes: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    account: dict[int, PreparedStep] = field(default_factory=dict)

    def note(self, notes: Iterable[str]) -> None:
        self.notes += [each for each in notes if each not in self.notes]

    def fetch(self, frame: Frame) -> pa.Table:
        checkpoint()
        return self.query(frame.to_native()) if self.query else frame.to_native()

    def figures(self, frame: Frame, *aggregates: nw.Expr) -> list[Any]:
        named = {f"figure_{at}": each for at, each in enumerate(aggregates)}
        return [column[0].as_py() for column in self.fetch(frame.select(**named)).columns]

    def count(self, frame: Frame, condition: nw.Expr | None = None) -> int:
        if condition is not None:
            frame = frame.select(counted=condition).filter("counted")
        return int(self.figures(frame, nw.len())[0]) if self.query else len(frame)

    def distinct(self, frame: Frame, keys: Sequence[str]) -> int:
        return self.count(frame.group_by(keys).agg(nw.len()))

    @property
    def declared_columns(self) -> frozenset[str]:
        """Those that `missing_values` or `keep_values` name."""
        given = self.arguments.missing_values, self.arguments.keep_values
        return frozenset(name for each in given if isinstance(each, dict) for name in each)

    def missing(self, layout: Layout, position: int) -> Missing:
        """What the call says of a column. The names that it gives may belong to other steps."""
        table = TableArguments.model_construct(
            missing_values=self.arguments.missing_values, keep_values=self.arguments.keep_values
        )
        return Declared(table, replace(layout, former_names=self.declared_columns)).missing(
            position
        )


class Relation(ABC):
    call: Call
    layout: Layout
    is_in_order: bool = True

    @abstractmethod
    def select(self, fields: Collection[Field]) -> Shaped:
        """A frame with at least these, each under its alias."""

    def name(self, position: int) -> str:
        return wording.shown(self.layout.names[position])


class VariesError(InputError):
    """Some columns have no one value for a key, though the table's others can be had."""

    def __init__(self, columns: Collection[str], message: str) -> None:
        super().__init__(message)
        self.columns = columns


@contextmanager
def blaming(number: int, kind: str) -> Iterator[None]:
    """The innermost step names itself, since the others only passed the request on."""
    try:
        yield
    except InputError as error:
        if not _BLAMED.match(str(error)):
            error.args = (f"Step {number} of `prepare` (`{kind}`): {error}",)
        raise


class Stage(Relation):
    """The table after one step."""

    def __init__(self, number: int, step: Any, parent: Relation) -> None:
        self.call, self.number, self.step, self.parent = parent.call, number, step, parent
        self._kind = type(step).__name__.lower()
        self.is_in_order = False
        with blaming(number, self._kind):
            self.layout = self.plan()
            self.call.limits.enforce("columns", len(self.layout.names), "The result's column count")

    @abstractmethod
    def plan(self) -> Layout:
        """Check the step against the table before it, and name the columns after it."""

    @abstractmethod
    def run(self, fields: Collection[Field]) -> Shaped: ...

    def select(self, fields: Collection[Field]) -> Shaped:
        with blaming(self.number, self._kind):
            return self.run(fields)

    def layout_with(
        self, kept: Sequence[int], new: Sequence[str], are_computed: bool = False
    ) -> Layout:
        """These columns of the table before, and then new ones."""
        before = self.parent.layout
        old = Layout(tuple(before.names[at] for at in kept))
        if taken := next(filter(old.has, new), None):
            raise InputError(
                f"The table already has a column `{wording.shown(taken)}`. Choose another name."
            )
        computed = {at for at, was in enumerate(kept) if was in before.computed}
        computed |= set(range(len(kept), len(kept) + len(new)) if are_computed else ())
        return Layout((*old.names, *new), computed=frozenset(computed))

    def record(
        self, before: int, after: int, words: str, names: Sequence[str], dropped: int = 0
    ) -> None:
        self.call.account[self.number] = PreparedStep(
            rows_before=before, rows_after=after, rows_dropped=dropped, words=words, names=(*names,)
        )


def moved(fields: Collection[Field], kept: Sequence[int]) -> dict[Field, Field]:
    """For each field that a step only passes on, what it was before."""
    return {
        each: each._replace(position=kept[each.position])
        for each in fields
        if each.position < len(kept)
    }


def moved_labels(shaped: Shaped, kept: Sequence[int]) -> dict[int, Mapping[str, str]]:
    return {
        at: shaped.value_labels[was] for at, was in enumerate(kept) if was in shaped.value_labels
    }


def number(value: float) -> nw.Expr:
    """A float to its last bit. A bare literal is a decimal to most engines."""
    return nw.lit(repr(float(value))).cast(nw.Float64)


def only_if(condition: nw.Expr, value: nw.Expr) -> nw.Expr:
    return nw.when(condition).then(value)
