"""The options of screen_markers."""

from pydantic import Field

from rocwise_analyses.shared.conventional import ConventionalOptions


class Options(ConventionalOptions):
    seed: int = Field(1, ge=0)
