"""Describes one table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

from rocwise.core import markdown
from rocwise.core.arguments import TableArguments
from rocwise.core.workspace import Workspace
from rocwise.intake.declared import Declared
from rocwise.plugin import wording
from rocwise.plugin.labels import label_key
from rocwise.sources.files.formats import explaining_faults, open_tables
from rocwise.sources.local import LocalSource
from rocwise.sources.opening import open_source
from rocwise.sources.table import Table
from rocwise.tools.describe_data.answer import Description, Sheet
from rocwise.tools.describe_data.database import survey_database
from rocwise.tools.describe_data.profiles import Examined, Survey, profile
from rocwise.tools.describe_data.sampling import count_rows, examine
from rocwise.tools.describe_data.suggestions import advice, likely_outcomes, likely_scores

MOST_SUGGESTED = 10
MOST_SHEETS = 30
# A longer list of columns may be cut, so its likely outcomes and scores go first.
MOST_IN_TABLE_ORDER = 50


def describe_table(
    arguments: TableArguments, name: str | None, workspace: Workspace
) -> Description:
    with open_source(arguments, workspace) as source:
        if not isinstance(source, LocalSource):
            return _description(survey_database(source, arguments), name)
    title, options, limits = source.title, source.options, source.limits
    with explaining_faults(title):
        tables = open_tables(source.content, (), options, limits)
        sized = [(each, count_rows(each, limits)) for each in tables]
        table, rows = max(sized, key=partial(_merit, name))
        columns, examined = examine(table, rows, options, limits)
    declared = Declared(arguments, table.layout, table.value_labels)
    profiles = [profile(each, declared.missing(at), options) for at, each in enumerate(columns)]
    if len(sized) > 1:
        options = options.model_copy(update={"sheet": table.layout.sheet})
    if table.layout.header_row == 0:
        options = options.model_copy(update={"header_row": 0})
    notes = list(table.notes)
    if examined < rows:
        notes.append(f"Counts and ranges are those of {examined:,} rows drawn at random.")
    survey = Survey(
        title, rows, examined, columns, profiles, notes, options, table.layout.sheet, table.warnings
    )
    return _description(survey, name).model_copy(update={"sheets": _sheets(sized) or None})


def _description(survey: Survey, name: str | None) -> Description:
    title, rows, examined, columns, profiles, notes, options, sheet, warnings = survey
    listed = list(compress(profiles, (_is_named(column.name, name) for column in columns)))
    # A name that stands twice cannot be mapped.
    uses = Counter(each.name for each in profiles)
    outcomes = likely_outcomes([each for each in profiles if uses[each.name] == 1])
    outcome = outcomes[0] if outcomes else None
    scores = likely_scores([each for each in listed if uses[each.name] == 1], outcome)
    outcome_names, score_names = (
        [c.name for c in each[:MOST_SUGGESTED]] for each in (outcomes, scores)
    )
    mapping = {"actual": outcome.name, "score": scores[0].name} if outcome and scores else None
    if len(listed) > MOST_IN_TABLE_ORDER:
        listed.sort(key=lambda each: each.name not in outcome_names + score_names)

    size = f"{wording.count(rows, 'row')} and {wording.count(len(profiles), 'column')}"
    sentences = [f"{title} has {size}.", *(each.message for each in warnings), *notes]
    if name:
        sentences.append(f"Columns with {wording.quoted(name)} in the name: {len(listed):,}.")
    sentences += [*_faults(columns, uses), *advice(outcome, scores, profiles, examined)]
    spoken = [title, name or "", sheet or "", *uses]
    spoken += (outcome and outcome.labels) or ()
    spoken += [word for score in scores[:1] for word in score.words or ()]
    return Description(
        narrative=markdown.inert(markdown.protect(" ".join(sentences), spoken)),
        warnings=[
            each.model_copy(update={"message": markdown.inert(each.message)}) for each in warnings
        ]
        or None,
        rows=rows,
        rows_examined=examined if examined < rows else None,
        columns=listed,
        total_columns=len(profiles),
        outcomes=outcome_names,
        scores=score_names,
        column_mapping=mapping,
        read_options=options.model_dump(exclude_none=True) or None,
    )


def _sheets(sized: Sequence[tuple[Table, int]]) -> list[Sheet]:
    return [
        Sheet(name=wording.shown(table.layout.sheet), rows=rows, columns=len(table.layout.names))
        for table, rows in sized[:MOST_SHEETS]
        if table.layout.sheet is not None
    ]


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
