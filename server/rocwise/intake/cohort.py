"""The steps from a call's arguments to a Cohort."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise.calls.arguments import BinaryArguments, CohortArguments
from rocwise.intake.classes import Classes
from rocwise.intake.counts import read_counts
from rocwise.intake.filters import apply_filter, form_of
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import DASHES, SPELLINGS, Missing
from rocwise.intake.outcome import choose_sides, side_name
from rocwise.intake.scores import read_score
from rocwise.intake.vocabulary import positive_of
from rocwise.plugin import Cohort, Context, DataSummary, InputError, Roles, Scale, wording
from rocwise.tables.columns import Floats
from rocwise.tables.reading import Extract, Need, read_extract
from rocwise.workspace import Workspace

MOST_CLASSES = 100
MOST_GROUPS = 1_000
# Spellings of an outcome or a group, before any filter. More are refused without a closer look.
MOST_SPELLINGS = 100_000
MOST_NOTES = 12
MOST_WARNINGS = 3


def load_cohort(arguments: CohortArguments, workspace: Workspace) -> tuple[Cohort, DataSummary]:
    filtered: list[Need] = [(each.column, form_of(each)) for each in arguments.filter]
    extract = read_extract(arguments, workspace, needs_of(arguments.column_mapping) + filtered)
    if not extract.length:
        raise InputError("The table has a header but no rows.")
    ledger = Ledger(extract.length)
    apply_filter(arguments.filter, extract, Missing(arguments.missing_values), ledger)
    return build_cohort(arguments, extract, ledger)


def needs_of(roles: Roles) -> list[Need]:
    labels = [roles.actual, roles.group_column, roles.cluster_column]
    numbers = [*roles.score_columns, roles.count]
    needs: list[Need] = [(name, "labels") for name in labels if name is not None]
    return needs + [(name, "numbers") for name in numbers if name is not None]


def build_cohort(
    arguments: CohortArguments, extract: Extract, ledger: Ledger
) -> tuple[Cohort, DataSummary]:
    """From the columns in `needs_of`, and a ledger to which the filter has been applied."""
    roles, steps = arguments.column_mapping, _Steps(arguments, extract, ledger)
    rows_read = ledger.filtered + ledger.rows_left
    steps.check_mapping()
    counts = steps.counts()
    steps.drop_incomplete()
    outcome, context, chosen = steps.outcome()
    # From here on no row is dropped.
    scores, scales = steps.scores()
    context = replace(context, scores=scales)
    group = cluster = None
    if roles.group_column is not None:
        groups = steps.categories(roles.group_column, "group", MOST_GROUPS)
        group = steps.indices(groups)
        context = replace(context, group=extract.name(roles.group_column), groups=groups.names())
    if roles.cluster_column is not None:
        clusters = Classes.of(extract.labels(roles.cluster_column), ledger.kept)
        cluster, name = steps.indices(clusters), extract.name(roles.cluster_column)
        context = replace(context, cluster=name, n_clusters=len(clusters))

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
        warnings=[*extract.warnings, *ledger.warnings[:MOST_WARNINGS]],
        **chosen,
    )
    return Cohort(context, outcome, scores, count, group, cluster), summary


@dataclass(frozen=True)
class _Steps:
    arguments: CohortArguments
    extract: Extract
    ledger: Ledger

    @property
    def roles(self) -> Roles:
        return self.arguments.column_mapping

    def check_mapping(self) -> None:
        roles = self.roles
        names = [roles.actual, *roles.score_columns, *([roles.count] if roles.count else [])]
        positions = [self.extract.layout.find(name) for name in names]
        for name, position in zip(names, positions, strict=True):
            if positions.count(position) > 1:
                raise InputError(
                    f"`column_mapping` uses `{self.extract.name(name)}` twice. The outcome, each "
                    "score and the count need a column of their own."
                )
        for role, given in (("actual", roles.actual), ("group", roles.group_column)):
            if given is not None:
                self._limit(given, role, len(self.extract.labels(given).texts), MOST_SPELLINGS)

    def counts(self) -> NDArray[np.int64] | None:
        """For every row, in or out."""
        if (given := self.roles.count) is None:
            return self.ledger.repeats
        name, column = self.extract.name(given), self.extract.numbers(given)
        self.ledger.drop(self._missing(given).among_numbers(column), f"missing {name}")
        counts = read_counts(name, column, self.ledger)
        # Such a row holds no case, so nothing is lost with it and it counts as used.
        self.ledger.remove(counts == 0)
        if not self.ledger.rows_left:
            raise InputError(f"Every count in `{name}` is 0 or missing.")
        return counts

    def drop_incomplete(self) -> None:
        extract, ledger = self.extract, self.ledger
        for given, form in needs_of(self.roles):
            missing = self._missing(given)
            if form == "numbers":
                gaps = missing.among_numbers(extract.numbers(given))
            else:
                gaps = missing.among_labels(extract.labels(given))
            ledger.drop(gaps, f"missing {extract.name(given)}")
        if not ledger.rows_left:
            raise InputError(
                f"No row has a value in every mapped column ({ledger.reasons()}). "
                "Check `column_mapping` and `missing_values`."
            )

    def outcome(self) -> tuple[NDArray[Any], Context, dict[str, Any]]:
        """The outcome of each row that stays in, its names, and what the summary says of them."""
        arguments, ledger = self.arguments, self.ledger
        name = self.extract.name(self.roles.actual)
        # With both sides named, the outcome may be any of thousands of diagnostic codes.
        most = MOST_SPELLINGS if getattr(arguments, "negative_classes", None) else MOST_CLASSES
        classes = self.categories(self.roles.actual, "actual", most)
        if len(classes) == 1:
            raise InputError(self._one_class(name, classes))
        if not isinstance(arguments, BinaryArguments):
            return self.indices(classes), Context(actual=name, classes=classes.names()), {}

        sides = choose_sides(name, classes, arguments.positive_class, arguments.negative_classes)
        if others := sorted(set(range(len(classes))) - {*sides.positive, *sides.negative}):
            ledger.drop(classes.rows_of(others), f"{name} in neither class")
            ledger.note(f"In neither class: {classes.listing(others)}.")
        positives = [classes.name(at) for at in sides.positive[:MOST_CLASSES]]
        chosen = {
            "positive_class": positives[0] if len(positives) == 1 else positives,
            "positive_class_reason": sides.reason,
        }
        names = side_name(classes, sides.positive), side_name(classes, sides.negative)
        return ledger.take(classes.rows_of(sides.positive)), Context(name, *names), chosen

    def scores(self) -> tuple[tuple[Floats, ...], tuple[Scale, ...]]:
        extract, levels = self.extract, self.arguments.score_levels
        directed = zip(self.roles.score_columns, self.arguments.score_directions, strict=True)
        read = [
            read_score(extract.name(given), extract.numbers(given), direction, levels, self.ledger)
            for given, direction in directed
        ]
        if levels and not any(scale.ordinal for _, scale in read):
            raise InputError(
                "`score_levels` fits no score: it must list every value of one. A score of "
                "numbers needs none; to reverse it, set `direction`."
            )
        return tuple(values for values, _ in read), tuple(scale for _, scale in read)

    def categories(self, given: str, role: str, most: int) -> Classes:
        classes = Classes.of(self.extract.labels(given), self.ledger.kept, self.ledger.repeats)
        self._limit(given, role, len(classes), most)
        return classes

    def indices(self, classes: Classes) -> NDArray[np.intp]:
        return classes.index.take(self.ledger.take(classes.column.codes))

    def _missing(self, given: str) -> Missing:
        """A label that the call asks for by name, such as the region NA, is no gap."""
        arguments, find = self.arguments, self.extract.layout.find
        spared = [
            value
            for condition in arguments.filter
            if condition.op in {"=", "in"} and find(condition.column) == find(given)
            for value in condition.value
        ]
        if given in self.roles.score_columns:
            spared += arguments.score_levels or ()
        if given == self.roles.actual:
            # A dash may well mean "no", unless another label plainly does.
            others = set(self.extract.labels(given).keys) - SPELLINGS - DASHES
            spared += () if positive_of(others) else DASHES
            if isinstance(arguments, BinaryArguments):
                spared += [*(arguments.positive_class or ()), *(arguments.negative_classes or ())]
        return Missing(arguments.missing_values).sparing(spared)

    def _limit(self, given: str, role: str, labels: int, most: int) -> None:
        if labels > most:
            raise InputError(
                f"`{self.extract.name(given)}` has {labels:,} different values, too many for "
                f"`column_mapping.{role}`, which takes a column of a few categories."
            )

    def _one_class(self, name: str, classes: Classes) -> str:
        ledger = self.ledger
        message = f"`{name}` has only one class: {classes.listing()}. At least two are needed."
        if ledger.filtered:
            message += f" `filter` removed {wording.count(ledger.filtered, 'row')}."
        if ledger.dropped:
            message += f" Rows were dropped ({ledger.reasons()})."
        if isinstance(self.arguments, BinaryArguments) and f"missing {name}" in ledger.dropped:
            message += ' If an empty cell means negative, set `negative_classes` to [""].'
        return f"{message} Check `column_mapping.actual`."
