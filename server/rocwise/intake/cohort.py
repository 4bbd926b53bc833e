"""From the columns of the mapped roles to a Cohort."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise.core.arguments import AtAHorizon, CohortArguments
from rocwise.intake.follow_up import at_horizon, read_times
from rocwise.intake.ledger import Ledger
from rocwise.intake.markers import read_markers
from rocwise.intake.outcome import read_outcome
from rocwise.intake.readers import READERS, read_scores
from rocwise.intake.rows import Rows, in_order
from rocwise.plugin import Cohort, DataSummary, FollowUp, Variable
from rocwise.sources.source import Extract


def build_cohort(
    arguments: CohortArguments, extract: Extract, ledger: Ledger
) -> tuple[Cohort, DataSummary]:
    """From the columns in `needs_of`, and a ledger to which the filter has been applied."""
    rows = Rows(arguments, extract, ledger)
    rows_read = ledger.filtered + ledger.rows_left
    rows.check_mapping()
    counts = rows.counts()
    offered = ledger.kept
    rows.drop_incomplete()
    outcome, context, chosen, is_censored = read_outcome(rows, offered, counts)
    # From here on no row is dropped.
    count = None if counts is None else ledger.take(counts)
    scores, scales = read_scores(rows, count)
    markers = read_markers(rows)
    columns: dict[str, tuple[NDArray[Any], ...]] = {}
    variables: dict[str, tuple[Variable, ...]] = {}
    for mapped in in_order(rows.roles):
        if read := READERS.get(mapped.kind):
            values, variable = read(rows, mapped, counts)
            columns[mapped.role] = (*columns.get(mapped.role, ()), values)
            variables[mapped.role] = (*variables.get(mapped.role, ()), variable)
    cases, follow_up = len(outcome) if count is None else int(count.sum()), None
    if isinstance(arguments, AtAHorizon) and (time := rows.column_of("time")):
        assert arguments.horizon is not None
        assert is_censored is not None
        follow_up = FollowUp(read_times(rows, time, count), outcome, is_censored)
        outcome, horizon = at_horizon(follow_up, extract.name(time), arguments.horizon, count)
        context, cases = replace(context, follow_up=horizon), cases - horizon.censored
        variables["time"] = (Variable(horizon.time),)
    context = replace(context, scores=scales, variables=variables)
    if not context.classes:
        positives = int(np.count_nonzero(outcome) if count is None else count[outcome].sum())
        context = replace(context, n_positive=positives, n_negative=cases - positives)
        chosen |= {"n_positive": positives, "n_negative": cases - positives}

    cohort = _with_usual_roles(
        Cohort(
            context, outcome, scores, count, columns=columns, follow_up=follow_up, markers=markers
        )
    )
    directions = arguments.score_directions
    summary = DataSummary(
        source=extract.source,
        rows_read=rows_read,
        rows_used=rows_read - ledger.filtered - sum(ledger.dropped.values()),
        rows_filtered=ledger.filtered,
        rows_dropped=ledger.dropped,
        follow_up=context.follow_up,
        n_clusters=cohort.context.n_clusters,
        direction=directions[0] if len(set(directions)) == 1 else directions,
        notes=[*extract.notes, *ledger.notes],
        warnings=[*extract.warnings],
        assumed_encoding=extract.layout.assumed_encoding,
        **chosen,
    )
    return cohort, summary


def _with_usual_roles(cohort: Cohort) -> Cohort:
    """Most analyses take `group` and `cluster`, so those have fields of their own too."""
    context = cohort.context
    (group,), (cluster,) = (cohort.columns.get(role, [None]) for role in ("group", "cluster"))
    for each in context.variables.get("group", ()):
        context = replace(
            context, group=each.name, groups=each.labels or (), has_ungrouped=each.has_missing
        )
    if cluster is not None:
        name = context.variables["cluster"][0].name
        context = replace(context, cluster=name, n_clusters=int(cluster.max()) + 1)
    return replace(cohort, context=context, group=group, cluster=cluster)
