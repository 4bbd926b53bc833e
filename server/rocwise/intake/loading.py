"""From a call's arguments to its Cohort, whatever the source."""

from rocwise.core.arguments import CohortArguments
from rocwise.core.workspace import Workspace
from rocwise.intake.cohort import build_cohort
from rocwise.intake.counted.cohort import counted_cohort
from rocwise.intake.filters import apply_filter, form_of
from rocwise.intake.ledger import Ledger
from rocwise.intake.prepare import prepared
from rocwise.intake.rows import needs_of
from rocwise.plugin import Binning, Cohort, DataSummary, InputError
from rocwise.sources.databases.source import DatabaseSource
from rocwise.sources.layout import suspecting_encoding
from rocwise.sources.opening import open_source
from rocwise.sources.source import Need, Source


def load_cohort(
    arguments: CohortArguments, workspace: Workspace, binning: Binning | None = None
) -> tuple[Cohort, DataSummary]:
    with open_source(arguments, workspace) as opened:
        source, steps = prepared(opened, arguments, workspace, _needs(arguments))
        if isinstance(source, DatabaseSource):  # its engine can filter, and bin a score
            cohort, summary = counted_cohort(source, arguments, binning)
        else:
            cohort, summary = cohort_of(source, arguments)
    return cohort, summary.model_copy(update={"prepared": steps}) if steps else summary


def cohort_of(source: Source, arguments: CohortArguments) -> tuple[Cohort, DataSummary]:
    extract = source.extract(_needs(arguments))
    if not extract.length:
        raise InputError("The table has a header but no rows.")
    ledger = Ledger(extract.length, extract.repeats, is_in_order=extract.is_in_order)
    with suspecting_encoding(extract.layout.assumed_encoding):
        apply_filter(arguments, extract, ledger)
        return build_cohort(arguments, extract, ledger)


def _needs(arguments: CohortArguments) -> list[Need]:
    filtered: list[Need] = [(each.column, form_of(each)) for each in arguments.filter]
    return needs_of(arguments.column_mapping) + filtered
