"""From a table in a database to a Cohort, by way of its counts."""

from rocwise.core.arguments import CohortArguments
from rocwise.intake.counted.binning import in_bins
from rocwise.intake.counted.filters import select
from rocwise.intake.counted.query import Query
from rocwise.intake.markers import needs_of_markers
from rocwise.intake.rows import needs_of
from rocwise.plugin import Binning, Cohort, DataSummary
from rocwise.sources.databases.source import (
    DatabaseSource,
    TooManyRowsError,
    aliases,
)


def counted_cohort(
    source: DatabaseSource, arguments: CohortArguments, binning: Binning | None
) -> tuple[Cohort, DataSummary]:
    selection, needs = select(source, arguments), needs_of(arguments.column_mapping)
    needs += needs_of_markers(arguments.column_mapping, source.layout)
    source = source.where(selection.clauses)
    query = Query(source, arguments, aliases([source.request(*each) for each in needs]), selection)
    try:
        extract = source.extract(needs)
    except TooManyRowsError:
        return in_bins(query, binning)
    return query.cohort(extract, query.ledger(extract))
