"""Finds the tools: the host's own, and every analysis that is installed as a plugin."""

import logging
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from typing import Self

from rocwise.calls.analyse import tool_of
from rocwise.calls.tool import Tool
from rocwise.calls.validation import suggest
from rocwise.plugin import Analysis, InputError, wording

ENTRY_POINT_GROUP = "rocwise.analyses"

logger = logging.getLogger(__name__)


@dataclass
class Registry:
    tools: dict[str, Tool] = field(default_factory=dict)
    # One sentence for each plugin that was left out.
    problems: list[str] = field(default_factory=list)

    @classmethod
    def discover(cls) -> Self:
        registry = cls()
        # Our own come first, so that an outside plugin cannot take their names.
        entries = entry_points(group=ENTRY_POINT_GROUP)
        for entry in sorted(entries, key=lambda entry: _package(entry) != "rocwise"):
            registry._load(entry)
        return registry

    def add(self, tool: Tool) -> None:
        if tool.name in self.tools:
            raise ValueError(f"the name {tool.name} is already in use")
        self.tools[tool.name] = tool

    def find(self, name: str) -> Tool:
        if name not in self.tools:
            raise InputError(
                f"There is no tool `{wording.shown(name)}`.{suggest(name, self.tools)} "
                f"The tools are: {', '.join(self.tools)}."
            )
        return self.tools[name]

    def _load(self, entry: EntryPoint) -> None:
        try:
            analysis = entry.load()
            if not isinstance(analysis, Analysis):
                raise TypeError(f"{entry.value} is not an Analysis")
            self.add(tool_of(analysis))
        except Exception as error:  # whatever one plugin does wrong, the others must serve
            problem = (
                f"Plugin {entry.name} of {_package(entry)} was left out: "
                f"{type(error).__name__}: {error}"
            )
            logger.warning(problem)
            self.problems.append(problem)


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
