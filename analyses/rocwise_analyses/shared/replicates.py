"""Readers, and folds of cross-validation: a curve is measured in each, and those are averaged."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rocwise.plugin import (
    Capped,
    Clustered,
    Context,
    Detail,
    InputError,
    Model,
    Role,
    TableCard,
    tabulated,
    wording,
)


class Replicated(Clustered):
    reader: Annotated[str | None, Role("label")] = Field(None, description="With cluster as case.")
    fold: Annotated[str | None, Role("label")] = Field(None, description="Of cross-validation.")
    repeat: Annotated[str | None, Role("label")] = None

    @model_validator(mode="after")
    def _is_one_design(self) -> Self:
        if self.repeat and not self.fold:
            raise InputError(
                "`column_mapping.repeat` needs `fold`: which part of its run held the row out."
            )
        if self.reader and self.fold:
            raise InputError("Map `reader` or `fold`, not both.")
        if self.reader and not self.cluster:
            raise InputError(
                "`column_mapping.reader` needs `cluster`: the id of the case that was read."
            )
        return self


class Replicate(Model):
    name: str
    values: list[float] = Field(description="For each of `curves`.")


class Replicates(Model):
    """Figures are the means of these."""

    role: Literal["reader", "fold"]
    curves: list[str]
    each: Annotated[list[Replicate], Capped(20)]
    n_replicates: int
    n_repeats: int
    spread: list[float] = Field(description="The standard deviation of each curve's values.")
    n_cases: int = Field(description="Clusters, or else the cases of one repeat.")
    # An array of curves by replicates by sensitivities, at even false positive rates.
    drawn: Detail[Any]

    @property
    def phrase(self) -> str:
        """As in "5 readers of 114 cases"."""
        runs = f" in {self.n_repeats:,} runs" * (self.n_repeats > 1)
        return (
            f"{wording.count(self.n_replicates, self.role)}{runs} of "
            f"{wording.count(self.n_cases, 'case')}"
        )


def card(
    replicates: Replicates,
    subject: str,
    context: Context,
    style: wording.Formatter = wording.number,
) -> TableCard:
    rows = [[each.name, *map(style, each.values)] for each in replicates.each]
    heading = " / ".join(
        each[0].name
        for role in ("repeat", replicates.role)
        if (each := context.variables.get(role))
    )
    return TableCard(
        id="replicates",
        title=f"{subject} of each {replicates.role}",
        interpretation=f"Standard deviation: {wording.listing(map(style, replicates.spread))}.",
        columns=[heading, *replicates.curves],
        rows=rows,
        export=tabulated(
            [
                {replicates.role: each.name, "name": curve, "value": value}
                for each in replicates.each
                for curve, value in zip(replicates.curves, each.values, strict=True)
            ]
        ),
        key=replicates.role == "reader",
    )
