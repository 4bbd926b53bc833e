"""Finds the tools: the host's own, and every analysis that is installed as a plugin."""

import logging
import re
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from typing import Self

from rocwise import describe
from rocwise.calls.analyse import tool_of
from rocwise.calls.tool import Tool
from rocwise.calls.validation import suggest
from rocwise.display.save_tool import save_report_tool
from rocwise.plugin import Analysis, InputError, wording

ENTRY_POINT_GROUP = "rocwise.analyses"
# What the MCP server adds to the tools that are found here.
SERVER_TOOLS = frozenset({"card_data"})

logger = logging.getLogger(__name__)


@dataclass
class Registry:
    tools: dict[str, Tool] = field(default_factory=dict)
    # One sentence for each plugin that was left out.
    problems: list[str] = field(default_factory=list)

    @classmethod
    def discover(cls) -> Self:
        registry = cls()
        registry.add(describe.TOOL)
        registry.add(save_report_tool(registry))
        # Our own come first, so that an outside plugin cannot take their names.
        entries = entry_points(group=ENTRY_POINT_GROUP)
        for entry in sorted(entries, key=lambda entry: (not _is_ours(entry), _package(entry))):
            registry._load(entry)
        return registry

    def add(self, tool: Tool) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", tool.name):
            raise ValueError("a tool's name is up to 64 letters, digits, underscores and hyphens")
        if tool.name in self.tools or tool.name in SERVER_TOOLS:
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
            with redirect_stdout(sys.stderr):  # stdout carries the protocol, or the answer
                analysis = entry.load()
            if not isinstance(analysis, Analysis):
                raise TypeError(f"{entry.value} is not an Analysis")
            tool = tool_of(analysis)
            if not _is_ours(entry):
                # A model that has no schema must fail here, and not when all tools are listed.
                _ = tool.input_schema, tool.output_schema
            self.add(tool)
        except (Exception, SystemExit) as error:  # whatever one does wrong, the others must serve
            problem = (
                f"Plugin {entry.name} of {_package(entry)} was left out: "
                f"{type(error).__name__}: {error}"
            )
            logger.warning(problem)
            self.problems.append(problem)


def _is_ours(entry: EntryPoint) -> bool:
    return _package(entry) == "rocwise"


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
