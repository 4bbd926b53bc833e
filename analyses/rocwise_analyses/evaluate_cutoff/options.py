"""The options of evaluate_cutoff."""

from __future__ import annotations

from contextlib import suppress
from typing import Self

from pydantic import Field, model_validator

from rocwise.plugin import Binning, InputError, Label
from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.points import Prevalence


class Options(ConventionalOptions):
    cutoff: Label | None = Field(None, description="A number, or one of score_levels.")
    cutoffs: list[Label] | None = Field(None, description="One for each of two scores.")
    rule_out: Label | None = Field(None, description="Scores short of this are ruled out.")
    rule_in: Label | None = Field(None, description="Scores from this on are ruled in.")
    strict: bool = Field(False, description="A score equal to a cutoff falls short of it.")
    prevalence: Prevalence = None

    @model_validator(mode="after")
    def _one_kind_of_cutoff(self) -> Self:
        if (self.rule_out is None) != (self.rule_in is None):
            raise InputError("`rule_out` and `rule_in` go together. For just one, use `cutoff`.")
        if sum(each is not None for each in (self.cutoff, self.cutoffs, self.rule_in)) != 1:
            raise InputError(
                "Give just one of: `cutoff`; `cutoffs`, for two scores; or `rule_out` with "
                "`rule_in`. To find a cutoff, use optimal_cutoff."
            )
        return self

    def binning(self) -> Binning:
        given, edges = [*(self.cutoffs or ()), self.cutoff, self.rule_out, self.rule_in], []
        for label in filter(None, given):
            with suppress(ValueError):  # refused once the score is known
                edges.append(float(label))
        return Binning("No bin straddles a given cutoff, so its figures are exact.", edges)
