"""From a call's arguments to its Cohort, whatever the source."""

from collections.abc import Sequence
from functools import partial

from rocwise.core.arguments import CohortArguments
from rocwise.core.steps import Derive, Join, Spread, Step, Summarise
from rocwise.core.workspace import Workspace
from rocwise.intake.clues import left_out
from rocwise.intake.cohort import build_cohort
from rocwise.intake.counted.cohort import counted_cohort
from rocwise.intake.filters import apply_filter, form_of
from rocwise.intake.ledger import Ledger
from rocwise.intake.markers import positions_of
from rocwise.intake.naming import named
from rocwise.intake.prepare import prepared
from rocwise.intake.rows import needs_of
from rocwise.plugin import Binning, Cohort, DataSummary, InputError, ManyMarkers
from rocwise.sources.databases.source import DatabaseSource
from rocwise.sources.layout import Layout, suspecting_encoding
from rocwise.sources.local import LocalSource
from rocwise.sources.opening import open_source
from rocwise.sources.source import Extract, Need, Source


def load_cohort(
    arguments: CohortArguments, workspace: Workspace, binning: Binning | None = None
) -> tuple[Cohort, DataSummary]:
    with open_source(arguments, workspace) as opened:
        source, steps = prepared(opened, arguments, workspace, needs := _needs(arguments))
        if isinstance(source, DatabaseSource):  # its engine can filter, and bin a score
            (cohort, summary), layout = counted_cohort(source, arguments, binning), source.layout
        else:
            extract = _extract(source, arguments, needs)
            (cohort, summary), layout = cohort_of(extract, arguments), extract.layout

        def glimpse(more: Sequence[Need]) -> Extract | None:
            if any(layout.find(name) in layout.computed for name, _ in more) or not _is_as_before(
                more[0][0], arguments.prepare
            ):
                return None
            return opened.glimpse(more, more if steps else needs)

        warnings = [*left_out(arguments, layout, glimpse), *summary.warnings]
    summary = summary.model_copy(update={"prepared": steps, "warnings": warnings})
    return named(cohort, summary, arguments)


def _is_as_before(column: str, steps: Sequence[Step]) -> bool:
    """Whether it repeats after the steps as it did before, as part of a longer key does."""

    def keeps(step: Step) -> bool:
        key = (
            step.id if isinstance(step, Spread) else step.by if isinstance(step, Summarise) else []
        )
        return isinstance(step, Derive | Join) or (len(key) > 1 and Layout((*key,)).has(column))

    return all(map(keeps, steps))


def _extract(source: Source, arguments: CohortArguments, needs: list[Need]) -> Extract:
    if isinstance(source, LocalSource) and isinstance(arguments.column_mapping, ManyMarkers):
        return source.with_matrix(needs, partial(positions_of, arguments.column_mapping))
    return source.extract(needs)


def cohort_of(extract: Extract, arguments: CohortArguments) -> tuple[Cohort, DataSummary]:
    if not extract.length:
        raise InputError("The table has a header but no rows.")
    ledger = Ledger(extract.length, extract.repeats, is_in_order=extract.is_in_order)
    with suspecting_encoding(extract.layout.assumed_encoding):
        apply_filter(arguments, extract, ledger)
        return build_cohort(arguments, extract, ledger)


def _needs(arguments: CohortArguments) -> list[Need]:
    filtered: list[Need] = [(each.column, form_of(each)) for each in arguments.filter]
    return needs_of(arguments.column_mapping) + filtered
