"""Describes one table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

import numpy as np
import pyarrow as pa

from rocwise.calls import markdown
from rocwise.calls.arguments import ReadOptions, TableArguments
from rocwise.describe.answer import Description, Profile, Sheet
from rocwise.describe.profiles import Examined, profile
from rocwise.describe.suggestions import advice, likely_outcomes, likely_scores
from rocwise.intake.missing import Missing
from rocwise.plugin import checkpoint, wording
from rocwise.plugin.labels import label_key
from rocwise.tables import arrow
from rocwise.tables.cells import Cells
from rocwise.tables.columns import LabelColumn
from rocwise.tables.formats import explaining_faults, open_tables
from rocwise.tables.header import looks_numeric
from rocwise.tables.labels import LabelGatherer
from rocwise.tables.numbers import NumberGatherer
from rocwise.tables.reading import checked_batches, find_source
from rocwise.tables.table import Request, Table
from rocwise.workspace import Limits, Workspace

# A larger table is described from a sample of its rows.
MOST_CELLS = 4_000_000
MOST_SUGGESTED = 10
MOST_SHEETS = 30


def describe_table(
    arguments: TableArguments, name: str | None, workspace: Workspace
) -> Description:
    source, title = find_source(arguments, workspace)
    options, limits = arguments.read_options, workspace.limits
    with explaining_faults(title):
        tables = open_tables(source, (), options, limits)
        sizes = [
            sum(len(batch[0]) for batch in checked_batches(each, [Request(0, "labels")], limits))
            for each in tables
        ]
        table, rows = max(zip(tables, sizes, strict=True), key=partial(_merit, name))
        columns, examined = _examine(table, rows, options, limits)
    missing = Missing(arguments.missing_values)
    profiles = [profile(column, missing) for column in columns]
    if len(tables) > 1:
        options = options.model_copy(update={"sheet": table.layout.sheet})
    if options.header_row is None and table.layout.header_row == 1 and _lacks_header(profiles):
        options = options.model_copy(update={"header_row": 0})
        return describe_table(
            arguments.model_copy(update={"read_options": options}), name, workspace
        )

    # A name that stands twice cannot be mapped.
    uses = Counter(each.name for each in profiles)
    outcomes = likely_outcomes([each for each in profiles if uses[each.name] == 1])
    outcome = outcomes[0] if outcomes else None
    listed = [
        each for each, column in zip(profiles, columns, strict=True) if _is_named(column.name, name)
    ]
    scores = likely_scores([each for each in listed if uses[each.name] == 1], outcome)
    if len(listed) > 50:  # the list may be cut, so what matters comes first
        first = {id(each) for each in [*outcomes[:MOST_SUGGESTED], *scores[:MOST_SUGGESTED]]}
        listed.sort(key=lambda each: id(each) not in first)

    sentences = [
        f"{title} has {wording.count(rows, 'row')} and {wording.count(len(profiles), 'column')}."
    ]
    if name:
        sentences.append(f"Columns with {wording.quoted(name)} in the name: {len(listed):,}.")
    sentences += table.notes
    if examined < rows:
        sentences.append(f"Counts and ranges are those of {examined:,} rows drawn at random.")
    sentences += _faults(columns, uses)
    sentences += advice(outcome, scores, profiles, examined)
    sheets = [
        Sheet(name=wording.shown(each.layout.sheet), rows=size, columns=len(each.layout.names))
        for each, size in zip(tables, sizes, strict=True)
        if each.layout.sheet is not None
    ]
    spoken = [
        title,
        name or "",
        *uses,
        *(sheet.name for sheet in sheets),
        *(outcome.labels or () if outcome else ()),
    ]
    return Description(
        narrative=markdown.protect(" ".join(sentences), spoken),
        sheets=sheets[:MOST_SHEETS] or None,
        rows=rows,
        rows_examined=examined if examined < rows else None,
        columns=listed,
        total_columns=len(profiles),
        outcomes=[each.name for each in outcomes[:MOST_SUGGESTED]],
        scores=[each.name for each in scores[:MOST_SUGGESTED]],
        column_mapping={"actual": outcome.name, "score": scores[0].name}
        if outcome and scores
        else None,
        read_options=options.model_dump(exclude_none=True) or None,
    )


def _faults(columns: Sequence[Examined], uses: Counter[str]) -> Iterator[str]:
    """What would stop an analysis of some column."""
    if twice := [name for name, count in uses.items() if count > 1]:
        yield f"More than one column is named {wording.listing(twice)}; rename them to use them."
    if unclear := [wording.shown(each.name) for each in columns if each.numbers.ambiguous]:
        yield (
            f"In {wording.listing(unclear)}, a mark could set off either decimals or thousands: "
            'to use such a column, set `read_options.decimal` to "." or ",".'
        )


def _is_named(column: str, name: str | None) -> bool:
    return label_key(name or "") in label_key(column)


def _merit(name: str | None, sheet: tuple[Table, int]) -> tuple[bool, int]:
    """Of several sheets, the largest that has a column of the name."""
    table, rows = sheet
    return any(_is_named(each, name) for each in table.layout.names), rows * len(table.layout.names)


def _lacks_header(profiles: Sequence[Profile]) -> bool:
    """Whether the supposed names read like one more row. pandas names columns 0, 1, 2."""
    if [each.name for each in profiles] == [*map(str, range(len(profiles)))]:
        return False
    numeric = all(looks_numeric(each.name) for each in profiles if each.kind == "number")
    own = [each for each in profiles if label_key(each.name) in map(label_key, each.labels or ())]
    return numeric and bool(own)


def _examine(
    table: Table, rows: int, options: ReadOptions, limits: Limits
) -> tuple[list[Examined], int]:
    names = table.layout.names
    requests = [Request(at, form) for at in range(len(names)) for form in ("numbers", "labels")]
    batches = list(
        _sampled(checked_batches(table, requests, limits), MOST_CELLS / max(rows * len(names), 1))
    )
    columns = []
    for at, name in enumerate(names):
        checkpoint()
        numbers, labels = (_merged([batch[2 * at + form] for batch in batches]) for form in (0, 1))
        gatherer = NumberGatherer(options.decimal, table.dots_may_group)
        for cells in numbers:
            gatherer.add(cells)
        columns.append(Examined(name, gatherer.finish(), partial(_labels, labels)))
    return columns, sum(len(batch[0]) for batch in batches)


def _labels(parts: Sequence[Cells]) -> LabelColumn:
    gatherer = LabelGatherer()
    for cells in parts:
        gatherer.add(cells)
    return gatherer.finish()


def _merged(parts: list[Cells]) -> list[Cells]:
    """A wide table comes in many short batches, each of which would cost as much as a long one."""
    is_arrow = len(parts) > 1 and all(isinstance(cells, pa.Array) for cells in parts)
    return [pa.concat_arrays(parts)] if is_arrow else parts


def _sampled(batches: Iterator[Sequence[Cells]], share: float) -> Iterator[Sequence[Cells]]:
    if share >= 1:
        yield from batches
        return
    random = np.random.default_rng(0)
    for batch in batches:
        chosen = random.random(len(batch[0])) < share
        mask = arrow.from_numpy(chosen)
        yield [
            cells.filter(mask)
            if isinstance(cells, pa.Array)
            else list(compress(cells, chosen))
            if isinstance(cells, list)
            else cells[chosen]
            for cells in batch
        ]
