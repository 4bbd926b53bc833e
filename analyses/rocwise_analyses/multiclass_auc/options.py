"""The options of multiclass_auc."""

from __future__ import annotations

from pydantic import Field

from rocwise.plugin import Labels
from rocwise_analyses.shared.conventional import ConventionalOptions


class Options(ConventionalOptions):
    class_order: Labels | None = Field(
        None,
        description="Every class. For one score: from lowest expected score to highest, as known "
        "beforehand. For several: the class that each of scores stands for.",
    )
