"""The role `amount`: what it costs to miss each positive."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from rocwise.plugin import Cohort, Context, InputError, Role, Roles, wording
from rocwise_analyses import stats


class Priced(Roles):
    amount: Annotated[str | None, Role("number", if_missing="keep")] = Field(
        None, description="What missing this row costs."
    )


def of(cohort: Cohort) -> stats.Floats | None:
    """It is 0 for a negative, whatever the table says."""
    if not cohort.columns.get("amount"):
        return None
    amounts, name = cohort.columns["amount"][0].copy(), name_of(cohort.context)
    amounts[~cohort.outcome] = 0
    if unfit := int((~(amounts >= 0)).sum()):
        raise InputError(
            f"`{name}` is missing or under 0 in {wording.count(unfit, 'positive row')}, but "
            "`amount` is what missing a row costs. Mend them with `prepare`, or use `filter`."
        )
    if not amounts.any():
        raise InputError(f"`{name}` is 0 for every positive. Check `column_mapping.amount`.")
    return amounts


def name_of(context: Context) -> str:
    return context.variables["amount"][0].name
