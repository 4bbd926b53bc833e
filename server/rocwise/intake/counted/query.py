"""The columns and rows that a call asks of a database, and the Cohort that their counts make."""

from dataclasses import dataclass, replace
from functools import cached_property

from rocwise.core.arguments import CohortArguments
from rocwise.intake.cohort import build_cohort
from rocwise.intake.counted.filters import Selection
from rocwise.intake.declared import Declared
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import Missing
from rocwise.plugin import Cohort, DataSummary, InputError
from rocwise.sources.databases.source import (
    DatabaseSource,
    Expression,
)
from rocwise.sources.layout import Request
from rocwise.sources.parsing.columns import LabelColumn
from rocwise.sources.source import Extract

CHANGED = "The table changed while it was being read. Call again."


@dataclass(frozen=True)
class Query:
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

    def missing(self, column: Request) -> Missing:
        return Declared(self.arguments, self.source.layout).missing(column.position)

    def ledger(self, extract: Extract) -> Ledger:
        ledger = Ledger(extract.length, extract.repeats)
        if (before := self.selection.ledger) is None:
            return ledger
        if before.rows_left != ledger.rows_left:
            raise InputError(CHANGED)
        return replace(ledger, filtered=before.filtered, notes=before.notes)

    def cohort(self, extract: Extract, ledger: Ledger) -> tuple[Cohort, DataSummary]:
        if not extract.length:
            raise InputError("The table has no rows.")
        outcome = extract.labels(self.arguments.column_mapping.actual)
        texts = [*outcome.texts, *sorted({*self.selection.outcomes} - {*outcome.texts})]
        columns = {**extract.columns, self.outcome: LabelColumn(outcome.codes, texts)}
        return build_cohort(self.arguments, replace(extract, columns=columns), ledger)

    def refusal(self, reason: str) -> InputError:
        return InputError(
            f"{self.source.too_many([*self.names], self.most)} {reason} Choose fewer rows with "
            '`filter`, or round the scores in `prepare`: {"derive": "s", "as": "round(score, 3)"}.'
        )
