"""Runs an analysis: load the cohort, compute, and put the result into words and cards."""

from functools import partial
from typing import Any

from rocwise.calls import accounting, markdown
from rocwise.calls.arguments import CohortArguments, arguments_of
from rocwise.calls.command import reproducing_command
from rocwise.calls.report import Report
from rocwise.calls.tool import Tool
from rocwise.databases import address_of
from rocwise.plugin import (
    Analysis,
    Card,
    Cohort,
    Context,
    DataSummary,
    MethodCard,
    Notice,
    ResamplingOptions,
    TextCard,
    checkpoint,
)
from rocwise.version import __version__
from rocwise.workspace import Workspace


def tool_of(analysis: Analysis[Any, Any]) -> Tool:
    return Tool(
        name=analysis.name,
        title=analysis.title,
        description=analysis.description,
        arguments=arguments_of(analysis),
        answer=Report[analysis.result],  # type: ignore[name-defined]
        run=partial(_analyse, analysis),
        numerics=analysis.numerics,
    )


def _analyse(analysis: Analysis[Any, Any], arguments: Any, workspace: Workspace) -> Report[Any]:
    from rocwise.tables.table import suspecting_encoding  # which loads the numerics

    if isinstance(arguments, ResamplingOptions):
        workspace.limits.enforce("resamples", arguments.resamples, "`resamples`")
    cohort, data = _load(analysis, arguments, workspace)
    checkpoint()
    with suspecting_encoding(data.assumed_encoding if data else None):
        result = analysis.compute(cohort, arguments)
    context = cohort.context

    answer, *rest = analysis.narrate(result, context)
    cards = analysis.cards(result, context)
    warnings = result.warnings
    if data:
        size, label = accounting.smallest_class(cohort)
        data = data.model_copy(update={"smallest_class": size})
        caution = accounting.small_sample(cohort, size, label)
        warnings = [*caution, *data.warnings, *warnings, *accounting.rows_dropped(data)]
        answer = " ".join([answer, *(notice.message for notice in caution)])
        rest += accounting.narrate(data, context)
    answer = " ".join([*(notice.message for notice in warnings if notice.opens), answer])

    method = next((card for card in cards if isinstance(card, MethodCard)), None)
    body: list[Card] = [card for card in cards if card is not method]
    if data:
        body.insert(1, accounting.card(data, context))
    signature = {"version": __version__, "command": reproducing_command(analysis.name, arguments)}
    method = (method or MethodCard(interpretation=analysis.description)).model_copy(
        update=signature
    )

    protect = partial(markdown.protect, names=_names(context, data))
    return Report[analysis.result](  # type: ignore[name-defined]
        tool=analysis.name,
        title=analysis.title,
        narrative=protect(" ".join([answer, *rest])),
        warnings=[Notice(code=each.code, message=protect(each.message)) for each in warnings],
        data=data,
        values=result,
        cards=[TextCard(id="tldr", title="In short", interpretation=answer), *body, method],
        wants_png=arguments.chart,
    )


def _load(
    analysis: Analysis[Any, Any], arguments: Any, workspace: Workspace
) -> tuple[Cohort, DataSummary | None]:
    # Imported here because listing tools must not wait for the numerics.
    import numpy as np

    from rocwise.intake import load_cohort

    if not isinstance(arguments, CohortArguments):
        return Cohort(Context(), outcome=np.empty(0, dtype=bool)), None
    if address := address_of(arguments.data, workspace):
        from rocwise.databases.cohort import load_counted

        binning = analysis.binning(arguments) if analysis.binning else None
        return load_counted(address, arguments, binning, workspace)
    return load_cohort(arguments, workspace)


def _names(context: Context, data: DataSummary | None) -> list[str]:
    """Every piece of the user's text that a sentence might hold."""
    names = [context.actual, context.positive, context.negative, *context.classes, *context.groups]
    names += [context.group or "", context.cluster or "", *(data.rows_dropped if data else ())]
    for scale in context.scores:
        names += [scale.name, *scale.words.values()]
    return names
