"""From a table in a database to a Cohort, by way of its counts."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa

from rocwise.core.arguments import BinaryArguments, CohortArguments
from rocwise.intake.cohort import build_cohort
from rocwise.intake.counted.bins import FEWEST_BINS, HIGH, LOW, MOST_BINS, Binner, bin_of_each
from rocwise.intake.counted.bounds import binned
from rocwise.intake.counted.filters import Selection, select
from rocwise.intake.declared import Declared
from rocwise.intake.ledger import Ledger
from rocwise.intake.markers import needs_of_markers
from rocwise.intake.rows import needs_of
from rocwise.plugin import Binning, Cohort, DataSummary, InputError, Notice, wording
from rocwise.sources.databases.source import (
    DatabaseSource,
    Expression,
    TooManyRowsError,
    aliases,
    array_of,
)
from rocwise.sources.layout import Request
from rocwise.sources.parsing.columns import LabelColumn
from rocwise.sources.source import Extract


def counted_cohort(
    source: DatabaseSource, arguments: CohortArguments, binning: Binning | None
) -> tuple[Cohort, DataSummary]:
    selection, needs = select(source, arguments), needs_of(arguments.column_mapping)
    needs += needs_of_markers(arguments.column_mapping, source.layout)
    source = source.where(selection.clauses)
    query = _Query(source, arguments, aliases([source.request(*each) for each in needs]), selection)
    try:
        extract = source.extract(needs)
    except TooManyRowsError:
        return query.in_bins(binning)
    return query.cohort(extract, query.ledger(extract))


@dataclass(frozen=True)
class _Query:
    source: DatabaseSource
    arguments: CohortArguments
    names: dict[Request, str]
    selection: Selection

    @cached_property
    def rows(self) -> Expression:
        return self.source.select(self.names)

    @property
    def most(self) -> int:
        return self.source.most_rows(len(self.names))

    @property
    def outcome(self) -> Request:
        return self.source.request(self.arguments.column_mapping.actual, "labels")

    def in_bins(self, binning: Binning | None) -> tuple[Cohort, DataSummary]:
        if binning is None or not isinstance(self.arguments, BinaryArguments):
            raise self._refusal(
                "Scores could be binned, but what was asked depends on their values or order "
                "within a bin in a way for which no bound on the error can be given. roc_curve "
                "can work on bins."
            )
        score = self._binnable_score()
        counts = self._binned_counts(score, binning)
        extract = self.source.parsed(counts, self.names | {score: LOW})
        cohort, summary = self.cohort(extract, ledger := self.ledger(extract))
        cohort, bins = binned(
            cohort, ledger.take(bin_of_each(counts)), ledger.take(array_of(counts, HIGH))
        )
        if bins.count < 2:
            raise self._refusal("The scores of the rows that can be used all fall in one bin.")
        message = (
            f"{cohort.context.score.name} has too many distinct values to bring from the database, "
            f"which sorted them into {bins.count:,} bins. The counts of every rule are exact, and "
            f"binning moves no AUC by more than {wording.at_most(bins.auc_error_bound)}. "
            f"{binning.remark}"
        )
        warnings = [Notice(code="scores_binned", message=message.strip()), *summary.warnings]
        return cohort, summary.model_copy(update={"bins": bins, "warnings": warnings})

    def _binnable_score(self) -> Request:
        roles = self.arguments.column_mapping
        if role := next((each.role for each in roles.mapped if each.kind == "identifier"), None):
            raise self._refusal(
                f"With `{role}`, the counts of each {role} are needed, and bins do not merge "
                "rows across them."
            )
        bounded = {"actual", "count", "group"}
        others = (each.role for each in roles.mapped if each.kind != "score")
        if role := next((role for role in others if role not in bounded), None):
            raise self._refusal(f"With `{role}`, no bound can be given for the error of bins.")
        if len(roles.score_columns) > 1:
            raise self._refusal(
                "Paired scores would need bins so coarse that their error could be as large as "
                "the difference between the scores. One score at a time can be binned."
            )
        score = self.source.request(roles.score_columns[0], "numbers")
        if not self.source.cells(score).type().is_floating():
            raise self._refusal(
                f"`{self.source.name(score)}` cannot be binned, since its type is not a number's. "
                "A view can cast it."
            )
        return score

    def _binned_counts(self, score: Request, binning: Binning) -> pa.Table:
        name = self.names[score]
        labels = [each for each in self.names.values() if each != name]
        # Half is left over, as the number of bins is not met exactly.
        bins = self.most // (2 * self.source.distinct(self.rows, labels, self.most))
        codes = Declared(self.arguments, self.source.layout).missing(score.position).numbers()
        binner = Binner(
            self.source,
            self.rows.mutate(**{name: self.rows[name].cast("float64")}),
            score=name,
            outcome=self.names[self.outcome],
            labels=labels,
            cuts=[*filter(math.isfinite, binning.edges), *codes],
        )
        counts = binner.counted(min(bins, MOST_BINS), self.most) if bins >= FEWEST_BINS else None
        if counts is None:
            raise self._refusal(
                "Even without the score there are too many to leave room for fine bins."
            )
        return counts

    def ledger(self, extract: Extract) -> Ledger:
        ledger = Ledger(extract.length, extract.repeats)
        if (before := self.selection.ledger) is None:
            return ledger
        if before.rows_left != ledger.rows_left:
            raise InputError("The table changed while it was being read. Call again.")
        return replace(ledger, filtered=before.filtered, notes=before.notes)

    def cohort(self, extract: Extract, ledger: Ledger) -> tuple[Cohort, DataSummary]:
        if not extract.length:
            raise InputError("The table has no rows.")
        outcome = extract.labels(self.arguments.column_mapping.actual)
        texts = [*outcome.texts, *sorted({*self.selection.outcomes} - {*outcome.texts})]
        columns = {**extract.columns, self.outcome: LabelColumn(outcome.codes, texts)}
        return build_cohort(self.arguments, replace(extract, columns=columns), ledger)

    def _refusal(self, reason: str) -> InputError:
        return InputError(
            f"{self.source.too_many([*self.names], self.most)} {reason} Choose fewer rows with "
            '`filter`, or round the scores in `prepare`: {"derive": "s", "as": "round(score, 3)"}.'
        )
