"""The rows of one call while they are taken in: which are left, and which cells are gaps."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from rocwise.core.arguments import CohortArguments
from rocwise.intake.classes import Classes
from rocwise.intake.codes import refuse_codes
from rocwise.intake.counts import read_counts
from rocwise.intake.declared import Declared
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import DASHES, SPELLINGS, Missing, as_labels
from rocwise.intake.sides import keys_of
from rocwise.intake.vocabulary import positive_of
from rocwise.plugin import InputError, Roles, wording
from rocwise.plugin.roles import Kind, Mapped
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.columns import Floats, Form
from rocwise.sources.source import Extract, Need

# Spellings of a label, before any filter. More are refused without a closer look.
MOST_SPELLINGS = 100_000

# The forms in which each kind of role is read. A row is dropped for its first gap in this order.
FORMS: dict[Kind, tuple[Form, ...]] = {
    "outcome": ("labels",),
    "label": ("labels",),
    "identifier": ("labels",),
    "score": ("numbers",),
    "number": ("numbers",),
    "either": ("numbers", "labels"),
    "count": ("numbers",),
    "time": ("numbers",),
    "weight": ("numbers",),
}
_NEED_OWN_COLUMN = {"outcome", "score", "count", "time", "weight"}


def in_order(roles: Roles) -> list[Mapped]:
    return sorted(roles.mapped, key=lambda each: [*FORMS].index(each.kind))


def needs_of(roles: Roles) -> list[Need]:
    return [(each.column, form) for each in in_order(roles) for form in FORMS[each.kind]]


@dataclass(frozen=True)
class Rows:
    arguments: CohortArguments
    extract: Extract
    ledger: Ledger

    @property
    def roles(self) -> Roles:
        return self.arguments.column_mapping

    def check_mapping(self) -> None:
        names = [each.column for each in in_order(self.roles) if each.kind in _NEED_OWN_COLUMN]
        uses = Counter(map(self.extract.layout.find, names))
        if twice := [name for name in names if uses[self.extract.layout.find(name)] > 1]:
            raise InputError(
                f"`column_mapping` uses `{self.extract.name(twice[0])}` twice. The outcome, each "
                "score, the time, the weight and the count need a column of their own."
            )
        for role, given, kind, _ in self.roles.mapped:
            if kind in {"outcome", "label"}:
                self.limit(given, role, len(self.extract.labels(given).texts), MOST_SPELLINGS)

    def counts(self) -> NDArray[np.int64] | None:
        """For every row, in or out."""
        if (given := self.roles.count) is None:
            return self.ledger.repeats
        name, column = self.extract.name(given), self.extract.numbers(given)
        self.ledger.drop(self.missing(given).among_numbers(column), self.lacking(given))
        counts = read_counts(name, column, self.ledger)
        # Such a row holds no case, so nothing is lost with it and it counts as used.
        self.ledger.remove(counts == 0)
        if not self.ledger.rows_left:
            raise InputError(f"Every count in `{name}` is 0 or missing.")
        return counts

    def drop_incomplete(self) -> None:
        ledger = self.ledger
        for each in self.roles.mapped:
            if each.kind in {"label", "either"}:
                self._refuse_doubtful_na(each.column)
        for each in in_order(self.roles):
            if not each.keeps_missing:
                ledger.drop(self.gaps(each), self.lacking(each.column))
        if not ledger.rows_left:
            raise InputError(
                f"No row has a value in every mapped column ({ledger.reasons()}). "
                "Check `column_mapping` and `missing_values`."
            )

    def indeterminate(self) -> Mask | None:
        """The rows, in or out, whose score is one of the call's `indeterminate` labels."""
        if not (labels := getattr(self.arguments, "indeterminate", None)):
            return None
        given, *others = self.roles.score_columns
        if others:
            raise InputError("`indeterminate` goes with one `score`. Call this for each test.")
        column = self.extract.numbers(given)
        named = Missing(tuple(labels), value_labels=self.extract.value_labels(given))
        rows = named.among_numbers(column) & ~Missing().sparing(labels).among_numbers(column)
        if not rows.any():
            raise InputError(
                f"`indeterminate` names {wording.listing(map(wording.quoted, labels))}, which no "
                f"row of `{self.extract.name(given)}` has."
            )
        return rows

    def gaps(self, mapped: Mapped) -> Mask:
        """The rows, in or out, that have no value."""
        missing = self.missing(mapped.column)
        if "numbers" in FORMS[mapped.kind]:
            return missing.among_numbers(self.extract.numbers(mapped.column))
        return missing.among_labels(self.extract.labels(mapped.column))

    def lacking(self, given: str) -> str:
        """The reason under which rows with no value in this column are dropped."""
        return f"missing {self.extract.name(given)}"

    def indices(self, classes: Classes) -> NDArray[np.intp]:
        """The class of each row that is in. A row of no class comes after them all."""
        index = np.where(classes.index < 0, len(classes), classes.index)
        return index.take(self.ledger.take(classes.column.codes))

    def missing(self, given: str) -> Missing:
        """A label that the call asks for by name, such as the region NA, is no gap."""
        spared = self._asked_for(given)
        if given in self._scores:
            spared += self.arguments.score_levels or ()
            spared += getattr(self.arguments, "indeterminate", None) or ()
        if given == self.roles.actual:
            # A dash may well mean "no", unless another label plainly does.
            others = set(self.extract.labels(given).keys) - SPELLINGS - DASHES
            spared += () if positive_of(others) else DASHES
            spared += chain(*self.named_sides, self.named("competing_classes"))
        return self._declared.missing(self.extract.layout.find(given)).sparing(spared)

    def missing_at(self, position: int) -> Missing:
        """For a column that no role maps by name."""
        return self._declared.missing(position)

    @cached_property
    def named_sides(self) -> list[list[str]]:
        """The labels that the call names as positive, and as negative."""
        return [self.named("positive_class"), self.named("negative_classes")]

    def named(self, argument: str) -> list[str]:
        """The labels of the outcome that an argument names."""
        value_labels = self.extract.value_labels(self.roles.actual)
        return as_labels(getattr(self.arguments, argument, None) or (), value_labels)

    def column_of(self, kind: Kind) -> str | None:
        return next((each.column for each in self.roles.mapped if each.kind == kind), None)

    def refuse_private(self, given: str, role: str, classes: Classes) -> None:
        """A Report names each group and class, with its outcomes."""
        if classes.is_private and not keys_of(self._asked_for(given)).issuperset(classes.keys):
            raise InputError(
                f"`{classes.title}` looks like identifiers or free text, by its name or because "
                "few rows share each label, and the result would show them. "
                f"`column_mapping.{role}` takes categories; a subject's id is a `cluster`. If "
                "these are categories, name those that you want in a `filter` with op `in`."
            )

    def refuse_codes(self, given: str, values: Floats, cases: NDArray[np.int64] | None) -> None:
        if self.extract.layout.find(given) not in self.extract.layout.computed:
            refuse_codes(self.extract.name(given), values, self.missing(given), cases)

    def limit(self, given: str, role: str, labels: int, most: int) -> None:
        if labels > most:
            raise InputError(
                f"`{self.extract.name(given)}` has {labels:,} different values, too many for "
                f"`column_mapping.{role}`, which takes a column of a few categories."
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

    @cached_property
    def _declared(self) -> Declared:
        return Declared(self.arguments, self.extract.layout, self.extract.labels_by_position)

    @cached_property
    def _scores(self) -> set[str]:
        return set(self.roles.score_columns)

    def _refuse_doubtful_na(self, given: str) -> None:
        column = self.extract.labels(given)
        if "na" in column.keys:
            texts = compress(column.texts, column.tally(self.ledger.kept))
            self.missing(given).refuse_doubtful_na(self.extract.name(given), texts)
