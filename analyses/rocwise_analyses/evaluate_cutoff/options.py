"""The options of evaluate_cutoff."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from rocwise.plugin import Binning, InputError, Label, Labels
from rocwise_analyses.evaluate_cutoff import typed
from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.points import Prevalence

MOST_CUTOFFS = 12


class Options(ConventionalOptions):
    # With `table`, not even the mapping is required.
    model_config = ConfigDict(json_schema_extra={"required": []})

    table: typed.TwoByTwo | None = Field(None, description="In place of data.")
    cutoff: Label | None = Field(None, description="A number, or one of score_levels.")
    cutoffs: list[Label] | None = Field(
        None,
        min_length=1,
        max_length=MOST_CUTOFFS,
        description="One per score, or several for one.",
    )
    rule_out: Label | None = Field(None, description="Scores short of this are ruled out.")
    rule_in: Label | None = Field(None, description="Scores from this on are ruled in.")
    strict: bool = Field(False, description="A score equal to a cutoff falls short of it.")
    prevalence: Prevalence = None
    indeterminate: Labels | None = Field(None, description="Results that are no answer.")
    ci_method: Literal["wilson", "exact"] = "wilson"

    @model_validator(mode="before")
    @classmethod
    def _typed_table(cls, given: Any) -> Any:
        is_typed = isinstance(given, dict) and given.get("table") is not None
        return typed.as_call(given) if is_typed else given

    @model_validator(mode="after")
    def _one_kind_of_cutoff(self) -> Self:
        if (self.rule_out is None) != (self.rule_in is None):
            raise InputError("`rule_out` and `rule_in` go together. For just one, use `cutoff`.")
        if sum(each is not None for each in (self.cutoff, self.cutoffs, self.rule_in)) != 1:
            raise InputError(
                "Give just one of: `cutoff`; `cutoffs`; or `rule_out` with "
                "`rule_in`. To find a cutoff, use optimal_cutoff."
            )
        if self.cutoff is None:
            self.refuse_ignored("indeterminate", needs="one `cutoff`")
        return self

    @property
    def is_exact(self) -> bool:
        return self.ci_method == "exact"

    def binning(self) -> Binning | None:
        if self.indeterminate:
            return None
        given, edges = [*(self.cutoffs or ()), self.cutoff, self.rule_out, self.rule_in], []
        for label in filter(None, given):
            with suppress(ValueError):  # refused once the score is known
                edges.append(float(label))
        return Binning("No bin straddles a given cutoff, so its figures are exact.", edges)
