"""The options of optimal_cutoff."""

from typing import Self

from pydantic import Field, model_validator

from rocwise.plugin import InputError, wording
from rocwise_analyses.shared.choosing import CutoffOptions


class Options(CutoffOptions):
    alarm_cost: float | None = Field(
        None, gt=0, le=1e15, description="With amount: a false alarm's, in its units."
    )

    @model_validator(mode="after")
    def _one_way_to_price(self) -> Self:
        if self.criterion != "cost":
            self.refuse_ignored("alarm_cost", needs='`criterion: "cost"`')
        if self.alarm_cost and self.cost_ratio:
            raise InputError("Give either `cost_ratio`, or `alarm_cost` with `amount`.")
        return self

    @property
    def has_costs(self) -> bool:
        return super().has_costs or self.alarm_cost is not None

    @property
    def aim(self) -> str:
        if self.alarm_cost is None:
            return super().aim
        alarm = wording.exact(self.alarm_cost)
        return f"the lowest cost (a miss costing its amount, and a false alarm {alarm})"
