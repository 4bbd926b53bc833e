"""A table in a database, and the queries that count its rows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rocwise.core.arguments import TableArguments
from rocwise.core.read_options import ReadOptions
from rocwise.core.workspace import Limits, Workspace
from rocwise.plugin import InputError, wording
from rocwise.sources.databases import Address
from rocwise.sources.databases.database import Database
from rocwise.sources.files.formats import refuse_ignored
from rocwise.sources.frames import FrameTable
from rocwise.sources.gathering import gather
from rocwise.sources.layout import Layout, Request
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.columns import Form
from rocwise.sources.source import GLIMPSED_ROWS, Extract, Need

# An Ibis table or column. Ibis publishes no types.
Expression: TypeAlias = Any

# The column of a result that says how many of the table's rows each row stands for.
ROWS = "n_rows"
# With more columns than this, proportionally fewer rows may come back.
USUAL_COLUMNS = 5
# How many times the row limit the first look at a table takes in.
_GLANCE = 2


class TooManyRowsError(InputError):
    """The columns asked for have more combinations than may be brought from the database."""


@dataclass(frozen=True)
class DatabaseSource:
    database: Database
    title: str
    table: Expression
    layout: Layout
    options: ReadOptions
    limits: Limits
    # Where the table's columns are not called as the layout has them.
    stored_as: Mapping[Request, str] = field(default_factory=dict)

    def extract(self, needs: Collection[Need]) -> Extract:
        """A row for each combination of these columns, with its `repeats`."""
        names = aliases([self.request(*need) for need in needs])
        rows, keys, most = self.select(names), [*names.values()], self.most_rows(len(names))
        # The first rows mostly tell, which spares the engine grouping a billion distinct ones.
        could_fit = self.distinct(rows.limit(_GLANCE * most), keys, most + 1) <= most
        if not could_fit or (counts := self.counted(rows, keys, most)) is None:
            raise TooManyRowsError(self.too_many([*names], most))
        return self.parsed(counts, names)

    def glimpse(self, needs: Collection[Need], beside: Collection[Need]) -> Extract:
        """Of some rows, whichever the engine finds first."""
        return replace(self, table=self.table.limit(GLIMPSED_ROWS)).extract(needs)

    def beside(self, table: str, title: str) -> Self:
        """Another table of the same connection."""
        found = self.database.table(table)
        self.limits.enforce("columns", len(found.columns), "The table's column count")
        return replace(self, title=title, table=found, layout=Layout(tuple(found.columns)))

    def where(self, clauses: Sequence[Expression]) -> Self:
        return replace(self, table=self.table.filter(clauses)) if clauses else self

    def select(self, names: Mapping[Request, str]) -> Expression:
        return self.table.select(**{name: self.cells(each) for each, name in names.items()})

    def request(self, name: str, form: Form) -> Request:
        return Request(self.layout.find(name), form)

    def name(self, request: Request) -> str:
        return wording.shown(self.layout.names[request.position])

    def column(self, request: Request) -> Expression:
        return self.table[self.stored_as.get(request, self.layout.names[request.position])]

    def cells(self, request: Request) -> Expression:
        """A column in a type that reaches the client unchanged, with null for NaN."""
        column = self.column(request)
        kind = column.type()
        if kind.is_integer():
            return column.cast("float64") if request.form == "numbers" else column
        if kind.is_decimal() and request.form == "numbers":
            # Widened, since PostgreSQL's money passes for a decimal but is spelt $1.00.
            plain = column.cast(kind.copy(precision=kind.precision and max(kind.precision, 38)))
            column = _from_text(plain.cast("string"))
        if column.type().is_floating():
            return column.isnan().ifelse(None, column)
        if kind.is_date() or kind.is_timestamp():
            return _within_calendar(column)
        return column if kind.is_boolean() else column.cast("string")

    def most_rows(self, columns: int) -> int:
        return self.limits.database_rows * USUAL_COLUMNS // max(columns, USUAL_COLUMNS)

    def count(self, rows: Expression) -> int:
        return int(repeats_of(self.database.fetch(rows.aggregate(**{ROWS: rows.count()})))[0])

    def distinct(self, rows: Expression, keys: Sequence[str], most: int) -> int:
        """How many combinations of these columns there are, counting no further than `most`."""
        return self.count(rows.select(*keys).distinct().limit(most))

    def counted(
        self, rows: Expression, keys: Sequence[str], most: int, **aggregates: Expression
    ) -> pa.Table | None:
        """A row for each combination of these columns, or None if there are more than `most`."""
        groups = rows.group_by(*keys).aggregate(**aggregates, **{ROWS: rows.count()})
        found = self.database.fetch(groups.limit(most + 1))
        # An engine returns groups in any order, and resamples must not depend on it.
        return found.sort_by([(key, "ascending") for key in keys]) if len(found) <= most else None

    def parsed(self, counts: pa.Table, names: Mapping[Request, str]) -> Extract:
        """Columns of a result, read as a file's would be."""
        places = [Request(counts.column_names.index(names[each]), each.form) for each in names]
        columns = gather(FrameTable.open(counts), places, self.options, self.limits)
        by_request = dict(zip(names, columns, strict=True))
        return Extract(self.title, self.layout, by_request, repeats=repeats_of(counts))

    def too_many(self, requests: Sequence[Request], most: int) -> str:
        names = wording.listing(dict.fromkeys(f"`{self.name(each)}`" for each in requests))
        return (
            f"The values of {names} have more than {most:,} combinations, too many to bring "
            f"from the database (the environment variable {Limits.variable('database_rows')} "
            "sets the limit)."
        )


@contextmanager
def open_database(
    address: Address, arguments: TableArguments, workspace: Workspace
) -> Iterator[DatabaseSource]:
    options, limits = arguments.read_options, workspace.limits
    refuse_ignored(options, "a database", "sheet", "encoding", "header_row")
    with closing(Database(address.connection, workspace)) as database:
        connected = DatabaseSource(database, "", None, Layout(()), options, limits)
        yield connected.beside(address.table, wording.shown(arguments.data))


def aliases(requests: Sequence[Request]) -> dict[Request, str]:
    """Names for a query's columns, so that the table's own can clash with nothing."""
    return {each: f"{each.form}_{each.position}" for each in requests}


def array_of(counts: pa.Table, name: str, null: float = 0) -> NDArray[Any]:
    return arrow.to_numpy(counts[name].combine_chunks(), null)


def repeats_of(counts: pa.Table) -> NDArray[np.int64]:
    return array_of(counts, ROWS)


def number(value: float) -> Expression:
    """A float to its last bit. A bare literal is a decimal to most engines."""
    import ibis

    return _from_text(ibis.literal(repr(value).replace("inf", "Infinity")))


def _within_calendar(moments: Expression) -> Expression:
    """An infinite date becomes the first or last that the client can hold."""
    import ibis

    kind = moments.type()
    if kind.is_timestamp() and (kind.scale or 0) > 6:  # nanoseconds end in the year 2262
        return moments
    first, last = (ibis.literal(day).cast(kind) for day in ("0001-01-02", "9999-12-31"))
    return ibis.cases((moments < first, first), (moments > last, last), else_=moments)


def _from_text(text: Expression) -> Expression:
    """Engines round correctly when they parse text, and not always when they convert a decimal."""
    return text.cast("float64")


def place_among(values: Expression, cuts: Sequence[Any]) -> Expression:
    """Rises with the value. Each cut has a place to itself, as has each gap, and null."""
    import ibis

    edges = [number(cut) if isinstance(cut, float) else cut for cut in sorted(set(cuts))]
    places = [(values == edge).ifelse(2 * at + 1, 2 * at) for at, edge in enumerate(edges)]
    place = by_stretch(values, edges, [*places, ibis.literal(2 * len(edges))])
    return values.isnull().ifelse(-1, place)


def by_stretch(
    values: Expression, ends: Sequence[Any], results: Sequence[Expression]
) -> Expression:
    """The result for the first of some rising ends that the value does not pass, or else the last.

    By halves, since an engine tries the branches of a CASE one after another for every row.
    """
    if not ends:
        return results[0]
    middle = len(ends) // 2
    return (values <= ends[middle]).ifelse(
        by_stretch(values, ends[:middle], results[: middle + 1]),
        by_stretch(values, ends[middle + 1 :], results[middle + 1 :]),
    )


def among(key: Expression, values: Collection[Any]) -> Expression:
    """True or false, never null."""
    if not (present := sorted({*values} - {None})):
        return key.isnull()
    if key.type().is_floating():
        key, present = key.cast("float64"), [*map(number, present)]
    return key.isin(present) | key.isnull() if None in values else key.isin(present) & key.notnull()
