"""Sums up a table's columns from counts of their commonest values. No row leaves the engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from rocwise.calls.arguments import TableArguments
from rocwise.databases import Address
from rocwise.databases.source import ROWS, Expression, Source, number, open_source, repeats_of
from rocwise.describe.answer import Profile
from rocwise.describe.profiles import Examined, Survey, profile, range_of
from rocwise.describe.sampling import MOST_CELLS, examined
from rocwise.intake.missing import Missing
from rocwise.tables import arrow
from rocwise.tables.table import Request
from rocwise.workspace import Workspace

MOST_VALUES = 200
_COLUMNS_PER_QUERY = 25


def survey_database(address: Address, arguments: TableArguments, workspace: Workspace) -> Survey:
    with open_source(address, arguments, workspace) as source:
        rows = source.count(source.table)
        first = min(rows, MOST_CELLS // len(source.layout.names))
        columns, profiles = _profiles(source, first, Missing(arguments.missing_values))
    notes = []
    if first < rows:
        notes.append(
            f"Counts and ranges are those of the first {first:,} rows in the database's own "
            "order, which may be unlike the rest."
        )
    return Survey(source.title, rows, first, columns, profiles, notes, arguments.read_options)


def _profiles(source: Source, rows: int, missing: Missing) -> tuple[list[Examined], list[Profile]]:
    width = len(source.layout.names)
    columns, profiles = [], []
    for start in range(0, width, _COLUMNS_PER_QUERY):
        positions = range(start, min(start + _COLUMNS_PER_QUERY, width))
        cells = {f"column_{at}": _cells(source, at) for at in positions}
        head = source.table.select(**cells).limit(rows)
        values = source.database.fetch(_commonest(head))
        for at, name in zip(positions, cells, strict=True):
            own = values.filter(pc.equal(values["name"], name)).sort_by("rank")
            repeated = arrow.from_numpy(np.repeat(np.arange(len(own)), repeats_of(own)))
            texts = own["text"].combine_chunks().take(repeated)
            columns.append(examined(source.layout.names[at], [texts], [texts], source.options))
            profiles.append(profile(columns[-1], missing))
            if len(own) == MOST_VALUES:
                profiles[-1] = _completed(profiles[-1], source, head, name, missing)
    return columns, profiles


def _cells(source: Source, position: int) -> Expression:
    is_decimal = source.table[source.layout.names[position]].type().is_decimal()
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


def _completed(
    facts: Profile, source: Source, head: Expression, name: str, missing: Missing
) -> Profile:
    """The kind stands, but only the engine knows the range and the count of all the values."""
    column = head[name]
    kind = column.type()
    is_value = column.notnull()
    if kind.is_numeric() and (codes := missing.numbers()):
        is_value &= column.notin([*map(number, codes)])
    figures = {end: getattr(column, end)(where=is_value) for end in ("min", "max", "nunique")}
    query = head.aggregate(**figures, gaps=head.count(where=~is_value))
    (found,) = source.database.fetch(query).to_pylist()
    update: dict[str, Any] = {"distinct": found["nunique"], "low": None, "high": None}
    update["missing"] = max(facts.missing, found["gaps"])
    ends: Sequence[Any] = found["min"], found["max"]
    if facts.kind == "number" and kind.is_numeric():
        update |= range_of(np.array(ends, dtype=float))
    elif facts.kind == "date" and kind.is_temporal():
        update["low"], update["high"] = (end.isoformat()[:10] for end in ends)
    return facts.model_copy(update=update)
