"""Sums up a table's columns from counts of their commonest values. No row leaves the engine."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from rocwise.core.arguments import TableArguments
from rocwise.intake.declared import Declared
from rocwise.intake.missing import Missing
from rocwise.sources.databases.source import ROWS, DatabaseSource, Expression, number, repeats_of
from rocwise.sources.layout import Request
from rocwise.sources.parsing import arrow
from rocwise.tools.describe_data.answer import Profile
from rocwise.tools.describe_data.profiles import Examined, Survey, profile, range_of
from rocwise.tools.describe_data.sampling import MOST_CELLS, examined

MOST_VALUES = 200
_COLUMNS_PER_QUERY = 25


def survey_database(source: DatabaseSource, arguments: TableArguments) -> Survey:
    rows, positions = source.count(source.table), range(len(source.layout.names))
    first, declared = min(rows, MOST_CELLS // len(positions)), Declared(arguments, source.layout)
    found = [
        each
        for start in positions[::_COLUMNS_PER_QUERY]
        for each in _profiles(source, positions[start:][:_COLUMNS_PER_QUERY], first, declared)
    ]
    columns, profiles = [column for column, _ in found], [facts for _, facts in found]
    notes = []
    if first < rows:
        notes.append(
            f"Counts and ranges are those of the first {first:,} rows in the database's own "
            "order, which may be unlike the rest."
        )
    return Survey(
        source.title, rows, first, columns, profiles, notes, source.options, source.layout
    )


def _profiles(
    source: DatabaseSource, positions: range, rows: int, declared: Declared
) -> Iterator[tuple[Examined, Profile]]:
    cells = {f"column_{at}": _cells(source, at) for at in positions}
    head = source.table.select(**cells).limit(rows)
    values = source.database.fetch(_commonest(head))
    commonest = {name: values.filter(pc.equal(values["name"], name)) for name in cells}
    cut_short = [name for name in cells if len(commonest[name]) == MOST_VALUES]
    missing = dict(zip(cells, map(declared.missing, positions), strict=True))
    totals = _totals(source, head, cut_short, missing) if cut_short else {}
    for at, name in zip(positions, cells, strict=True):
        own = commonest[name].sort_by("rank")
        repeated = arrow.from_numpy(np.repeat(np.arange(len(own)), repeats_of(own)))
        texts = own["text"].combine_chunks().take(repeated)
        column = examined(source.layout.names[at], [texts], [texts], source.options)
        facts = profile(column, missing[name], source.options)
        yield column, _completed(facts, totals[name]) if name in totals else facts


def _cells(source: DatabaseSource, position: int) -> Expression:
    is_decimal = source.column(Request(position, "numbers")).type().is_decimal()
    return source.cells(Request(position, "numbers" if is_decimal else "labels"))


def _commonest(head: Expression) -> Expression:
    """For each column, its commonest values as text, with their rows."""
    import ibis

    parts: list[Expression] = []
    for name in head.columns:
        groups = head.group_by(name).aggregate(**{ROWS: head.count()})
        order = [ibis.desc(ROWS), ibis.asc(name, nulls_first=True)]
        top = groups.order_by(order).limit(MOST_VALUES)
        rank = ibis.row_number().over(order_by=order)
        parts.append(
            top.select(ROWS, name=ibis.literal(name), text=top[name].cast("string"), rank=rank)
        )
    return ibis.union(*parts)


class _Totals(NamedTuple):
    missing: int
    distinct: int
    low: Any
    high: Any


def _totals(
    source: DatabaseSource, head: Expression, names: Sequence[str], missing: Mapping[str, Missing]
) -> dict[str, _Totals]:
    figures = {}
    for name in names:
        column, codes = head[name], [*map(number, missing[name].numbers())]
        is_value = column.notnull()
        if codes and column.type().is_numeric():
            is_value &= column.notin(codes)
        found = [each(where=is_value) for each in (column.nunique, column.min, column.max)]
        for field, figure in zip(
            _Totals._fields, [head.count(where=~is_value), *found], strict=True
        ):
            figures[f"{name}_{field}"] = figure
    (row,) = source.database.fetch(head.aggregate(**figures)).to_pylist()
    return {name: _Totals(*(row[f"{name}_{field}"] for field in _Totals._fields)) for name in names}


def _completed(facts: Profile, totals: _Totals) -> Profile:
    """The commonest values tell the kind, but only the engine knows the range and the counts."""
    update: dict[str, Any] = {"distinct": totals.distinct, "low": None, "high": None}
    # The engine knows no spelling of missing but null.
    update["missing"] = max(facts.missing, totals.missing)
    if facts.kind == "number" and isinstance(totals.low, int | float):
        update |= range_of(np.array([totals.low, totals.high], dtype=float))
    elif facts.kind == "date" and isinstance(totals.low, date):
        update |= {"low": f"{totals.low:%F}", "high": f"{totals.high:%F}"}
    return facts.model_copy(update=update)
