"""Shapes the table by the steps of `prepare`, in the engine if the source has one."""

from collections.abc import Collection

from rocwise.core.arguments import CohortArguments
from rocwise.core.workspace import Workspace
from rocwise.intake.markers import needs_of_markers
from rocwise.plugin.cohort import PreparedStep
from rocwise.sources.databases.source import DatabaseSource
from rocwise.sources.local import LocalSource
from rocwise.sources.source import Need, Source


def prepared(
    source: LocalSource | DatabaseSource,
    arguments: CohortArguments,
    workspace: Workspace,
    needs: Collection[Need],
) -> tuple[Source, list[PreparedStep]]:
    """A source of these columns, and what each step did."""
    if not arguments.prepare:
        return source, []
    from rocwise.intake.prepare.pipeline import Pipeline  # its libraries are slow to import

    pipeline = Pipeline(source, arguments, workspace, [name for name, _ in needs])
    markers = needs_of_markers(arguments.column_mapping, pipeline.layout)
    return pipeline.source_of([*needs, *markers]), pipeline.account
