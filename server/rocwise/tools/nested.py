"""A call to an analysis, as an argument of another tool."""

from typing import Any, cast

from pydantic import Field

from rocwise.core.report import Report
from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError, Model
from rocwise.tools.registry import Registry


class AnalysisCall(Model):
    tool: str = Field(description="An analysis, such as roc_curve.")
    arguments: dict[str, Any] = Field(description="Exactly as that tool takes them.")

    def run(self, registry: Registry, workspace: Workspace) -> Report[Any]:
        tool = registry.find(self.tool)
        if not issubclass(tool.answer, Report):
            analyses = (
                name for name, each in registry.tools.items() if issubclass(each.answer, Report)
            )
            raise InputError(f"`tool` must be an analysis, one of: {', '.join(analyses)}.")
        return cast(Report[Any], tool.call(self.arguments, workspace))
