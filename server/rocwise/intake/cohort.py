"""The steps from a call's arguments to a Cohort."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise.calls.arguments import BinaryArguments, CohortArguments
from rocwise.intake.classes import Classes
from rocwise.intake.codes import refuse_codes
from rocwise.intake.counts import read_counts
from rocwise.intake.declared import Declared
from rocwise.intake.filters import apply_filter, form_of
from rocwise.intake.identifiers import as_identifiers, refuse_doubtful_case
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import DASHES, SPELLINGS, Missing, as_labels
from rocwise.intake.outcome import (
    Sides,
    choose_sides,
    keys_of,
    side_keys,
    side_labels,
    side_name,
    sole_side,
)
from rocwise.intake.scores import read_score
from rocwise.intake.vocabulary import positive_of
from rocwise.plugin import Cohort, Context, DataSummary, InputError, Roles, Scale, wording
from rocwise.plugin.cohort import CasesDropped
from rocwise.tables.arrow import Mask
from rocwise.tables.columns import Floats
from rocwise.tables.reading import Extract, Need, read_extract
from rocwise.tables.table import suspecting_encoding
from rocwise.workspace import Workspace

MOST_CLASSES = 100
MOST_GROUPS = 1_000
# Spellings of an outcome or a group, before any filter. More are refused without a closer look.
MOST_SPELLINGS = 100_000
UNGROUPED = "(missing)"


def load_cohort(arguments: CohortArguments, workspace: Workspace) -> tuple[Cohort, DataSummary]:
    filtered: list[Need] = [(each.column, form_of(each)) for each in arguments.filter]
    extract = read_extract(arguments, workspace, needs_of(arguments.column_mapping) + filtered)
    if not extract.length:
        raise InputError("The table has a header but no rows.")
    ledger = Ledger(extract.length)
    with suspecting_encoding(extract.layout.assumed_encoding):
        apply_filter(arguments, extract, ledger)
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
    count = None if counts is None else ledger.take(counts)
    scores, scales = steps.scores(count)
    context = replace(context, scores=scales)
    group = cluster = None
    if roles.group_column is not None:
        group, context = steps.groups(roles.group_column, context)
    if roles.cluster_column is not None:
        cluster, context = steps.clusters(roles.cluster_column, context)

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
        notes=[*extract.notes, *ledger.notes],
        warnings=[*extract.warnings],
        assumed_encoding=extract.layout.assumed_encoding,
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
        uses = Counter(positions)
        for name, position in zip(names, positions, strict=True):
            if uses[position] > 1:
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
        if (group := self.roles.group_column) is not None:
            column = extract.labels(group)
            texts = compress(column.texts, column.tally(ledger.kept)) if "na" in column.keys else ()
            self._missing(group).refuse_doubtful_na(extract.name(group), texts)
            # A row with no group counts in the whole, unless the groups are what is compared.
            if not getattr(self.roles, "compares_groups", False):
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
        column = self.extract.labels(self.roles.actual)
        classes = Classes.of(name, column, ledger.kept, ledger.repeats)
        self._limit(self.roles.actual, "actual", len(classes), most)
        if not isinstance(arguments, BinaryArguments):
            if len(classes) == 1:
                raise InputError(self._one_class(name, classes))
            self._refuse_private(self.roles.actual, "actual", classes)
            chosen: dict[str, Any] = {"cases_dropped": self._cases_dropped(offered, counts)}
            return self.indices(classes), Context(actual=name, classes=classes.names()), chosen

        sides = self._sides(name, classes)
        if others := sorted(set(range(len(classes))) - {*sides.positive, *sides.negative}):
            ledger.drop(classes.rows_of(others), f"{name} in neither class")
            ledger.note(f"In neither class: {classes.listing(others)}.")
        both = sides.positive, sides.negative
        keys = (
            side_keys(classes, side, named if side else sides.absent)
            for side, named in zip(both, self._named_sides, strict=True)
        )
        positives = side_labels(classes, sides.positive, sides.absent)
        chosen = {
            "positive_class": positives[0] if len(positives) == 1 else positives,
            "positive_class_reason": sides.reason,
            "cases_dropped": self._cases_dropped(offered, counts, *keys),
        }
        positive, negative = (side_name(classes, side, sides.absent) for side in both)
        outcome = ledger.take(classes.rows_of(sides.positive))
        return outcome, Context(name, positive, negative), chosen

    def scores(
        self, cases: NDArray[np.int64] | None
    ) -> tuple[tuple[Floats, ...], tuple[Scale, ...]]:
        arguments, extract, read = self.arguments, self.extract, []
        levels, constant = arguments.score_levels, arguments.takes_constant_score
        for given, way in zip(self.roles.score_columns, arguments.score_directions, strict=True):
            name, column = extract.name(given), extract.numbers(given)
            values, scale = read_score(name, column, way, levels, self.ledger, constant)
            if not scale.ordinal:
                refuse_codes(name, values, self._missing(given), cases)
            read.append((values, scale))
        if levels and not any(scale.ordinal for _, scale in read):
            raise InputError(
                "`score_levels` fits no score: it must list every value of one. A score of "
                "numbers needs none; to reverse it, set `direction`."
            )
        return tuple(values for values, _ in read), tuple(scale for _, scale in read)

    def groups(self, given: str, context: Context) -> tuple[NDArray[np.intp], Context]:
        ledger, name, column = self.ledger, self.extract.name(given), self.extract.labels(given)
        grouped = ledger.without(self._missing(given).among_labels(column))
        groups = Classes.of(name, column, grouped.kept, ledger.repeats)
        if not groups:
            raise InputError(f"No row used has a value in `{name}`. Check `column_mapping.group`.")
        self._limit(given, "group", len(groups), MOST_GROUPS)
        self._refuse_private(given, "group", groups)
        names = groups.names()
        if ungrouped := ledger.rows_left - grouped.rows_left:
            names += (UNGROUPED,)
            groups = replace(groups, index=np.where(groups.index < 0, len(groups), groups.index))
            ledger.note(
                f"The overall figures include {wording.count(ungrouped, 'row')} with no {name}, "
                "which no subgroup does."
            )
        context = replace(context, group=name, groups=names, has_ungrouped=bool(ungrouped))
        return self.indices(groups), context

    def clusters(self, given: str, context: Context) -> tuple[NDArray[np.intp], Context]:
        name, options = self.extract.name(given), self.arguments.read_options
        column = as_identifiers(self.extract.labels(given), options)
        clusters = Classes.of(name, column, self.ledger.kept)
        if len(clusters) < len(used := np.flatnonzero(clusters.tally)):
            refuse_doubtful_case(name, column, used.tolist(), options)
        return self.indices(clusters), replace(context, cluster=name, n_clusters=len(clusters))

    def indices(self, classes: Classes) -> NDArray[np.intp]:
        return classes.index.take(self.ledger.take(classes.column.codes))

    @cached_property
    def _declared(self) -> Declared:
        return Declared(self.arguments, self.extract.layout, self.extract.labels_by_position)

    @cached_property
    def _scores(self) -> set[str]:
        return set(self.roles.score_columns)

    @cached_property
    def _named_sides(self) -> list[list[str]]:
        """The labels that the call names as positive, and as negative."""
        value_labels = self.extract.value_labels(self.roles.actual)
        return [
            as_labels(getattr(self.arguments, side, None) or (), value_labels)
            for side in ("positive_class", "negative_classes")
        ]

    def _sides(self, name: str, classes: Classes) -> Sides:
        positives, negatives = self._named_sides
        if self.arguments.takes_one_class:
            keys = classes.column.keys
            gaps = self._missing(self.roles.actual).label_codes(classes.column)
            others = {*keys} - {keys[code] for code in gaps} - {*classes.keys}
            if sides := sole_side(classes, positives, negatives, others):
                return sides
        if len(classes) == 1:
            raise InputError(self._one_class(name, classes))
        return choose_sides(name, classes, positives, negatives)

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

    def _asked_for(self, given: str) -> list[str]:
        """The labels of a column that the filter keeps by name."""
        find = self.extract.layout.find
        values = [
            value
            for condition in self.arguments.filter
            if condition.op in {"=", "in"} and find(condition.column) == find(given)
            for value in condition.value
        ]
        return as_labels(values, self.extract.value_labels(given))

    def _missing(self, given: str) -> Missing:
        """A label that the call asks for by name, such as the region NA, is no gap."""
        spared = self._asked_for(given)
        if given in self._scores:
            spared += self.arguments.score_levels or ()
        if given == self.roles.actual:
            # A dash may well mean "no", unless another label plainly does.
            others = set(self.extract.labels(given).keys) - SPELLINGS - DASHES
            spared += () if positive_of(others) else DASHES
            spared += chain(*self._named_sides)
        return self._declared.missing(self.extract.layout.find(given)).sparing(spared)

    def _refuse_private(self, given: str, role: str, classes: Classes) -> None:
        """A Report names each group and class, with its outcomes."""
        if classes.is_private and not keys_of(self._asked_for(given)).issuperset(classes.keys):
            raise InputError(
                f"`{classes.title}` looks like identifiers or free text, by its name or because "
                "few rows share each label, and the result would show them. "
                f"`column_mapping.{role}` takes categories; a subject's id is a `cluster`. If "
                "these are categories, name those that you want in a `filter` with op `in`."
            )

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
