"""A call to an analysis, as an argument of another tool."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from pydantic import Field

from rocwise.calls.report import Report
from rocwise.plugin import InputError, Model
from rocwise.workspace import Workspace

if TYPE_CHECKING:
    from rocwise.calls.registry import Registry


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
