"""The steps from a call's arguments to a Cohort."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise.calls.arguments import BinaryArguments, CohortArguments
from rocwise.intake.classes import Classes
from rocwise.intake.counts import read_counts
from rocwise.intake.filters import apply_filter, form_of
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import DASHES, Missing
from rocwise.intake.outcome import choose_sides, side_name
from rocwise.intake.scores import read_score
from rocwise.plugin import Cohort, Context, DataSummary, InputError, Roles, checkpoint, wording
from rocwise.tables.reading import Extract, Need, read_extract
from rocwise.workspace import Workspace

MOST_CLASSES = 100
MOST_GROUPS = 1_000
MOST_NOTES = 12


def load_cohort(arguments: CohortArguments, workspace: Workspace) -> tuple[Cohort, DataSummary]:
    filtered: list[Need] = [(each.column, form_of(each)) for each in arguments.filter]
    extract = read_extract(arguments, workspace, needs_of(arguments.column_mapping) + filtered)
    if not extract.length:
        raise InputError("The table has a header but no rows.")
    ledger = Ledger(extract.length)
    apply_filter(arguments.filter, extract, Missing.of(arguments.missing_values), ledger)
    return build_cohort(arguments, extract, ledger)


def needs_of(roles: Roles) -> list[Need]:
    labels = [roles.actual, roles.group_column, roles.cluster_column]
    needs: list[Need] = [(name, "labels") for name in labels if name is not None]
    numbers = [*roles.score_columns, roles.count]
    return needs + [(name, "numbers") for name in numbers if name is not None]


def build_cohort(
    arguments: CohortArguments, extract: Extract, ledger: Ledger
) -> tuple[Cohort, DataSummary]:
    """From the columns in `needs_of`, and a ledger to which the filter has been applied."""
    roles = arguments.column_mapping
    _refuse_shared_columns(roles, extract)
    rows_read = ledger.filtered + ledger.rows_left
    counts = _read_counts(arguments, extract, ledger)
    _drop_incomplete(arguments, extract, ledger)
    outcome, context, chosen = _read_outcome(arguments, extract, ledger)
    scored = [
        read_score(
            extract.name(name), extract.numbers(name), direction, arguments.score_levels, ledger
        )
        for name, direction in zip(roles.score_columns, arguments.score_directions, strict=True)
    ]
    context = replace(context, scores=tuple(scale for _, scale in scored))
    if arguments.score_levels and not any(scale.ordinal for scale in context.scores):
        raise InputError(
            "`score_levels` fits no score: it must list every value of one. A score of numbers "
            "needs none; to reverse it, set `direction`."
        )
    checkpoint()

    group = cluster = None
    if roles.group_column is not None:
        groups = _classes(roles.group_column, extract, ledger, "group", MOST_GROUPS)
        group = _indices(groups, ledger)
        context = replace(context, group=extract.name(roles.group_column), groups=groups.names())
    if roles.cluster_column is not None:
        clusters = Classes.of(extract.labels(roles.cluster_column), ledger.kept)
        cluster = _indices(clusters, ledger)
        context = replace(
            context, cluster=extract.name(roles.cluster_column), n_clusters=len(clusters)
        )

    count = None if counts is None else ledger.take(counts)
    cases = len(outcome) if count is None else int(count.sum())
    if roles.count is not None and counts is not None and (lost := int(counts.sum()) - cases):
        ledger.note(f"The dropped rows stand for {wording.count(lost, 'case')}.")
    if not context.classes:
        positives = int(np.count_nonzero(outcome) if count is None else count[outcome].sum())
        context = replace(context, n_positive=positives, n_negative=cases - positives)
        chosen |= {"n_positive": positives, "n_negative": cases - positives}

    directions = arguments.score_directions
    summary = DataSummary(
        source=extract.source,
        rows_read=rows_read,
        rows_used=rows_read - ledger.filtered - sum(ledger.dropped.values()),
        rows_filtered=ledger.filtered,
        rows_dropped=ledger.dropped,
        n_clusters=context.n_clusters,
        direction=directions[0] if len(set(directions)) == 1 else directions,
        notes=[*extract.notes, *ledger.notes[:MOST_NOTES]],
        **chosen,
    )
    scores = tuple(values for values, _ in scored)
    return Cohort(context, outcome, scores, count, group, cluster), summary


def _refuse_shared_columns(roles: Roles, extract: Extract) -> None:
    names = [roles.actual, *roles.score_columns, *([roles.count] if roles.count else [])]
    positions = [extract.layout.find(name) for name in names]
    for name, position in zip(names, positions, strict=True):
        if positions.count(position) > 1:
            raise InputError(
                f"`column_mapping` uses `{extract.name(name)}` twice. The outcome, each score and "
                "the count need a column of their own."
            )


def _read_counts(
    arguments: CohortArguments, extract: Extract, ledger: Ledger
) -> NDArray[np.int64] | None:
    if (given := arguments.column_mapping.count) is None:
        return ledger.repeats
    name, column = extract.name(given), extract.numbers(given)
    ledger.drop(Missing.of(arguments.missing_values).among_numbers(column), f"missing {name}")
    counts = read_counts(name, column, ledger)
    # Such a row holds no case, so nothing is lost with it and it counts as used.
    ledger.remove(counts == 0)
    if not ledger.rows_left:
        raise InputError(f"Every count in `{name}` is 0 or missing.")
    return counts


def _drop_incomplete(arguments: CohortArguments, extract: Extract, ledger: Ledger) -> None:
    roles, missing = arguments.column_mapping, Missing.of(arguments.missing_values)
    named = [
        *(getattr(arguments, "positive_class", None) or ()),
        *(getattr(arguments, "negative_classes", None) or ()),
    ]
    for given, form in needs_of(roles):
        if form == "numbers":
            gaps = missing.sparing(arguments.score_levels or ()).among_numbers(
                extract.numbers(given)
            )
        else:
            # As an outcome, a dash may well mean "no".
            spared = [*named, *DASHES] if given == roles.actual else []
            gaps = missing.sparing(spared).among_labels(extract.labels(given))
        ledger.drop(gaps, f"missing {extract.name(given)}")
        if not ledger.rows_left:
            reasons = wording.listing(f"{why}: {rows:,}" for why, rows in ledger.dropped.items())
            raise InputError(
                f"No row has a value in every mapped column ({reasons}). Check `column_mapping` "
                "and `missing_values`."
            )


def _read_outcome(
    arguments: CohortArguments, extract: Extract, ledger: Ledger
) -> tuple[NDArray[Any], Context, dict[str, Any]]:
    """The outcome of each row that stays in, its names, and what the summary says of them."""
    actual = arguments.column_mapping.actual
    name = extract.name(actual)
    is_binary = isinstance(arguments, BinaryArguments)
    classes = _classes(actual, extract, ledger, "actual", None if is_binary else MOST_CLASSES)
    if len(classes) == 1:
        left = " among the rows left" if ledger.kept is not None else ""
        raise InputError(
            f"`{name}` has only one class{left}: {classes.listing()}. Both positives and "
            "negatives are needed. Check `column_mapping.actual`, `filter` and `missing_values`."
        )
    if not isinstance(arguments, BinaryArguments):
        return _indices(classes, ledger), Context(actual=name, classes=classes.names()), {}

    sides = choose_sides(name, classes, arguments.positive_class, arguments.negative_classes)
    if others := sorted(set(range(len(classes))) - {*sides.positive, *sides.negative}):
        ledger.drop(classes.rows_of(others), f"{name} in neither class")
        ledger.note(f"In neither class: {classes.listing(others)}.")
    positives = [classes.name(at) for at in sides.positive[:MOST_CLASSES]]
    context = Context(name, side_name(classes, sides.positive), side_name(classes, sides.negative))
    chosen = {
        "positive_class": positives[0] if len(positives) == 1 else positives,
        "positive_class_reason": sides.reason,
    }
    return ledger.take(classes.rows_of(sides.positive)), context, chosen


def _classes(given: str, extract: Extract, ledger: Ledger, role: str, most: int | None) -> Classes:
    classes = Classes.of(extract.labels(given), ledger.kept)
    if most is not None and len(classes) > most:
        raise InputError(
            f"`{extract.name(given)}` has {len(classes):,} different values, and "
            f"`column_mapping.{role}` takes at most {most:,}. Choose a column of categories."
        )
    return classes


def _indices(classes: Classes, ledger: Ledger) -> NDArray[np.intp]:
    return classes.index.take(ledger.take(classes.column.codes))
