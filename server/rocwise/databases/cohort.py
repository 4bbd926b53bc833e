"""From a table in a database to a Cohort, by way of its counts."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa

from rocwise.calls.arguments import BinaryArguments, CohortArguments
from rocwise.databases import Address
from rocwise.databases.bins import FEWEST_BINS, HIGH, LOW, MOST_BINS, Binner, bin_of_each
from rocwise.databases.bounds import binned
from rocwise.databases.filters import Selection, select
from rocwise.databases.source import (
    Expression,
    Source,
    aliases,
    array_of,
    open_source,
    repeats_of,
)
from rocwise.intake.cohort import build_cohort, needs_of
from rocwise.intake.declared import Declared
from rocwise.intake.ledger import Ledger
from rocwise.plugin import Binning, Cohort, DataSummary, InputError, Notice, wording
from rocwise.tables.columns import LabelColumn
from rocwise.tables.table import Request
from rocwise.workspace import Workspace

# How many times the row limit the first look at a table takes in.
_GLANCE = 2


def load_counted(
    address: Address, arguments: CohortArguments, binning: Binning | None, workspace: Workspace
) -> tuple[Cohort, DataSummary]:
    with open_source(address, arguments, workspace) as source:
        names = aliases([source.request(*need) for need in needs_of(arguments.column_mapping)])
        query = _Query(source, arguments, names, select(source, arguments))
        return query.exact() or query.in_bins(binning)


@dataclass(frozen=True)
class _Query:
    source: Source
    arguments: CohortArguments
    names: dict[Request, str]
    selection: Selection

    @cached_property
    def rows(self) -> Expression:
        table, clauses = self.source.table, self.selection.clauses
        cells = {name: self.source.cells(request) for request, name in self.names.items()}
        return (table.filter(clauses) if clauses else table).select(**cells)

    @property
    def most(self) -> int:
        return self.source.most_rows(len(self.names))

    @property
    def outcome(self) -> Request:
        return self.source.request(self.arguments.column_mapping.actual, "labels")

    def exact(self) -> tuple[Cohort, DataSummary] | None:
        """None if there are too many distinct rows."""
        source, keys = self.source, [*self.names.values()]
        # The first rows mostly tell, which spares the engine grouping a billion distinct ones.
        if source.distinct(self.rows.limit(_GLANCE * self.most), keys, self.most + 1) > self.most:
            return None
        counts = source.counted(self.rows, keys, self.most)
        return None if counts is None else self._build(counts, self.names, self._ledger(counts))

    def in_bins(self, binning: Binning | None) -> tuple[Cohort, DataSummary]:
        if binning is None or not isinstance(self.arguments, BinaryArguments):
            raise self._refusal(
                "Scores could be binned, but what was asked depends on their values or order "
                "within a bin in a way for which no bound on the error can be given. roc_curve "
                "can work on bins."
            )
        score = self._binnable_score()
        counts = self._binned_counts(score, binning)
        ledger = self._ledger(counts)
        cohort, summary = self._build(counts, self.names | {score: LOW}, ledger)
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
        if roles.cluster_column is not None:
            raise self._refusal(
                "With `cluster`, the counts of each cluster are needed, and bins do not merge "
                "rows across clusters."
            )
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

    def _ledger(self, counts: pa.Table) -> Ledger:
        ledger = Ledger(len(counts), repeats_of(counts))
        if (before := self.selection.ledger) is None:
            return ledger
        if before.rows_left != ledger.rows_left:
            raise InputError("The table changed while it was being read. Call again.")
        return replace(ledger, filtered=before.filtered, notes=before.notes)

    def _build(
        self, counts: pa.Table, names: dict[Request, str], ledger: Ledger
    ) -> tuple[Cohort, DataSummary]:
        if not len(counts):
            raise InputError("The table has no rows.")
        extract = self.source.extract(counts, names)
        outcome = extract.labels(self.arguments.column_mapping.actual)
        texts = [*outcome.texts, *sorted({*self.selection.outcomes} - {*outcome.texts})]
        columns = {**extract.columns, self.outcome: LabelColumn(outcome.codes, texts)}
        return build_cohort(self.arguments, replace(extract, columns=columns), ledger)

    def _refusal(self, reason: str) -> InputError:
        return InputError(
            f"{self.source.too_many([*self.names], self.most)} {reason} Choose fewer rows with "
            "`filter`, or use a view that rounds the scores."
        )
