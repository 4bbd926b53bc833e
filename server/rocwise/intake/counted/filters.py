"""Turns `filter` into a WHERE clause that means just what it means for a file.

The engine counts the values of the filter's columns, the code that filters files judges them, and
the clause names those that passed. So letter case, padding and missing values need no SQL.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time

import numpy as np
import pyarrow as pa

from rocwise.core.arguments import CohortArguments, Condition
from rocwise.intake.dates import iso_moment
from rocwise.intake.declared import Declared
from rocwise.intake.filters import ORDERINGS, apply_filter, dates_of, form_of
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import Missing, number_in
from rocwise.plugin import InputError
from rocwise.sources.databases.source import (
    DatabaseSource,
    Expression,
    aliases,
    among,
    place_among,
)
from rocwise.sources.layout import Request
from rocwise.sources.parsing import arrow

MOST_LISTED = 10_000


@dataclass(frozen=True)
class Selection:
    clauses: list[Expression] = field(default_factory=list)
    # What the filter removed and left. None without a filter.
    ledger: Ledger | None = None
    # The labels of the outcome before the filter. A call may name one that it removed.
    outcomes: Sequence[str] = ()


def select(source: DatabaseSource, arguments: CohortArguments) -> Selection:
    if not arguments.filter:
        return Selection()
    declared = Declared(arguments, source.layout)
    conditions: dict[Request, list[Condition]] = {}
    for each in arguments.filter:
        conditions.setdefault(source.request(each.column, form_of(each)), []).append(each)
    actual = arguments.column_mapping.actual
    names = aliases([*conditions, source.request(actual, "labels")])
    cells = {names[each]: source.cells(each) for each in names}

    # Numbers and times are counted by their place among the cuts; the least stands for them all.
    places = {
        names[each]: place
        for each in conditions
        if (place := _place(cells[names[each]], conditions[each], declared.missing(each.position)))
        is not None
    }
    rows = source.table.select(**cells, **{f"place_{name}": places[name] for name in places})
    keys = {name: f"place_{name}" if name in places else name for name in cells}
    most = source.most_rows(len(keys))
    least = {name: rows[name].min() for name in places}
    counts = source.counted(rows, [*keys.values()], most, **least)
    if counts is None:
        raise InputError(
            f"{source.too_many([*names], most)} Use `filter` on numbers, dates or columns of "
            'fewer labels, or on one made in `prepare`: {"derive": "keep", "as": "a > 1 AND b < '
            '2"}.'
        )
    if not len(counts):
        return Selection()

    extract = source.parsed(counts, names)
    ledger = Ledger(extract.length, extract.repeats)
    apply_filter(arguments, extract, ledger)
    kept = counts if ledger.kept is None else counts.filter(arrow.from_numpy(ledger.kept))
    clauses: list[Expression] = []
    for request in conditions:
        name = names[request]
        judged = (counts[keys[name]], kept[keys[name]])
        clauses += _clause((cells | places)[name], *judged, source.name(request))
    return Selection(clauses, ledger, extract.labels(actual).texts)


def _place(cells: Expression, conditions: Sequence[Condition], missing: Missing) -> Expression:
    """A key that rows share only if the conditions treat them alike, or None if only the value."""
    kind, values = cells.type(), [value for each in conditions for value in each.value]
    if kind.is_floating() and form_of(conditions[0]) == "numbers":
        cuts = np.array([*map(number_in, values), *missing.numbers()], dtype=float)
        if kind.is_float32():
            with np.errstate(over="ignore"):
                cuts = cuts.astype(np.float32)
        return place_among(cells.cast("float64"), cuts.tolist())
    if kind.is_temporal() and all(
        each.op in ORDERINGS or dates_of(each) or not each.value for each in conditions
    ):
        return place_among(cells.cast("timestamp"), [*_moments([*values, *missing.given])])
    return None


def _moments(texts: Sequence[str]) -> Iterator[datetime]:
    """Each time, and the end of its day, since a bare date stands for all of it."""
    for moment in filter(None, map(iso_moment, texts)):
        yield from (moment, datetime.combine(moment, time.max))


def _clause(key: Expression, seen: pa.Array, passed: pa.Array, name: str) -> Iterator[Expression]:
    """By the values that passed or by the others, whichever are fewer."""
    wanted = set(passed.unique().to_pylist())
    unwanted = set(seen.unique().to_pylist()) - wanted
    if min(len(wanted), len(unwanted)) > MOST_LISTED:
        raise InputError(
            f"`filter` both keeps and removes more than {MOST_LISTED:,} labels of `{name}`, too "
            "many to name in a query. If they are numbers or dates, make a view that types them so."
        )
    if unwanted:
        yield among(key, wanted) if len(wanted) <= len(unwanted) else ~among(key, unwanted)
