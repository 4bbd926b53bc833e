"""From the columns of the mapped roles to a Cohort."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise.core.arguments import AtAHorizon, CohortArguments
from rocwise.intake.counts import drop_weightless, read_weights
from rocwise.intake.follow_up import at_horizon, read_times
from rocwise.intake.ledger import Ledger
from rocwise.intake.markers import read_markers
from rocwise.intake.outcome import read_outcome
from rocwise.intake.readers import READERS, read_scores
from rocwise.intake.rows import Rows, in_order
from rocwise.plugin import Cohort, DataSummary, FollowUp, InputError, Variable, Weighted
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.source import Extract


def build_cohort(
    arguments: CohortArguments, extract: Extract, ledger: Ledger
) -> tuple[Cohort, DataSummary]:
    """From the columns in `needs_of`, and a ledger to which the filter has been applied."""
    if (is_unclear := Rows(arguments, extract, ledger).indeterminate()) is None:
        return _build(Rows(arguments, extract, ledger))
    everyone = replace(ledger, dropped={}, notes=[])
    cohort, summary = _build(Rows(arguments, extract, ledger), is_unclear)
    whole, _ = _build(Rows(arguments, extract, everyone))
    return replace(cohort, with_indeterminate=whole), summary


def _build(rows: Rows, is_unclear: Mask | None = None) -> tuple[Cohort, DataSummary]:
    arguments, extract, ledger = rows.arguments, rows.extract, rows.ledger
    rows_read = ledger.filtered + ledger.rows_left
    rows.check_mapping()
    counts = rows.counts()
    offered = ledger.kept
    rows.drop_incomplete()
    if weighed := rows.column_of("weight"):
        drop_weightless(extract.name(weighed), extract.numbers(weighed), ledger)
    if is_unclear is not None:
        ledger.drop(is_unclear, "an indeterminate result")
        if not ledger.rows_left:
            raise InputError("Every result is one of those in `indeterminate`.")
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
    weight = None
    if weighed:
        weight = read_weights(name := extract.name(weighed), extract.numbers(weighed), ledger)
        if weight is not None:
            context = replace(context, weight=name)
            variables["weight"] = (Variable(name),)
    context = replace(context, scores=scales, variables=variables)
    if not context.classes:
        positives = int(np.count_nonzero(outcome) if count is None else count[outcome].sum())
        context = replace(context, n_positive=positives, n_negative=cases - positives)
        chosen |= {"n_positive": positives, "n_negative": cases - positives}

    cohort = _with_usual_roles(
        Cohort(
            context,
            outcome,
            scores,
            count,
            columns=columns,
            follow_up=follow_up,
            markers=markers,
            weight=weight,
        )
    )
    if isinstance(rows.roles, Weighted) and rows.roles.stratum:
        cohort = _in_strata(cohort)
    directions = arguments.score_directions
    summary = DataSummary(
        source=extract.source,
        rows_read=rows_read,
        rows_used=rows_read - ledger.filtered - sum(ledger.dropped.values()),
        rows_filtered=ledger.filtered,
        rows_dropped=ledger.dropped,
        follow_up=context.follow_up,
        weight=context.weight,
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
            context,
            group=each.name,
            groups=each.labels or (),
            has_ungrouped=each.has_missing,
            group_places=each.places,
        )
    if cluster is not None:
        name = context.variables["cluster"][0].name
        context = replace(context, cluster=name, n_clusters=int(cluster.max()) + 1)
    return replace(cohort, context=context, group=group, cluster=cluster)


def _in_strata(cohort: Cohort) -> Cohort:
    """A survey numbers its clusters afresh in each stratum."""
    (stratum,), (variable,) = cohort.columns["stratum"], cohort.context.variables["stratum"]
    context, cluster = replace(cohort.context, stratum=variable.name), cohort.cluster
    if cluster is not None:
        cluster = np.unique_inverse(stratum * (cluster.max() + 1) + cluster).inverse_indices
        context = replace(context, n_clusters=int(cluster.max()) + 1)
    units = context.n_clusters or (len(stratum) if cohort.count is None else cohort.count.sum())
    if units <= stratum.max() + 1:
        raise InputError(
            f"Each value of `{variable.name}` has just one "
            f"{'case' if cluster is None else 'cluster'}, "
            "so no variance can be found. Check `column_mapping.stratum`, or merge strata in pairs."
        )
    return replace(cohort, context=context, cluster=cluster, stratum=stratum)
