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
from rocwise.intake.outcome import Sides, choose_sides, keys_of, side_labels, side_name, sole_side
from rocwise.intake.scores import read_score
from rocwise.intake.vocabulary import positive_of
from rocwise.plugin import Cohort, Context, DataSummary, InputError, Roles, Scale, wording
from rocwise.plugin.cohort import CasesDropped
from rocwise.tables.arrow import Mask
from rocwise.tables.columns import Floats
from rocwise.tables.reading import Extract, Need, read_extract
from rocwise.workspace import Workspace

MOST_CLASSES = 100
MOST_GROUPS = 1_000
# Spellings of an outcome or a group, before any filter. More are refused without a closer look.
MOST_SPELLINGS = 100_000
MOST_NOTES = 12
MOST_WARNINGS = 3
UNGROUPED = "(missing)"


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
    offered = ledger.kept
    steps.drop_incomplete()
    outcome, context, chosen = steps.outcome(offered, counts)
    # From here on no row is dropped.
    scores, scales = steps.scores()
    context = replace(context, scores=scales)
    group = cluster = None
    if roles.group_column is not None:
        group, context = steps.groups(roles.group_column, context)
    if roles.cluster_column is not None:
        clusters = Classes.of(extract.labels(roles.cluster_column), ledger.kept)
        cluster, name = steps.indices(clusters), extract.name(roles.cluster_column)
        context = replace(context, cluster=name, n_clusters=len(clusters))

    count = None if counts is None else ledger.take(counts)
    cases = len(outcome) if count is None else int(count.sum())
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
        needs = needs_of(self.roles)
        # A row with no group still counts in the whole, unless the groups are what is compared.
        if (group := self.roles.group_column) and not getattr(self.roles, "compares_groups", False):
            needs.remove((group, "labels"))
        for given, form in needs:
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

    def outcome(
        self, offered: Mask | None, counts: NDArray[np.int64] | None
    ) -> tuple[NDArray[Any], Context, dict[str, Any]]:
        """The outcome of each row that stays in, its names, and what the summary says of them."""
        arguments, ledger = self.arguments, self.ledger
        name = self.extract.name(self.roles.actual)
        # With both sides named, the outcome may be any of thousands of diagnostic codes.
        most = MOST_SPELLINGS if getattr(arguments, "negative_classes", None) else MOST_CLASSES
        classes = self.categories(self.roles.actual, "actual", most)
        if not isinstance(arguments, BinaryArguments):
            if len(classes) == 1:
                raise InputError(self._one_class(name, classes))
            context = Context(actual=name, classes=classes.names())
            return (
                self.indices(classes),
                context,
                {"cases_dropped": self._cases_dropped(offered, counts)},
            )

        sides = self._sides(name, classes, arguments)
        if others := sorted(set(range(len(classes))) - {*sides.positive, *sides.negative}):
            ledger.drop(classes.rows_of(others), f"{name} in neither class")
            ledger.note(f"In neither class: {classes.listing(others)}.")
        both = (
            (sides.positive, arguments.positive_class),
            (sides.negative, arguments.negative_classes),
        )
        # A side may have labels that only dropped rows hold.
        keys = [
            {classes.keys[at] for at in side}
            | (keys_of((named or ()) if side else sides.absent) - {*classes.keys})
            for side, named in both
        ]
        positives = side_labels(classes, sides.positive, sides.absent)
        chosen = {
            "positive_class": positives[0] if len(positives) == 1 else positives,
            "positive_class_reason": sides.reason,
            "cases_dropped": self._cases_dropped(offered, counts, *keys),
        }
        names = (side_name(classes, side, sides.absent) for side, _ in both)
        return (
            ledger.take(classes.rows_of(sides.positive)),
            Context(name, next(names), next(names)),
            chosen,
        )

    def scores(self) -> tuple[tuple[Floats, ...], tuple[Scale, ...]]:
        extract, levels = self.extract, self.arguments.score_levels
        directed = zip(self.roles.score_columns, self.arguments.score_directions, strict=True)
        ledger, constant = self.ledger, self.arguments.takes_constant_score
        read = [
            read_score(
                extract.name(given), extract.numbers(given), direction, levels, ledger, constant
            )
            for given, direction in directed
        ]
        if levels and not any(scale.ordinal for _, scale in read):
            raise InputError(
                "`score_levels` fits no score: it must list every value of one. A score of "
                "numbers needs none; to reverse it, set `direction`."
            )
        return tuple(values for values, _ in read), tuple(scale for _, scale in read)

    def groups(self, given: str, context: Context) -> tuple[NDArray[np.intp], Context]:
        ledger, name, column = self.ledger, self.extract.name(given), self.extract.labels(given)
        grouped = replace(ledger)
        ungrouped = grouped.remove(self._missing(given).among_labels(column))
        groups = Classes.of(column, grouped.kept, ledger.repeats)
        if not groups:
            raise InputError(f"No row used has a value in `{name}`. Check `column_mapping.group`.")
        self._limit(given, "group", len(groups), MOST_GROUPS)
        names = groups.names()
        if ungrouped:
            names += (UNGROUPED,)
            groups = replace(groups, index=np.where(groups.index < 0, len(groups), groups.index))
            ledger.note(
                f"The overall figures include {wording.count(ungrouped, 'row')} with no {name}, "
                "which no subgroup does."
            )
        context = replace(context, group=name, groups=names, has_ungrouped=bool(ungrouped))
        return self.indices(groups), context

    def categories(self, given: str, role: str, most: int) -> Classes:
        classes = Classes.of(self.extract.labels(given), self.ledger.kept, self.ledger.repeats)
        self._limit(given, role, len(classes), most)
        return classes

    def indices(self, classes: Classes) -> NDArray[np.intp]:
        return classes.index.take(self.ledger.take(classes.column.codes))

    def _sides(self, name: str, classes: Classes, arguments: BinaryArguments) -> Sides:
        named = arguments.positive_class or (), arguments.negative_classes or ()
        if arguments.takes_one_class:
            column = classes.column
            gaps = {
                column.keys[code] for code in self._missing(self.roles.actual).label_codes(column)
            }
            if sides := sole_side(classes, *named, {*column.keys} - gaps - {*classes.keys}):
                return sides
        if len(classes) == 1:
            raise InputError(self._one_class(name, classes))
        return choose_sides(name, classes, *named)

    def _cases_dropped(
        self, offered: Mask | None, counts: NDArray[np.int64] | None, *sides: set[str]
    ) -> CasesDropped:
        """`sides` are the keys of the positive labels and of the negative ones."""
        if (kept := self.ledger.kept) is None or not self.ledger.dropped:
            return CasesDropped()
        column = self.extract.labels(self.roles.actual)
        cases = column.tally(~kept if offered is None else offered & ~kept, counts)
        known = [int(cases[[key in side for key in column.keys]].sum()) for side in sides]
        positive, negative = known or (0, 0)
        return CasesDropped(
            positive=positive, negative=negative, unknown=int(cases.sum()) - positive - negative
        )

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
        message = f"`{name}` has only one class: {classes.listing()}. "
        if isinstance(self.arguments, BinaryArguments) and self.arguments.takes_one_class:
            message += "Name it in `positive_class` or in `negative_classes`."
        else:
            message += "At least two are needed."
        if ledger.filtered:
            message += f" `filter` removed {wording.count(ledger.filtered, 'row')}."
        if ledger.dropped:
            message += f" Rows were dropped ({ledger.reasons()})."
        if isinstance(self.arguments, BinaryArguments) and f"missing {name}" in ledger.dropped:
            message += ' If an empty cell means negative, set `negative_classes` to [""].'
        return f"{message} Check `column_mapping.actual`."
